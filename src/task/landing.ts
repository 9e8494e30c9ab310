export const LAND_STRATEGIES = ["squash", "merge", "rebase"] as const;

/** In order, though a landing whose base has moved meanwhile goes back to `merging`. */
export const LAND_PHASES = [
  "waiting",
  "merging",
  "resolving",
  "preparing",
  "checking",
  "moving",
] as const;

export const LAND_FAILURES = [
  "merge_conflict",
  "check_failed",
  "suspect_files",
  "hook_refused",
  "diff_changed",
  "checkout_dirty",
  "nothing_to_land",
  "dependency_unlanded",
  "base_moved",
  "git_error",
  "setup_failed",
  "container_unavailable",
  "sandbox_unavailable",
  "canceled",
  "interrupted",
  "internal_error",
] as const;

/** The failures that an agent can fix in the task's files. Its next prompt carries their output. */
export const AGENT_FIXABLE: readonly LandReason[] = [
  "check_failed",
  "setup_failed",
  "hook_refused",
  "suspect_files",
];

export type LandStrategy = typeof LAND_STRATEGIES[number];
export type LandPhase = typeof LAND_PHASES[number];
export type LandReason = typeof LAND_FAILURES[number];

/** A landing that was asked for and has no outcome yet. */
export interface LandingClaim {
  kind: "landing";
  round: number;
  strategy: LandStrategy;
  message?: string;
  check: boolean;
  archive: boolean;
  resolve: boolean;
  /** The tree of the diff that the person saw. */
  tree?: string;
  /** For a landing that nobody reviewed: the tree of the files whose check passed. */
  checked?: string;
  /** Suspect files that are to land all the same, and files that are not to land. */
  include?: string[];
  exclude?: string[];
  phase: LandPhase;
  /** Its place in the queue: lower goes first. */
  ticket: number;
  requested_at: number;
  canceled?: true;
  /** Owed to the scratch worktree from when its setup begins. */
  teardown?: { script: string; timeout?: number };
  /** Stored before the base or a checkout is touched, so that a crash leaves nothing to guess. */
  move?: LandingMove;
}

export interface LandingMove {
  /** The base before and after. */
  from: string;
  to: string;
  /** What the work was put on top of: `from`, or its upstream if that was ahead. */
  onto: string;
  /** The commit of the task's branch that `to` brings in. */
  tip: string;
  /** The newest commit of the base that `tip` had taken in. Missing from older landings. */
  start?: string;
  /** The files and folders that were left with the task. */
  excluded?: string[];
}
