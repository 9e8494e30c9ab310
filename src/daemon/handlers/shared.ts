import { invalid } from "../../base/errors.ts";
import type { Query } from "../../contract/operations.ts";
import type { Daemon } from "../daemon.ts";
import { followTranscript, isUpgrade, type Source } from "../http/follow.ts";

// What the handlers of tasks and of chats both do.

export function archivedWindow(query: { archived_before?: string; archived_since?: string }) {
  const instant = (time?: string) => time ? Date.parse(time) : undefined;
  return {
    archivedBefore: instant(query.archived_before),
    archivedSince: instant(query.archived_since),
  };
}

export async function transcriptResponse(
  daemon: Daemon,
  { request, query }: { request: Request; query: Query<"task_transcript"> },
  source: Source,
) {
  if (isUpgrade(request)) return followTranscript(daemon, request, query, source);
  if (query.offset !== undefined && query.tail !== undefined) {
    throw invalid("offset and tail cannot be combined");
  }
  const { body, nextOffset } = await source.read(query);
  const headers = { "content-type": "application/x-ndjson", "x-next-offset": `${nextOffset}` };
  return new Response(body, { headers });
}

export function keyOf({ headers }: Request): string | undefined {
  return headers.get("idempotency-key") || undefined;
}
