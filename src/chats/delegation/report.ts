import { KIB, tailBytes } from "../../base/text.ts";
import type { InboxItem } from "../../contract/chats/delegation.ts";
import type { ChatRecord } from "../../store/chats.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { turnOutcome } from "../../task/chat-states.ts";
import { worktreesOf } from "./views.ts";

const RESULT_BYTES = 32 * KIB;

/** What git showed of a subagent's worktrees after a turn. */
export interface Inspection {
  dirty: boolean;
  peerChangedGit?: boolean;
}

/** Delegation's part of the transaction that ends any chat's turn. */
export function settleTurn(store: Store, turn: RunRecord, seen: Inspection = { dirty: true }) {
  const chatId = turn.chat_id!;
  const subagent = store.subagents.get(chatId);
  if (!subagent) return store.inbox.putDown(chatId, turn.state === "succeeded");
  const reason = seen.peerChangedGit ? "peer_changed_git" : failureOf(turn);
  const { error_message } = turnOutcome(turn);
  const said = turn.result && error_message?.includes(turn.result) ? "" : turn.result;
  const result = [said, error_message].filter(Boolean).join("\n\n");
  const item = post(store, store.chats.get(chatId)!, { reason, result, dirty: seen.dirty });
  const archive_after = subagent.archive_on_completion && !reason ? item : null;
  store.subagents.update(subagent.id, { archive_after });
}

function failureOf(turn: RunRecord): string | undefined {
  const { state, fail_reason } = turnOutcome(turn);
  if (state !== "done") return fail_reason ?? "interrupted";
  return turn.result?.trim() ? undefined : "no_report";
}

/** Answers each of a subagent's queued messages with a report that says `why` it will not run. */
export function dropQueued(store: Store, chat: ChatRecord, why: string): void {
  store.transaction(() => {
    for (let queued; (queued = store.subagentQueue.oldestFor(chat.id));) {
      store.subagentQueue.delete(queued.id);
      const result = `${why}, so this message was not sent:\n\n${queued.message.slice(0, 500)}`;
      post(store, chat, { reason: "not_started", result, dirty: false });
      store.subagents.update(chat.id, { archive_after: null });
    }
  });
}

/** Gives the new item's id. */
function post(
  store: Store,
  chat: ChatRecord,
  { reason, result, dirty }: Pick<InboxItem, "reason" | "result" | "dirty">,
): number {
  const { id: chat_id, project_id, title, workspaces: [{ branch }] } = chat;
  const { coordinator } = store.subagents.get(chat_id)!;
  const status = reason ? "failed" : "completed";
  const { id } = store.inbox.insert({
    project_id,
    coordinator,
    report: {
      chat_id,
      title,
      status,
      reason,
      result: tailBytes(result, RESULT_BYTES),
      branch,
      worktrees: worktreesOf(store, chat),
      dirty,
    },
  });
  store.events.append("inbox.item_added", { id, coordinator, chat_id, status }, { project_id });
  return id;
}

/** What a backup caught waiting may have run since, so after a restore none of it starts itself. */
export function holdDelegation(store: Store): void {
  for (const id of store.subagentQueue.chatIds()) {
    dropQueued(store, store.chats.get(id)!, "vincent was restored from a backup");
  }
  for (const { id } of store.chats.list({})) {
    store.inbox.hold(id);
    store.messages.drop({ chat_id: id });
  }
}
