import { shellWord } from "../base/text.ts";
import type { RepositoryReason } from "../task/reasons.ts";

/** A repository or worktree that cannot be used as it stands. `reason` is the task's block reason. */
export class RepositoryError extends Error {
  override name = "RepositoryError";

  constructor(readonly reason: RepositoryReason, message: string, readonly hint: string) {
    super(message);
  }
}

export function gitError(message: string, hint = "Fix what git reports, then try again") {
  return new RepositoryError("git_error", message, hint);
}

export function projectMissing(path: string): RepositoryError {
  return new RepositoryError(
    "project_path_missing",
    `There is no git repository at ${path}`,
    `Put it back or, if it has moved, run this in its new place: vincent project edit ${
      shellWord(path)
    } --path .`,
  );
}

export function baseMissing(path: string, base: string): RepositoryError {
  return new RepositoryError(
    "base_branch_missing",
    `The base "${base}" is not a local branch of ${path}`,
    "Create or fetch that branch, then retry",
  );
}

/** The first few of `paths`, for a message. */
export function listPaths(paths: readonly string[]): string {
  const shown = paths.slice(0, 5).join(", ");
  return paths.length > 5 ? `${shown} and ${paths.length - 5} more` : shown;
}
