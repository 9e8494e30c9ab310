import type {
  BaseRefresh,
  BranchOutcome,
  StepRun,
  Task,
  TaskDetail,
} from "../../contract/tasks/tasks.ts";
import { type Cost, costWords, exactDollars, joined } from "../format.ts";

/** The cost is null unless some attempt reported one. */
export function totals(
  runs: readonly (Cost & Pick<StepRun, "input_tokens" | "output_tokens">)[],
) {
  const sum = (key: "cost_usd" | "input_tokens" | "output_tokens") =>
    runs.reduce((total, run) => total + (run[key] ?? 0), 0);
  return {
    cost_usd: runs.some((run) => run.cost_usd !== null) ? sum("cost_usd") : null,
    cost_incomplete: runs.some((run) => run.cost_incomplete),
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
  };
}

/** What a task has cost with its lanes, and their part of that. */
export function treeCostWords({ tree_cost, children }: TaskDetail, words = costWords) {
  const lanes = children && words(children);
  return joined(", ", words(tree_cost), lanes && `of which its lanes ${lanes}`);
}

/** `$2`, or `$2, shared with task 7`; nothing for a task with neither. */
export function capWords({ max_task_cost_usd: cap, charged_to }: Task): string {
  const sharers = charged_to.map((id) => `task ${id}`).join(" and ");
  return joined(", ", cap && exactDollars(cap), sharers && `shared with ${sharers}`);
}

/** `2/5`, or nothing for a task whose workflow cannot be read. */
export function position({ current_step, step_total }: Task): string {
  return step_total === 0 ? "" : `${Math.min(current_step + 1, step_total)}/${step_total}`;
}

export function currentStepName({ current_step, step_total, ...task }: TaskDetail): string {
  if (current_step >= step_total) return "";
  const id = task.workflow_steps?.[current_step]?.id;
  // The members of a loop or a group, a repair and a revision all run at the step's index.
  const own = task.steps?.find((run) => run.step_index === current_step && run.step_id === id);
  return own?.step_name ?? id ?? "";
}

export function newestRun({ steps = [] }: TaskDetail): StepRun | undefined {
  return steps.toSorted((a, b) => a.id - b.id).at(-1);
}

const BRANCH_RESULTS: Record<BranchOutcome["result"], string> = {
  deleted: "deleted: it had no commits",
  has_commits: "kept: it has commits",
  not_ours: "kept: it belongs to a pull request",
  unknown: "could not be examined",
  error: "could not be deleted",
};

const REMOTE_RESULTS = {
  deleted: "its upstream was deleted too",
  no_upstream: "it had no upstream",
  error: "its upstream could not be deleted",
};

/** What became of a task's branch, if it was examined. */
export function branchLines(branch: BranchOutcome | undefined): string[] {
  if (!branch) return [];
  const { name, result, error, remote, merged_into, reason } = branch;
  if (merged_into) return [`  branch ${name} deleted: its work is on ${merged_into}`];
  if (reason) return [`  branch ${name} ${BRANCH_RESULTS[result]}, and ${reason}`];
  const upstream = remote && joined(": ", REMOTE_RESULTS[remote.result], remote.error);
  return [
    joined("; ", joined(": ", `  branch ${name} ${BRANCH_RESULTS[result]}`, error), upstream),
  ];
}

/** What comes of a pause that has been asked for, as the end of a sentence about the task. */
export function pauseWords({ current_step, step_total }: Task): string {
  if (current_step >= step_total) return "pauses before its next step, if it has one";
  return current_step + 1 === step_total
    ? "is at its last step, so it finishes rather than pauses"
    : `pauses when step ${current_step + 1} of ${step_total} has ended`;
}

export function portWords({ port, port_url }: Task): string | undefined {
  return port_url ?? (port ? `${port}, inside its container` : undefined);
}

export function unfetchedWarnings({ fetch }: BaseRefresh, base: string): string[] {
  if (fetch.result !== "error") return [];
  return [`your ${base} was used as it was, without fetching from ${fetch.remote}: ${fetch.error}`];
}
