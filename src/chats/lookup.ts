import { chatRef } from "../base/chat-id.ts";
import { conflict, notFound, VincentError } from "../base/errors.ts";
import { statePhrase } from "../display/states.ts";
import type { ChatRecord } from "../store/chats.ts";
import type { Store } from "../store/store.ts";
import { type ChatAction, chatActions, hasEnded, isInTurn } from "../task/chat-states.ts";

export function requireChat(store: Store, id: number): ChatRecord {
  const chat = store.chats.get(id);
  if (chat && chat.making === null) return chat;
  throw notFound(`chat ${chatRef(id)} not found`, {
    hint: "List chats with: vincent chat list --archived",
  });
}

const VERBS: Record<ChatAction, string> = {
  send: "send to",
  answer: "answer",
  cancel: "cancel a turn of",
  archive: "archive",
  handoff: "hand off",
  close: "close",
  delete: "delete",
};

/** The chat as it is now, if that allows the action. An action that has awaited calls it again. */
export function chatFor(store: Store, id: number, action: ChatAction): ChatRecord {
  const chat = requireChat(store, id);
  const { state, linked_task_id: taskId } = chat;
  if (chatActions(state, taskId !== null).includes(action)) return chat;
  const refusal = `cannot ${VERBS[action]} chat ${chatRef(id)}`;
  const isOpen = !hasEnded(state);
  if (isOpen && taskId !== null && (action === "archive" || action === "handoff")) {
    throw ownedByTask(refusal, taskId, `End it with: vincent chat close ${chatRef(id)}`);
  }
  const details: Record<string, string> = { state, action };
  if (action === "delete") details.reason = isOpen ? "not_archived" : "handed_off";
  const why = isOpen && action === "close"
    ? "it belongs to no task"
    : `it is ${statePhrase(state)}`;
  throw conflict(`${refusal}: ${why}`, { details, hint: advice(chat, action) });
}

export function ownedByTask(refusal: string, taskId: number, hint: string): VincentError {
  const message = `${refusal}: its worktree and branch belong to task ${taskId}`;
  return new VincentError("chat_linked_to_task", message, {
    details: { task_id: String(taskId) },
    hint,
  });
}

function advice(chat: ChatRecord, action: ChatAction): string | undefined {
  const { id, state } = chat;
  if (state === "handed_off") return `Its work goes on as task ${chat.handoff_task_id}.`;
  if (hasEnded(state) || action === "answer") return undefined;
  if (action === "close" || action === "delete") {
    return chat.linked_task_id === null
      ? `End it with: vincent chat archive ${chatRef(id)}`
      : `End it with: vincent chat close ${chatRef(id)}`;
  }
  if (!isInTurn(state)) return undefined;
  if (state === "running" && action === "send") {
    return `Say it in this turn: vincent chat say ${
      chatRef(id)
    } TEXT. Or stop that: vincent chat cancel ${chatRef(id)}`;
  }
  const goOn = state === "running"
    ? "Let the turn end"
    : `Answer it (vincent chat show ${chatRef(id)})`;
  return `${goOn}, or stop it: vincent chat cancel ${chatRef(id)}`;
}
