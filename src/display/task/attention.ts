// Which tasks wait for a person. Every list and count of them goes by this.
import type { Task } from "../../contract/tasks/tasks.ts";
import { needsPerson } from "../../task/states.ts";
import { hasFailedToLand } from "./landing.ts";
import { isAboutToLand } from "./review.ts";

/** It has stopped short, and goes no further until somebody acts on it. */
export function needsYou(task: Task): boolean {
  return needsPerson(task.state) || hasFailedToLand(task) || isStranded(task);
}

/** Its finished work waits for a verdict. One that `needsYou` is listed there instead. */
export function awaitsReview(task: Task): boolean {
  return task.to_review && !task.land_due && !isAboutToLand(task) && !needsYou(task);
}

export function needsDecision(task: Task): boolean {
  return needsYou(task) || awaitsReview(task);
}

/**
 * It is queued right behind a task that was given up. Behind one that is blocked, or behind a
 * stranded one, it is that other task which needs a person.
 */
function isStranded({ queued_reason, waits_for, after }: Task): boolean {
  return queued_reason === "dependency" &&
    waits_for.some(({ task_id, reason }) =>
      after.includes(task_id) && (reason === "aborted" || reason === "archived")
    );
}
