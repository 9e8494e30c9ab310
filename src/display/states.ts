import type { BaseRefresh } from "../contract/tasks/tasks.ts";
import type { ChatState, TurnFailure } from "../task/chat-states.ts";
import type { LandReason } from "../task/landing.ts";
import type { BlockReason, HoldReason, Interruption } from "../task/reasons.ts";
import type { RunState, TaskState } from "../task/states.ts";

/** How a state feels; each client has its own colour for each. */
export type Tone = "plain" | "active" | "attention" | "bad" | "good" | "quiet";

export type State = TaskState | RunState | ChatState;

interface StateWords {
  label: string;
  tone: Tone;
  /** Completes "task 7 is …", where the label does not. */
  phrase?: string;
}

export const STATE_WORDS: Record<State, StateWords> = {
  queued: { label: "Queued", tone: "plain" },
  running: { label: "Running", tone: "active" },
  awaiting_children: { label: "Lanes running", tone: "active", phrase: "waiting for its lanes" },
  awaiting_input: { label: "Question", tone: "attention", phrase: "waiting for an answer" },
  awaiting_gate: { label: "Needs review", tone: "attention", phrase: "waiting for review" },
  paused: { label: "Paused", tone: "attention" },
  interrupted: { label: "Interrupted", tone: "attention" },
  blocked: { label: "Blocked", tone: "bad" },
  failed: { label: "Failed", tone: "bad" },
  rejected: { label: "Rejected", tone: "bad" },
  done: { label: "Done", tone: "good" },
  succeeded: { label: "Succeeded", tone: "good" },
  approved: { label: "Approved", tone: "good" },
  stopped: { label: "Stopped", tone: "plain" },
  aborted: { label: "Aborted", tone: "quiet" },
  archived: { label: "Archived", tone: "quiet" },
  skipped: { label: "Skipped", tone: "quiet" },
  idle: { label: "Idle", tone: "plain" },
  handed_off: { label: "Handed off", tone: "quiet" },
  closed: { label: "Closed", tone: "quiet" },
};

/** `needs review` */
export function stateWords(state: State): string {
  return STATE_WORDS[state].label.toLowerCase();
}

/** `waiting for review` */
export function statePhrase(state: State): string {
  return STATE_WORDS[state].phrase ?? stateWords(state);
}

/** `1 blocked, 2 waiting for review` */
export function stateCounts(counts: Partial<Record<TaskState, number>>): string {
  const entries = Object.entries(counts) as [TaskState, number][];
  return entries.filter(([, n]) => n > 0).map(([state, n]) => `${n} ${statePhrase(state)}`).join(
    ", ",
  );
}

type Reason =
  | BlockReason
  | HoldReason
  | Interruption
  | LandReason
  | TurnFailure
  | NonNullable<BaseRefresh["fast_forward"]["reason"]>
  | "condition";

const REASON_WORDS: Record<Reason, string> = {
  nonzero_exit: "the command failed",
  check_failed: "the check failed",
  protected_changed: "protected files were changed",
  agent_error: "the agent failed",
  agent_unavailable: "the agent cannot be started",
  agent_unauthenticated: "the agent is not logged in",
  agent_protocol_error: "the agent's output could not be read",
  session_lost: "the agent has lost its session",
  timeout: "it ran out of time",
  input_timeout: "nobody answered in time",
  input_protocol_error: "the agent's question could not be read",
  input_unsupported: "the agent cannot ask questions",
  restricted_unsupported: "the agent cannot run restricted",
  mcp_unsupported: "the agent cannot use MCP",
  template_error: "a template could not be rendered",
  shell_unavailable: "the shell is not installed",
  transcript_limit: "the output passed its limit",
  transcript_io_error: "the output could not be saved",
  merge_conflict: "the merge has conflicts",
  lane_failed: "a lane failed",
  internal_error: "vincent itself failed",
  condition_error: "a condition could not be evaluated",
  loop_limit: "the loop reached its limit",
  fan_out_invalid: "the lanes are not valid",
  fan_out_limit: "there are too many lanes",
  rejected: "rejected in review",
  cost_limit: "the cost limit is reached",
  tree_cost_limit: "the cost limit with its lanes is reached",
  token_limit: "the token limit is reached",
  daily_cost_limit: "today's cost limit is reached",
  service_unavailable: "the agent's service is unavailable",
  usage_limit: "the agent's usage limit is reached",
  open_file_limit: "the daemon has too many files open",
  cluster_busy: "waiting for the cluster",
  pod_lost: "its pod was lost",
  retry_backoff: "waiting after a failure",
  dependency: "waiting for other tasks",
  dependency_conflict: "the tasks before it conflict",
  base_moved: "the base has moved since its check passed",
  dependency_unlanded: "a task before it has not landed",
  setup_failed: "the setup failed",
  invalid_snapshot: "its workflow cannot be read",
  platform_unsupported: "the workflow is not for this system",
  container_unavailable: "the container cannot be started",
  sandbox_unavailable: "there is no sandbox",
  container_image_unavailable: "the container image is not available",
  project_path_missing: "the project's folder is missing",
  base_branch_missing: "the base branch is missing",
  branch_exists: "the branch exists already",
  branch_name_invalid: "the branch name is not valid",
  branch_moved: "the worktree has left its branch",
  worktree_path_occupied: "the worktree's folder is in use",
  worktree_missing: "the worktree is missing",
  worktree_dirty: "the worktree has unsaved work",
  git_error: "git failed",
  pull_fetch_failed: "the pull request could not be fetched",
  pull_branch_diverged: "the pull request's branch has diverged",
  pull_branch_checked_out: "the pull request's branch is checked out elsewhere",
  suspect_files: "some files may not belong in the repository",
  hook_refused: "your pre-commit hook refused",
  diff_changed: "what would land is not the diff that was shown",
  checkout_dirty: "changes in your checkout are in the way",
  checkout_busy: "your checkout is in a merge, rebase or such",
  local_ahead: "your branch is ahead of its upstream",
  diverged: "your branch and its upstream have diverged",
  error: "git failed",
  nothing_to_land: "there is nothing to land",
  interrupted: "interrupted",
  canceled: "canceled",
  condition: "its condition was false",
};

/** Why something failed, waits or was passed over. A newer daemon's reason is given as it is. */
export function reasonWords(reason: string | null | undefined): string {
  return reason ? REASON_WORDS[reason as Reason] ?? reason.replaceAll("_", " ") : "";
}
