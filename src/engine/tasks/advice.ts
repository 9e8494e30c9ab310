import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openWork } from "../../task/extra-work.ts";
import type { BlockReason } from "../../task/reasons.ts";
import { editableSteps } from "./editable.ts";

/** What to do about a block, for reasons whose cause does not say so itself. `ID` is the task. */
const ADVICE: Partial<Record<BlockReason, string>> = {
  nonzero_exit: "Fix the cause, then: vincent task retry ID",
  check_failed: "Fix the worktree, or let an agent (vincent task repair ID --prompt …), then: " +
    "vincent task retry ID",
  protected_changed: "If they have to change, edit them yourself (vincent task path ID), then: " +
    "vincent task retry ID",
  agent_error: "Read the attempt (vincent task transcript ID), then: vincent task retry ID",
  timeout: "See how far it got (vincent task transcript ID), then: vincent task retry ID",
  template_error: "Fix the workflow or supply the missing field, then create a new task.",
  setup_failed: "Fix the cause, then run the setup again: vincent task retry ID",
  condition_error: "Fix the workflow for later tasks. To go on without the step: " +
    "vincent task skip ID",
  loop_limit: "Raise loop.max_iterations, then: vincent task retry ID\n" +
    "A step's own max_iterations overrides that setting, and changes only for later tasks.",
  merge_conflict: "Resolve and `git add` the files in the worktree (vincent task path ID), then: " +
    "vincent task retry ID",
  lane_failed: "Fix the lanes and retry, or go on without one: " +
    "vincent task retry ID --drop-lane LANE",
  dependency_conflict: "Then: vincent task retry ID",
  fan_out_invalid: "To go on without the step: vincent task skip ID",
  fan_out_limit: "Raise the limit and retry, or go on without the step: vincent task skip ID",
  rejected: "Change the work, then reopen the gate: vincent task retry ID",
  cost_limit: "To let it spend more, up to max_task_cost_usd in config.yaml: " +
    "vincent task retry ID --max-task-cost-usd AMOUNT",
  tree_cost_limit: "Raise max_tree_cost_usd, then: vincent task retry ID",
  token_limit: "Raise max_task_tokens, then: vincent task retry ID",
  service_unavailable: "Once the service or the network is back: vincent task retry ID",
  usage_limit: "Once the limit has reset: vincent task retry ID",
  branch_exists: "To use another name: vincent task retry ID --branch NAME",
  branch_name_invalid: "To use another name: vincent task retry ID --branch NAME",
  invalid_snapshot: "The stored workflow cannot be read. Create a new task, and cancel this one: " +
    "vincent task cancel ID",
  internal_error: "The daemon's log has the details. To try again: vincent task retry ID",
};

const AFTER_SYNC: typeof ADVICE = {
  merge_conflict: "The merge was taken back. To try again: vincent task retry ID\n" +
    "To give the sync up: vincent task skip ID",
  check_failed: 'Have its agent fix that: vincent task say ID "make the check pass"\n' +
    "To keep the merge and leave the check failing: vincent task skip ID",
};

const EDITS = {
  agent: "another prompt: vincent task retry ID --prompt TEXT",
  command: "another command: vincent task retry ID --run COMMAND",
  check: "another check: vincent task retry ID --check COMMAND",
};

/** The cause in words, then the way on. */
export function blockDetail(
  store: Store,
  task: TaskRecord,
  reason: BlockReason,
  cause: string,
): string {
  const advice = (openWork(task, "sync") && AFTER_SYNC[reason]) ?? ADVICE[reason] ??
    "To try again: vincent task retry ID";
  const edit = editAdvice(store, task, reason);
  const waysOn = edit ? `${advice}\n${edit}` : advice;
  return `${cause}\n${waysOn.replaceAll(/\bID\b/g, String(task.id))}`;
}

/** The edit that a retry would accept. A follow-up takes none. */
function editAdvice(store: Store, task: TaskRecord, reason: BlockReason): string | undefined {
  if (!["nonzero_exit", "template_error", "check_failed"].includes(reason)) return undefined;
  const failed = editableSteps(store, task).filter(({ failure_reason }) => failure_reason);
  const step = failed.find(({ failure_reason }) => failure_reason === reason);
  if (!step) return undefined;
  if (failed.length > 1) {
    return "To edit a member first: vincent task retry ID --edit --step MEMBER";
  }
  return `To give this task ${EDITS[reason === "check_failed" ? "check" : step.type]}`;
}

/** A full disk can pass for almost any other fault, so it is named ahead of the cause. */
export function onFullDisk(dataDir: string, cause: string): string {
  return `The disk that holds ${dataDir} is full. Make room there before you retry; ` +
    `archiving a finished task removes its worktree.\n${cause}`;
}
