import type { TaskDetail } from "../../contract/tasks/tasks.ts";
import { isSettled, needsPerson, TASK_STATES, type TaskState } from "../../task/states.ts";
import { EXIT } from "../command.ts";
import { isAboutToLand, whyNotLanded } from "../../display/task/review.ts";
import { isHeldUp } from "../../display/task/waits.ts";

/**
 * It needs a person itself, or waits for a task that does, or for lanes of which one does while none
 * can move. So does one that was to land by itself, and will not.
 */
export function isStuck(task: TaskDetail): boolean {
  const { state, children } = task;
  if (isHeldUp(task) || whyNotLanded(task)) return true;
  if (state !== "awaiting_children") return needsPerson(state);
  const lanes = TASK_STATES.filter((each) => children?.by_state[each]);
  return lanes.some(needsPerson) && !lanes.some(canMove);
}

function canMove(state: TaskState): boolean {
  return state === "queued" || state === "running";
}

export function isAtRest(task: TaskDetail): boolean {
  return (isSettled(task.state) && !task.landing && !isAboutToLand(task)) || isStuck(task);
}

/** What `task wait` and `do` exit with, for tasks at rest. */
export function exitCode(tasks: readonly TaskDetail[]): number {
  if (tasks.some(isStuck)) return EXIT.needsPerson;
  return tasks.some(wasAborted) ? EXIT.aborted : EXIT.ok;
}

/** Archiving hides how a task ended, but only a finished one has passed its last step. */
function wasAborted({ state, current_step, step_total }: TaskDetail): boolean {
  return state === "aborted" || (state === "archived" && current_step < step_total);
}

/** One good try is what was asked for. */
export function exitCodeOfTries(tries: readonly TaskDetail[]): number {
  return Math.min(...tries.map((task) => exitCode([task])));
}
