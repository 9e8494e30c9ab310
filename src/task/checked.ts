export const CHECKED = ["passed", "failed", "none", "stale"] as const;
export type Checked = typeof CHECKED[number];

/** What is known about a task's files from running checks on them. */
export type CheckResult =
  | { kind: "unchecked"; why: string }
  | {
    kind: "checked";
    /** The files that the checks saw. */
    tree: string;
    /** The task's files are no longer `tree`. */
    stale: boolean;
    /** Whether each check passed, by how a person is told of it. */
    verdicts: Record<string, boolean>;
  };

export function checkedOf(result: CheckResult | null): Checked {
  if (result?.kind !== "checked") return "none";
  if (result.stale) return "stale";
  return Object.values(result.verdicts).every(Boolean) ? "passed" : "failed";
}

/** The checks behind `checked`, or why there were none. */
export function checkDetailOf(result: CheckResult | null): string | null {
  if (result?.kind !== "checked") return result?.why ?? null;
  const checks = Object.keys(result.verdicts);
  const failed = checks.filter((check) => !result.verdicts[check]);
  return (failed.length > 0 ? failed : checks).join("; ");
}

/** A step's own `check`, or the project's. */
export const CHECK_OWNERS = ["step", "project"] as const;

/** A check that a person has replaced in a retry. */
export interface CheckEdit {
  /** The task that was retried, which may be a lane. */
  task_id: number;
  step_id: string;
  of: typeof CHECK_OWNERS[number];
  from: string;
  to: string;
  /** The id of the last run before the edit. */
  after_run: number;
}
