import type { LandReason } from "../../task/landing.ts";

/** What a person can do about a failed landing. Each client has a button, key or command for each. */
export type LandFix = "sync" | "resolve" | "follow_up" | "choose" | "review" | "archive" | "again";

/** The likeliest comes first. */
export const LAND_FIXES: Record<LandReason, readonly LandFix[]> = {
  merge_conflict: ["sync", "resolve"],
  check_failed: ["sync", "follow_up", "again"],
  setup_failed: ["sync", "follow_up", "again"],
  suspect_files: ["choose", "follow_up"],
  hook_refused: ["follow_up", "review", "again"],
  diff_changed: ["review"],
  nothing_to_land: ["archive"],
  checkout_dirty: ["again"],
  dependency_unlanded: ["again"],
  base_moved: ["again"],
  git_error: ["again"],
  container_unavailable: ["again"],
  sandbox_unavailable: ["again"],
  canceled: ["again"],
  interrupted: ["again"],
  internal_error: ["again"],
};

/** What a follow-up from a failed landing starts with. The daemon adds the failure's output. */
export const FIX_THE_LANDING = "Fix what kept this task from landing.";
