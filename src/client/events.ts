import { delay } from "../base/timer.ts";
import { type DurableEvent, RUNS_CHANGED, STREAM_START_HEADER } from "../contract/events.ts";
import type { LiveRecord } from "../contract/records.ts";
import { type Client, DaemonUnreachable } from "./client.ts";
import { lineBatches } from "../base/lines.ts";

const RECONNECT_MS = 200;

export interface Subscription {
  /** Follow one task, with its live output, instead of every task. */
  taskId?: number;
  /** The same for one chat. Its output has `chat_id` and `turn_id` in place of `run_id`. */
  chatId?: number;
  /** Only durable events of these types. */
  types?: readonly string[];
  /** When following every task, also hear that one's runs have changed. */
  runs?: boolean;
  /** Replay the stored events above this id first. */
  since?: number;
  signal?: AbortSignal;
}

export type Notice =
  | { kind: "connected" }
  | { kind: "disconnected" }
  | { kind: "event"; event: DurableEvent }
  | { kind: "runs"; task_id: number }
  | { kind: "output"; record: LiveRecord & { run_id: number; offset: number } };

/**
 * Streams until `signal` aborts. Only the first connection may fail: after that it outlasts
 * restarts of the daemon, and no durable event is missed or repeated. Live output is not replayed.
 */
export async function* subscribe(client: Client, options: Subscription): AsyncGenerator<Notice> {
  const { types, signal } = options;
  let response = await open(client, options);
  // Without this, a restart before the first event would leave nothing to resume from.
  let since = options.since ?? Number(response.headers.get(STREAM_START_HEADER));
  while (true) {
    yield { kind: "connected" };
    for await (const notice of notices(client, response)) {
      if (notice.kind === "event") since = notice.event.id;
      if (notice.kind !== "event" || !types || types.includes(notice.event.type)) yield notice;
    }
    signal?.throwIfAborted();
    yield { kind: "disconnected" };
    response = await reopen(client, { ...options, since });
  }
}

function open(client: Client, options: Subscription): Promise<Response> {
  const { taskId, chatId, types, runs, since, signal } = options;
  const headers = since === undefined ? undefined : { "last-event-id": String(since) };
  if (chatId !== undefined) return client.send("chat_events", { id: chatId, headers, signal });
  return taskId === undefined
    ? client.send("events", { query: { types: types?.join(","), runs }, headers, signal })
    : client.send("task_events", { id: taskId, headers, signal });
}

async function reopen(client: Client, options: Subscription): Promise<Response> {
  while (true) {
    await delay(RECONNECT_MS);
    options.signal?.throwIfAborted();
    client.forgetDaemon();
    try {
      return await open(client, options);
    } catch (error) {
      if (!(error instanceof DaemonUnreachable)) throw error;
    }
  }
}

/** The frames of one connection, until it ends or breaks. */
async function* notices(client: Client, response: Response): AsyncGenerator<Notice> {
  let frame: Record<string, string> = {};
  try {
    for await (const lines of lineBatches(client.chunks(response))) {
      for (const line of lines) {
        const [, name, value] = /^(\w+): ?(.*)$/s.exec(line) ?? [];
        if (name) frame[name] = value!;
        if (line !== "") continue;
        if (frame.data) yield toNotice(frame, JSON.parse(frame.data));
        frame = {};
      }
    }
  } catch (error) {
    if (!(error instanceof DaemonUnreachable)) throw error;
  }
}

function toNotice({ id, event }: Record<string, string>, data: object): Notice {
  if (event === RUNS_CHANGED) return { kind: "runs", ...data } as Notice;
  return (id === undefined
    ? { kind: "output", record: { type: event, ...data } }
    : { kind: "event", event: data }) as Notice;
}

/** The task that an event changes. A task's chat locks it, and so changes what it offers. */
export function taskOf({ type, task_id, payload }: DurableEvent): number | undefined {
  if (type === "task.deleted") return payload.id;
  return task_id ?? ("linked_task_id" in payload ? payload.linked_task_id : undefined);
}
