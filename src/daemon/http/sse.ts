import { invalid } from "../../base/errors.ts";
import { STREAM_START_HEADER } from "../../contract/events.ts";
import type { Daemon } from "../daemon.ts";
import { Feed, type Interest } from "./feed.ts";

const encoder = new TextEncoder();

/** A server-sent event stream. It produces only as fast as its client reads. */
export function eventStream(daemon: Daemon, request: Request, interest: Interest): Response {
  const newest = daemon.engine.store.events.lastId();
  const from = Math.min(resumePoint(request) ?? newest, newest);
  const headers = {
    "content-type": "text/event-stream",
    "cache-control": "no-store",
    [STREAM_START_HEADER]: String(from),
  };
  const feed = new Feed(daemon, interest, from);
  let cancelled = false;
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const text = await feed.next();
      if (text !== undefined) stream.enqueue(encoder.encode(text));
      else if (!cancelled) stream.close();
    },
    cancel() {
      cancelled = true;
      feed.end();
    },
  }, { highWaterMark: 0 });
  return new Response(body, { headers });
}

function resumePoint({ headers }: Request): number | undefined {
  const text = headers.get("last-event-id");
  if (!text) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw invalid(`Last-Event-ID must be an event id (0 or more), not ${JSON.stringify(text)}`);
}
