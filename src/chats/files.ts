import { chatRef } from "../base/chat-id.ts";
import { notFound } from "../base/errors.ts";
import type { Query } from "../contract/operations.ts";
import type { Resources } from "../engine/services.ts";
import { serveTranscript } from "../engine/tasks/work-product.ts";
import type { Store } from "../store/store.ts";
import { requireChat } from "./lookup.ts";

export function turnOf(store: Store, { id, seq }: { id: number; seq: number }) {
  const turn = store.runs.turn(requireChat(store, id).id, seq);
  if (!turn) throw notFound(`chat ${chatRef(id)} has no turn ${seq}`);
  return turn;
}

export async function transcriptOfTurn(
  { store }: Resources,
  { id, seq }: { id: number; seq: number },
  query: Query<"chat_transcript">,
) {
  const turn = turnOf(store, { id, seq });
  const file = await serveTranscript(turn.transcript_path!, turn.adapter, query);
  if (turn.state === "running") {
    return file ?? { body: new Blob([]).stream(), start: 0, nextOffset: 0 };
  }
  if (file && (turn.pid !== null || file.nextOffset > 0)) return file;
  await file?.body.cancel();
  if (turn.pid === null) {
    throw notFound(`turn ${seq} of chat ${chatRef(id)} has no transcript`, {
      details: { reason: "no_transcript" },
    });
  }
  throw notFound(`the transcript of turn ${seq} of chat ${chatRef(id)} is not on disk`, {
    hint:
      "Transcripts of ended chats are deleted after transcript_retention_days. A backup may have it.",
  });
}
