// What is left to do about a task that is at rest.
import { checkedOf, type CheckResult } from "./checked.ts";
import type { Wait } from "./dependencies.ts";
import { holderOf, type Task as HeldTask } from "./holds.ts";
import { isSettled } from "./states.ts";
import { isUndecided } from "./tries.ts";

/** The size of a task's diff, and how it stands to its base. */
export interface Changes {
  files: number;
  added: number;
  removed: number;
  /** How many commits of the base the task lacks. */
  behind: number;
  /** The base has all of it, by whatever means it got there. */
  on_base: boolean;
  /** Its pull request was merged with all of it, though the base here has yet to be pulled. */
  in_merged_pull?: true;
}

export interface Measured extends Changes {
  /** All that is left is what its landing was told to leave behind. */
  only_excluded: boolean;
}

interface Task extends HeldTask {
  checked: CheckResult | null;
  changes: Measured | null;
  auto_land: boolean;
  waits_for: Wait[];
  landed: { at: number; base?: string } | null;
  land_failure: object | null;
  finished_at: number | null;
  workspace: HeldTask["workspace"] & { base_branch: string };
}

/** Its latest landing, unless it has since been given another base. */
export function landingOnBase<Each extends Task>({ landed, workspace }: Each): Each["landed"] {
  return (landed?.base ?? workspace.base_branch) === workspace.base_branch ? landed : null;
}

/** Its base lacks nothing of its diff. Until that is measured, it has landed and not run since. */
export function hasNothingToLand(task: Task): boolean {
  const { changes, finished_at } = task;
  if (changes) return changes.files === 0 || changes.on_base || changes.only_excluded;
  const landed = landingOnBase(task);
  return landed !== null && finished_at !== null && landed.at >= finished_at;
}

/** One whose files have not been measured yet counts, so that no work is hidden. */
export function isToReview(task: Task): boolean {
  const { id, state, parent_task_id, workspace, tries } = task;
  return state === "done" && parent_task_id === null && workspace.state !== "absent" &&
    (tries?.picked ?? id) === id && holderOf(task)?.by !== "landing" && !hasNothingToLand(task) &&
    !task.changes?.in_merged_pull;
}

/** It is finished and not in use, and its base was last seen to have all of its changes. */
export function isLanded(task: Task): boolean {
  return isSettled(task.state) && task.changes?.on_base === true && !holderOf(task);
}

/** It was asked to land by itself, and nothing is in the way. */
export function isDueToLand(task: Task): boolean {
  return task.auto_land && isToReview(task) && checkedOf(task.checked) === "passed" &&
    !holderOf(task) && !task.land_failure && !isUndecided(task) && task.waits_for.length === 0;
}
