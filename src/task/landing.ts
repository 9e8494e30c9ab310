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
  "git_error",
  "setup_failed",
  "container_unavailable",
  "canceled",
  "interrupted",
  "internal_error",
] as const;

export type LandStrategy = typeof LAND_STRATEGIES[number];
export type LandPhase = typeof LAND_PHASES[number];
export type LandReason = typeof LAND_FAILURES[number];

/** The step id of a landing's run, and of the agent that tries its conflicts. */
export const LAND_STEP = "__land";
export const RESOLVE_STEP = "__resolve";
