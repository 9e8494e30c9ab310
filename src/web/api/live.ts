import { delay } from "../../base/timer.ts";
import { type Notice, subscribe } from "../../client/events.ts";
import { Cell } from "./cell.ts";
import { api } from "./session.ts";

const NAME = "vincent.events";
const RETRY_MS = 1_000;

export const daemonIsDown = new Cell(false);

const listeners = new Set<(notice: Notice) => void>();

/** Hears every durable event, and each loss and return of the daemon. Returns how to stop. */
export function onNotice(listener: (notice: Notice) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Follows the daemon's events until `signal` aborts. A browser allows six connections to an origin
 * among all its tabs, so one tab holds the stream and tells the rest. That is the one last shown,
 * as a phone suspends the others.
 */
export function followEvents(signal: AbortSignal): void {
  const tabs = new BroadcastChannel(NAME);
  tabs.onmessage = ({ data }) => announce(data);
  let leading = false;
  let turn = new AbortController();

  const lead = (steal: boolean) => {
    turn.abort();
    const mine = turn = new AbortController();
    const options = steal ? { steal } : { signal: mine.signal };
    navigator.locks.request(NAME, options, () => {
      leading = true;
      return stream(mine.signal, (notice) => {
        tabs.postMessage(notice);
        announce(notice);
      });
    }).catch(() => {
      if (mine.signal.aborted) return;
      leading = false;
      lead(false);
    });
  };
  lead(true);
  const onShow = () => document.hidden || leading || lead(true);
  document.addEventListener("visibilitychange", onShow, { signal });
  signal.addEventListener("abort", () => {
    turn.abort();
    tabs.close();
  });
}

async function stream(signal: AbortSignal, tell: (notice: Notice) => void): Promise<void> {
  while (!signal.aborted) {
    try {
      for await (const notice of subscribe(api, { signal, runs: true })) tell(notice);
    } catch {
      if (!signal.aborted) tell({ kind: "disconnected" });
      await delay(RETRY_MS, signal);
    }
  }
}

function announce(notice: Notice): void {
  daemonIsDown.value = notice.kind === "disconnected";
  for (const listener of listeners) listener(notice);
}
