import type { Suspect } from "../../workspaces/suspects.ts";

/** Enough to act on. A failure travels with each listing of its task. */
const MAX_LISTED = 200;

/** Why a task's work may not leave its worktree as it is. Nothing has been committed. */
export class WorkRefused extends Error {
  override name = "WorkRefused";

  constructor(
    readonly reason: "suspect_files" | "unmatched_path" | "hook_refused",
    message: string,
    readonly hint: string,
    readonly paths: string[] = [],
  ) {
    super(message);
  }
}

export function suspectFiles(headline: string, suspects: Suspect[], hint: string): WorkRefused {
  const listed = suspects.slice(0, MAX_LISTED);
  const lines = listed.map(({ path, why }) => `  ${path} ${why}`);
  if (suspects.length > MAX_LISTED) lines.push(`  and ${suspects.length - MAX_LISTED} more`);
  const paths = listed.map(({ path }) => path);
  return new WorkRefused("suspect_files", [headline, ...lines].join("\n"), hint, paths);
}
