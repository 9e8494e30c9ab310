import { chatRef } from "../base/chat-id.ts";
import { conflict, VincentError } from "../base/errors.ts";
import { timestamp } from "../base/time.ts";
import type { EventPayloads } from "../contract/events.ts";
import { statePhrase } from "../display/states.ts";
import type { RunRecord } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { summarizeRequest } from "../task/input.ts";
import { canMove, hasStarted, isSettled, type TaskState } from "../task/states.ts";

export type TaskChange = Partial<Omit<TaskRecord, "id" | "state" | "workspace">>;

/** The one way a task changes state: a compare-and-swap and its events, in one transaction. */
export function transition(
  store: Store,
  task: TaskRecord,
  to: TaskState,
  change: TaskChange = {},
): TaskRecord {
  const from = task.state;
  if (!canMove(from, to)) throw new Error(`task ${task.id} may not go from ${from} to ${to}`);
  return store.transaction(() => {
    const values = { ...onEntering(task, to), ...change, state: to };
    const moved = store.tasks.update(task.id, values, { state: from, open_chat_id: null });
    if (!moved) {
      const { state = "deleted", open_chat_id: chatId } = store.tasks.get(task.id) ?? {};
      if (chatId) throw lockedByChat(`cannot make task ${task.id} ${to}`, from, chatId);
      const words = state === "deleted" ? state : statePhrase(state);
      throw conflict(`task ${task.id} is now ${words}`, { details: { state } });
    }
    store.events.append("task.state_changed", describeMove(from, moved), subjectOf(moved));
    tellAncestors(store, moved);
    return moved;
  });
}

export function lockedByChat(refusal: string, state: TaskState, chatId: number): VincentError {
  return new VincentError(
    "task_locked_by_chat",
    `${refusal}: chat ${chatRef(chatId)} is open on it`,
    {
      details: { state, chat_id: String(chatId) },
      hint: `Close that first: vincent chat close ${chatRef(chatId)}`,
    },
  );
}

/** Changes a task and leaves its state alone. */
export function amend(store: Store, task: TaskRecord, change: TaskChange): TaskRecord {
  return store.tasks.update(task.id, { ...change, updated_at: Date.now() }) ?? task;
}

export function subjectOf(task: TaskRecord): { task_id: number; project_id: number } {
  return { task_id: task.id, project_id: task.project_id };
}

export function tellAncestors(store: Store, task: TaskRecord): void {
  for (const task_id of store.tasks.ancestors(task)) {
    const payload = { task_id, child_id: task.id, to_state: task.state };
    store.events.append("task.children_changed", payload, { ...subjectOf(task), task_id });
  }
}

/** The open runs that need a live process, unlike a gate or a fan-out round. */
export function openAttempts(store: Store, taskId: number): RunRecord[] {
  return store.runs.open(taskId).filter((run) => run.marker !== null);
}

/** What belongs to one state is cleared by every move. */
function onEntering(task: TaskRecord, to: TaskState): TaskChange {
  const now = Date.now();
  return {
    updated_at: now,
    decision: task.decision + 1,
    block_reason: null,
    block_detail: null,
    queued_reason: to === "queued" && !hasStarted(task) && task.waits_for.length > 0
      ? "dependency"
      : null,
    queued_detail: null,
    admit_not_before: null,
    pending_input: null,
    land_failure: null,
    ...to === "running" && { started_at: task.started_at ?? now },
    ...to === "paused" && { pause_requested: false },
    ...to === "archived"
      ? { archived_at: now }
      : { finished_at: isSettled(to) ? now : null, changes: null },
    ...isSettled(to) &&
      { pause_requested: false, attended: null, extra_work: { ...task.extra_work, open: [] } },
  };
}

function describeMove(from: TaskState, task: TaskRecord): EventPayloads["task.state_changed"] {
  const { block_reason, pending_input, queued_reason, admit_not_before } = task;
  return {
    from,
    to: task.state,
    current_step: task.current_step,
    ...block_reason && { block_reason },
    ...pending_input && { kind: pending_input.kind, summary: summarizeRequest(pending_input) },
    ...queued_reason && { queued_reason },
    ...admit_not_before !== null && { admit_not_before: timestamp(admit_not_before) },
  };
}

/** Makes a change to a task's review comments, and tells of it. */
export function changeComments<T>(store: Store, task: TaskRecord, change: () => T): T {
  return store.transaction(() => {
    const result = change();
    const open = store.comments.open(task.id).length;
    store.events.append("task.comments_changed", { open }, subjectOf(task));
    return result;
  });
}
