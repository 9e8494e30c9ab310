/** Why an attempt failed. These spend the retry budget, then become the block reason. */
const ATTEMPT_FAILURES = [
  "nonzero_exit",
  "check_failed",
  "protected_changed",
  "agent_error",
  "agent_unavailable",
  "agent_unauthenticated",
  "agent_protocol_error",
  "timeout",
  "input_timeout",
  "input_protocol_error",
  "input_unsupported",
  "restricted_unsupported",
  "mcp_unsupported",
  "template_error",
  "shell_unavailable",
  "transcript_limit",
  "transcript_io_error",
  "merge_conflict",
  "lane_failed",
  "internal_error",
] as const;

const REPOSITORY_REASONS = [
  "project_path_missing",
  "base_branch_missing",
  "branch_exists",
  "branch_name_invalid",
  "worktree_path_occupied",
  "worktree_missing",
  "worktree_dirty",
  "git_error",
  "branch_moved",
  "pull_fetch_failed",
  "pull_branch_diverged",
  "pull_branch_checked_out",
  "dependency_conflict",
] as const;

/** Reasons that block a task without spending a retry. */
const DIRECT_BLOCKS = [
  "condition_error",
  "loop_limit",
  "fan_out_invalid",
  "fan_out_limit",
  "rejected",
  "cost_limit",
  "tree_cost_limit",
  "token_limit",
  "usage_limit",
  "service_unavailable",
  "setup_failed",
  "invalid_snapshot",
  "platform_unsupported",
  "container_unavailable",
  "container_image_unavailable",
  "sandbox_unavailable",
  ...REPOSITORY_REASONS,
] as const;

export const BLOCK_REASONS = [...ATTEMPT_FAILURES, ...DIRECT_BLOCKS] as const;
export const HOLD_REASONS = [
  "usage_limit",
  "retry_backoff",
  "daily_cost_limit",
  "service_unavailable",
  "dependency",
  "open_file_limit",
  "cluster_busy",
  "pod_lost",
] as const;
/** The caps that only a person can lift. */
export const TASK_CAPS = ["cost_limit", "tree_cost_limit", "token_limit"] as const;

export type AttemptFailure = typeof ATTEMPT_FAILURES[number];
export type RepositoryReason = typeof REPOSITORY_REASONS[number];
export type BlockReason = typeof BLOCK_REASONS[number];
export type HoldReason = typeof HOLD_REASONS[number];
export type CapReason = typeof TASK_CAPS[number] | "daily_cost_limit";
/** What stops an agent through no fault of its work. */
export type Limit = CapReason | "usage_limit" | "service_unavailable" | "pod_lost";
export type Interruption = "interrupted" | "canceled" | Limit;

const ALLOWABLE: readonly string[] = [
  "nonzero_exit",
  "check_failed",
  "agent_error",
  "timeout",
  "transcript_limit",
] satisfies AttemptFailure[];

/** `allow_failure` covers the work going wrong, never the means of running it. */
export function isAllowable(reason: string | null): boolean {
  return reason !== null && ALLOWABLE.includes(reason);
}
