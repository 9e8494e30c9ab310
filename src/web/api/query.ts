import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { DaemonUnreachable } from "../../client/client.ts";
import type { DurableEvent } from "../../contract/events.ts";
import { onNotice } from "./live.ts";
import { refresher } from "./refresher.ts";

/** Neither `data` nor `error` means that it is loading. */
export interface Query<Data> {
  data?: Data;
  error?: unknown;
  /** Loads again, showing the old data meanwhile. */
  reload(): void;
}

/**
 * Loads afresh when `inputs` change. With `refreshOn`, it also reloads after the events that that
 * picks, and whenever the stream reconnects.
 */
export function useQuery<Data>(
  load: (signal: AbortSignal) => Promise<Data>,
  inputs: readonly unknown[],
  refreshOn?: (event: DurableEvent) => boolean,
): Query<Data> {
  const key = useMemo(() => ({ reload() {} }), inputs);
  const [state, setState] = useState<{ key?: object; data?: Data; error?: unknown }>({});
  const latest = useRef({ load, refreshOn });
  latest.current = { load, refreshOn };

  useEffect(() => {
    const life = new AbortController();
    const { signal } = life;
    let failed = false;
    key.reload = refresher(async () => {
      try {
        const data = await latest.current.load(signal);
        failed = false;
        if (!signal.aborted) setState({ key, data });
      } catch (error) {
        failed = true;
        // While the daemon is away, what it last said is better than nothing.
        const keeps = (old: typeof state) => error instanceof DaemonUnreachable && old.key === key;
        if (!signal.aborted) setState((old) => keeps(old) ? { ...old, error } : { key, error });
      }
    }, signal);
    key.reload();
    const stop = onNotice((notice) => {
      const { refreshOn } = latest.current;
      if (notice.kind === "connected" && (refreshOn || failed)) key.reload();
      if (notice.kind === "event" && refreshOn?.(notice.event)) key.reload();
    });
    return () => {
      life.abort();
      stop();
    };
  }, [key]);

  return { ...state.key === key && state, reload: () => key.reload() };
}

/** Picks the events whose type starts with one of `prefixes`, such as `task.`. */
export function eventsOf(...prefixes: string[]): (event: DurableEvent) => boolean {
  return ({ type }) => prefixes.some((prefix) => type.startsWith(prefix));
}

/** Also reloads when a run of the task begins, spends or ends, which no durable event tells. */
export function useRunChanges({ reload }: Query<unknown>, taskId: number): void {
  const latest = useRef(reload);
  latest.current = reload;
  useEffect(
    () =>
      onNotice((notice) => notice.kind === "runs" && notice.task_id === taskId && latest.current()),
    [taskId],
  );
}

/** Also reloads every `ms` while the tab is in view, for changes that no event announces. */
export function usePolling({ reload }: Query<unknown>, ms: number | false): void {
  const latest = useRef(reload);
  latest.current = reload;
  useEffect(() => {
    if (!ms) return;
    const timer = setInterval(() => document.hidden || latest.current(), ms);
    return () => clearInterval(timer);
  }, [ms]);
}
