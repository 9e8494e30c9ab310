import { chatRef } from "../base/chat-id.ts";
import { conflict } from "../base/errors.ts";
import { statePhrase } from "../display/states.ts";
import { CANCELED, closeRuns } from "../runs/record.ts";
import type { ChatRecord } from "../store/chats.ts";
import { type RunRecord, turnId } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { type ChatState, hasEnded, isInTurn, turnOutcome } from "../task/chat-states.ts";

// How chats change state. It is the engine's because cancelling a task closes its chat.

type ChatChange = Partial<Omit<ChatRecord, "id" | "state" | "workspaces">>;

/** A compare-and-swap and its event, in one transaction. */
export function moveChat(store: Store, chat: ChatRecord, to: ChatState, change: ChatChange = {}) {
  return store.transaction(() => {
    const entering = { state: to, decision: chat.decision + 1, updated_at: Date.now() };
    const values = { pending_input: null, ...change, ...entering };
    const moved = store.chats.update(chat.id, values, { state: chat.state });
    if (!moved) {
      const state = store.chats.get(chat.id)?.state ?? "deleted";
      const words = state === "deleted" ? state : statePhrase(state);
      throw conflict(`chat ${chatRef(chat.id)} is now ${words}`, { details: { state } });
    }
    if (hasEnded(to)) store.messages.drop({ chat_id: chat.id });
    const { project_id, handoff_task_id } = moved;
    if (to === "handed_off") {
      const payload = { ...headline(moved), handoff_task_id: handoff_task_id! };
      store.events.append("chat.handed_off", payload, { project_id });
    } else {
      const type = to === "archived" || to === "closed" ? to : "state_changed";
      store.events.append(`chat.${type}`, headline(moved), { project_id });
    }
    return moved;
  });
}

export function announceChat(store: Store, chat: ChatRecord): ChatRecord {
  store.events.append("chat.created", headline(chat), { project_id: chat.project_id });
  return chat;
}

export function announceTurn(store: Store, chat: ChatRecord, turn: RunRecord): RunRecord {
  const { state: turn_state, fail_reason } = turnOutcome(turn);
  const payload = { ...headline(chat), turn_id: turnId(turn), turn_seq: turn.attempt, turn_state };
  store.events.append("chat.turn_changed", { ...payload, ...fail_reason && { fail_reason } }, {
    project_id: chat.project_id,
  });
  return turn;
}

/** Closes a task's chat and unlocks the task. The process of a live turn is ended on hearing. */
export function closeChat(store: Store, id: number): ChatRecord {
  return store.transaction(() => {
    const chat = store.chats.get(id)!;
    if (isInTurn(chat.state)) {
      closeRuns(store, [store.runs.latestTurn(id)!], CANCELED);
      announceTurn(store, moveChat(store, chat, "idle"), store.runs.latestTurn(id)!);
    }
    const task = store.tasks.get(chat.linked_task_id!)!;
    // The chat may have changed what a gate is about.
    store.tasks.update(task.id, { open_chat_id: null, decision: task.decision + 1 });
    return moveChat(store, store.chats.get(id)!, "closed");
  });
}

function headline({ id, title, state, linked_task_id }: ChatRecord) {
  return { id, title, state, ...linked_task_id !== null && { linked_task_id } };
}
