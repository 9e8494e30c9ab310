import { conflict, invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { statePhrase } from "../../display/states.ts";
import { CANCELED, closeRuns } from "../../runs/record.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { readAnswer } from "../../task/input.ts";
import { availableActions, isSettled } from "../../task/states.ts";
import { closeChat } from "../chat-transition.ts";
import type { Engine } from "../engine.ts";
import { requireTask } from "../lookup.ts";
import { amend, subjectOf } from "../transition.ts";
import { act, taskFor } from "./allowed.ts";

// The actions that stop, hold or release a task without moving its cursor.

export function cancel({ store }: Engine, id: number): TaskRecord {
  // The task may be what is filling the disk.
  return store.reserve.spendOn(() => abortTree(store, taskFor(store, id, "cancel")));
}

/** Aborts a task after its unsettled descendants. The scheduler ends their processes on hearing. */
export function abortTree(store: Store, root: TaskRecord): TaskRecord {
  const abort = (task: TaskRecord) => {
    if (task.open_chat_id !== null) closeChat(store, task.open_chat_id);
    closeRuns(store, store.runs.open(task.id), CANCELED);
    store.messages.drop({ task_id: task.id });
    return act(store, task, "aborted");
  };
  return store.transaction(() => {
    for (const { id, state } of store.tasks.descendants(root.id)) {
      if (!isSettled(state)) abort(requireTask(store, id));
    }
    return abort(root);
  });
}

export function pause({ store }: Engine, id: number): TaskRecord {
  const task = taskFor(store, id, "pause");
  return task.state === "queued"
    ? act(store, task, "paused")
    : amend(store, task, { pause_requested: true });
}

export function resume({ store }: Engine, id: number): TaskRecord {
  const task = taskFor(store, id, "resume");
  return task.state === "paused"
    ? act(store, task, "queued")
    : amend(store, task, { pause_requested: false });
}

export function answer({ store, live }: Engine, id: number, reply: Body<"task_answer">) {
  const task = taskFor(store, id, "answer", reply.decision);
  const answer = readAnswer(task.pending_input!, reply);
  if ("fault" in answer) throw invalid(answer.fault);
  const running = act(store, task, "running");
  live.answer({ task_id: id }, answer);
  return running;
}

export function setPriority({ store }: Engine, id: number, priority: number): TaskRecord {
  const task = requireTask(store, id);
  const { state, priority: previous } = task;
  if (!availableActions(state).includes("priority")) {
    throw conflict(
      `task ${id} is ${statePhrase(state)}; only a queued or paused task's priority can change`,
      {
        details: { state },
      },
    );
  }
  if (priority === previous) return task;
  return store.transaction(() => {
    store.events.append("task.priority_changed", { priority, previous }, subjectOf(task));
    return amend(store, task, { priority });
  });
}
