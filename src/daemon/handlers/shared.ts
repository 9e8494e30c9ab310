import type { TranscriptPart } from "../../engine/tasks/work-product.ts";

// What the handlers of tasks and of chats both do.

export function archivedWindow(query: { archived_before?: string; archived_since?: string }) {
  const instant = (time?: string) => time ? Date.parse(time) : undefined;
  return {
    archivedBefore: instant(query.archived_before),
    archivedSince: instant(query.archived_since),
  };
}

export async function transcriptResponse(request: Request, { body, nextOffset }: TranscriptPart) {
  const headers = { "content-type": "application/x-ndjson", "x-next-offset": `${nextOffset}` };
  if (request.method !== "HEAD") return new Response(body, { headers });
  await body.cancel();
  return new Response(null, { headers });
}

export function keyOf({ headers }: Request): string | undefined {
  return headers.get("idempotency-key") || undefined;
}
