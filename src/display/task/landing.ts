import type { Task } from "../../contract/tasks/tasks.ts";
import type { LandPhase } from "../../task/landing.ts";
import { isSettled } from "../../task/states.ts";
import { paint, type Text } from "../text.ts";

export const PHASE_WORDS: Record<LandPhase, string> = {
  waiting: "waiting for its turn to land",
  merging: "merging",
  resolving: "an agent is resolving conflicts",
  preparing: "setting the merged result up",
  checking: "checking the merged result",
  moving: "moving the base",
};

/** `on main as 1a2b3c4`, or nothing for a task that has not landed. */
export function landedWords({ landed_sha, base_branch }: Task): string {
  return landed_sha ? `on ${base_branch} as ${landed_sha.slice(0, 7)}` : "";
}

export function landedLine(task: Task): Text {
  return paint.bold(`task ${task.id} `, paint.green("landed"), ` ${landedWords(task)}`);
}

/** It has landed and has not changed since, or its base has its work by other means. */
export function isLanded({ landed_at, finished_at, changes, to_review }: Task): boolean {
  if (finished_at === null || to_review) return false;
  return (landed_at !== null && landed_at >= finished_at) || changes?.on_base === true;
}

/** `Merged on GitHub as #3; pull main to get it`, if that is all that has become of its work. */
export function mergedWords({ changes, github_pull, base_branch }: Task): string {
  if (!changes?.in_merged_pull || !github_pull || github_pull.suppressed) return "";
  return `Merged on GitHub as #${github_pull.number}; pull ${base_branch} to get it`;
}

/** Its work has been merged: by vincent, by hand or on GitHub. */
export function isMerged(task: Task): boolean {
  return isLanded(task) || !!mergedWords(task);
}

/** The daemon also takes a landing of what has been merged, as that may be onto another branch. */
export function offersLanding(task: Task): boolean {
  return task.available_actions.includes("land") && !isMerged(task);
}

/** Asking again for what has landed is no failure to speak of. */
export function hasFailedToLand(task: Task): boolean {
  const { state, landing, land_failure } = task;
  if (!isSettled(state) || state === "archived" || landing || !land_failure) return false;
  if (mergedWords(task)) return false;
  if (land_failure.reason === "nothing_to_land") {
    return !isLanded(task) && task.changes?.files !== 0;
  }
  return task.changes?.on_base !== true;
}

/** What a landing, which leaves the state as it was, has made of a task. */
export function landingWord(
  task: Task,
): "landing" | "not landed" | "landed" | "merged" | undefined {
  if (task.landing || task.land_due) return "landing";
  if (hasFailedToLand(task)) return "not landed";
  if (!isSettled(task.state)) return undefined;
  return isLanded(task) ? "landed" : mergedWords(task) ? "merged" : undefined;
}

/** The state whose colour the task is shown in. */
export function colourState(task: Task): Task["state"] {
  return task.landing || task.land_due ? "running" : hasFailedToLand(task) ? "blocked" : task.state;
}
