import { type ErrorCode, VincentError } from "../../base/errors.ts";
import { delay } from "../../base/timer.ts";
import { addressOf } from "../../client/client.ts";
import { BEARER_PROTOCOL, FOLLOW_PROTOCOL, type Instalment } from "../../contract/following.ts";
import { ROUTES } from "../../contract/routes.ts";
import { api, session } from "./session.ts";

const RECONNECT_MS = 500;

/** An attempt of a task, or a turn of a chat. */
export type Transcript = { id: number; run_id: number } | { id: number; seq: number };

export type Lines = Extract<Instalment, { text: string }>;

export function readWhole(transcript: Transcript): Promise<Response> {
  return "seq" in transcript
    ? api.send("chat_transcript", transcript)
    : api.send("task_transcript", transcript);
}

/**
 * Gives `take` a transcript's last `tail` bytes, then what is added, until its run is over or
 * `signal` aborts. WebSockets do not count among a browser's six connections to an origin.
 */
export async function follow(
  transcript: Transcript,
  tail: number,
  signal: AbortSignal,
  take: (lines: Lines) => void,
): Promise<void> {
  const [, route] = ROUTES["seq" in transcript ? "chat_transcript" : "task_transcript"];
  let [offset, ended] = [0, false];
  while (!signal.aborted) {
    const address = addressOf(route, transcript, { offset, tail, format: "normalized" });
    await listen(address, signal, (lines) => {
      ({ next_offset: offset, ended } = lines);
      take(lines);
    });
    if (ended) return;
    await delay(RECONNECT_MS, signal);
  }
}

/** One connection, until it closes. */
function listen(address: string, signal: AbortSignal, take: (lines: Lines) => void): Promise<void> {
  if (session.value.kind === "out") return Promise.resolve();
  const protocols = [FOLLOW_PROTOCOL, BEARER_PROTOCOL + session.value.token];
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + address, protocols);
  const close = () => socket.close();
  signal.addEventListener("abort", close);
  return new Promise<void>((resolve, reject) => {
    socket.onclose = () => resolve();
    socket.onmessage = ({ data }) => {
      const instalment: Instalment = JSON.parse(data);
      if ("error" in instalment) {
        const { code, message, hint } = instalment.error;
        return reject(new VincentError(code as ErrorCode, message, { hint }));
      }
      take(instalment);
      // A busy or hidden tab draws no frame, and so is sent no more than it can show.
      requestAnimationFrame(() => socket.readyState === WebSocket.OPEN && socket.send(""));
    };
  }).finally(() => signal.removeEventListener("abort", close));
}
