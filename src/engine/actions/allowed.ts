import { conflict } from "../../base/errors.ts";
import { statePhrase } from "../../display/states.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { assertCurrent } from "../../task/decision.ts";
import { actionsOf, type Holder, holderOf } from "../../task/holds.ts";
import { type Action, availableActions, isSettled, type TaskState } from "../../task/states.ts";
import { isUndecided } from "../../task/tries.ts";
import type { Engine } from "../engine.ts";
import { requireTask } from "../lookup.ts";
import { lockedByChat, type TaskChange, transition } from "../transition.ts";

/**
 * The task as it is now, if its state allows the action. Nothing can come between this and a move
 * made without awaiting, so an action that has awaited calls it again. `decision` is what the person
 * saw it waiting on.
 */
export function taskFor(store: Store, id: number, action: Action, decision?: string): TaskRecord {
  const task = requireTask(store, id);
  assertCurrent("task", task, decision);
  if (actionsOf(task).includes(action)) return task;
  throw refusalOf(task, action);
}

export function refusalOf(task: TaskRecord, action: Action) {
  const { id, state } = task;
  const actions = actionsOf(task);
  const spelled = (action: Action) => action.replace("_", "-");
  const refusal = `cannot ${spelled(action)} task ${id}`;
  const holder = holderOf(task);
  // Nobody should be told to wait for what will still be refused.
  const isPickedAlready = action === "pick" && !isUndecided(task);
  if (holder && !isPickedAlready) return held(refusal, task, holder);
  return conflict(`${refusal}: ${obstacle(task, action)}`, {
    details: { state },
    ...actions.length > 0 && { hint: `What it allows now: ${actions.map(spelled).join(", ")}` },
  });
}

/** The error for whatever `holder` keeps from being done. */
export function held(refusal: string, { id, state }: TaskRecord, holder: Holder) {
  switch (holder.by) {
    case "chat":
      return lockedByChat(refusal, state, holder.id);
    case "attachment":
      return conflict(`${refusal}: you are attached to it`, {
        details: { state, reason: "attached" },
        hint: `Leave the agent's program. If that is gone already: vincent task resume ${id}`,
      });
    case "landing":
      return conflict(`${refusal}: it is being landed`, {
        details: { state, reason: "landing" },
        hint: `Wait for that to end, or give it up: vincent task land ${id} --cancel`,
      });
  }
}

function obstacle(task: TaskRecord, action: Action): string {
  const { id, state, parent_task_id, pull_head, tries } = task;
  if (action === "pick" && state !== "archived") {
    return tries ? `task ${tries.picked} has been picked` : "it is not one of several tries";
  }
  if (action === "edit" && state !== "archived") {
    return parent_task_id === null ? "it has started" : "it is a lane";
  }
  if (action === "skip" && state === "blocked") return "its setup failed, and every step needs it";
  if (action === "rewind" && availableActions(state).includes(action)) {
    const isMerged = parent_task_id !== null && isSettled(state);
    return isMerged
      ? `it is a lane of task ${parent_task_id}; rewind that`
      : "it has no checkpoint";
  }
  if (!availableActions(state).includes(action)) return `it is ${statePhrase(state)}`;
  if (action === "revise") return "it has no worktree";
  if (action === "land" && tries && tries.picked !== id) {
    return tries.picked === null
      ? `it is one of ${tries.ids.length} tries; first: vincent task pick ${id}`
      : `task ${tries.picked} was picked in its place`;
  }
  if (pull_head) return `its work belongs to pull request ${pull_head.number}; merge that`;
  if (parent_task_id === null) return "it has no worktree";
  return `it is a lane, whose work lands with task ${parent_task_id}`;
}

/** A move that a person makes, which overrules any pause that they asked for earlier. */
export function act(store: Store, task: TaskRecord, to: TaskState, change: TaskChange = {}) {
  return transition(store, task, to, { pause_requested: false, ...change });
}

/** Runs an action that awaits, once no other is under way on the task, its root or their lanes. */
export function withTreeLock<T>(
  { store, treeLock }: Engine,
  taskId: number,
  action: () => T | Promise<T>,
): Promise<T> {
  return treeLock.run(store.tasks.rootOf(requireTask(store, taskId)), action);
}
