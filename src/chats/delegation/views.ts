import { MIB } from "../../base/text.ts";
import type { Output } from "../../contract/operations.ts";
import { transcriptLines } from "../../display/task/transcript-text.ts";
import { render } from "../../display/text.ts";
import type { Resources } from "../../engine/services.ts";
import { serveTranscript } from "../../engine/tasks/work-product.ts";
import { turnOutcome } from "../../task/chat-states.ts";
import { requireSubagent } from "./refusals.ts";
import type { Chat } from "../../contract/chats/chats.ts";
import type { SubagentWorktree } from "../../contract/chats/delegation.ts";
import type { ChatRecord } from "../../store/chats.ts";
import type { Store } from "../../store/store.ts";
import { directoryOf, hostOf, ownWorkspaces } from "../worktrees.ts";

export function worktreesOf(store: Store, chat: ChatRecord): SubagentWorktree[] {
  return ownWorkspaces(hostOf(store, chat)).map(({ project_id, path }) => (
    { project_id, project: store.projects.get(project_id)!.name, path }
  ));
}

/** What a client sees of a chat besides, if it is a subagent. */
export function subagentJson(store: Store, chat: ChatRecord): Partial<Chat> | undefined {
  const subagent = store.subagents.get(chat.id);
  return subagent && {
    worktree_path: directoryOf(hostOf(store, chat)) ?? undefined,
    coordinator: subagent.coordinator,
    peer_of: subagent.peer_of ?? undefined,
    archive_on_completion: subagent.archive_on_completion,
    queued_messages: store.subagentQueue.countFor(chat.id),
    worktrees: worktreesOf(store, chat),
  };
}

/** The end of the newest turn, as `chat transcript` shows it, and why it failed if it did. */
export async function peek(
  { store }: Resources,
  id: number,
  count = 30,
): Promise<Output<"subagent_peek">> {
  const { state } = requireSubagent(store, id);
  const turn = store.runs.latestTurn(id);
  if (!turn) return { state, lines: [] };
  const end = { format: "normalized", tail: 4 * MIB } as const;
  const file = await serveTranscript(turn.transcript_path!, turn.adapter, end);
  const records = (await new Response(file?.body).text()).split("\n").filter(Boolean);
  const lines = records.flatMap((record) => transcriptLines(JSON.parse(record)))
    .concat(turnOutcome(turn).error_message?.split("\n").map((line) => `! ${line}`) ?? []);
  return { state, lines: lines.slice(-count).map((line) => render(line, false)) };
}
