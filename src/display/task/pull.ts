import type { Pull } from "../../contract/github/github.ts";
import type { Output } from "../../contract/operations.ts";
import { GitHubError, type GitHubReason } from "../../github/errors.ts";

export type Checks = Output<"task_github_pull_checks">;

export function pullState({ state, merged, draft }: Pull): string {
  if (merged) return "merged";
  return state === "open" && draft ? "draft" : state;
}

export function pullName({ repo, number }: { repo?: string; number?: number }): string {
  return `${repo}#${number}`;
}

export const UNSEEN_CHECKS = "The token may not read every check, so some may be missing here.";

/** Why the checks are not known, if they are not. Nothing is offered for merging meanwhile. */
export function unreadChecks({ reason }: Checks): { message: string; hint: string } | undefined {
  if (!reason) return undefined;
  const { message, hint } = new GitHubError(reason as GitHubReason);
  return { message: `The checks could not be read: ${message}`, hint };
}

/** After a failed read, keeps those last read of the same head, so that a red one stays in sight. */
export function withLastRead(now: Checks, before: Checks | undefined, pull: Pull): Checks {
  const isKept = now.reason && before?.ref && before.ref === pull.head_sha;
  return isKept ? { ...now, ref: before.ref, runs: before.runs } : now;
}

export const LAST_READ = "Those shown are from an earlier reading.";

/** For whoever is about to merge. */
export function checksSentence({ state, incomplete }: Checks): string {
  if (state === "failure") return "A check on GitHub has failed.";
  if (state === "in_progress") return "A check on GitHub has not finished.";
  if (incomplete) return UNSEEN_CHECKS;
  return state === "success" ? "Its checks on GitHub have passed." : "It has no checks on GitHub.";
}
