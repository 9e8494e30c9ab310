// A worktree has the sparse cone of the checkout that it was made from. Git hides a committed file
// outside the cone at its next checkout or merge, but a task's own work has to stay on disk.
import { join } from "node:path";
import { entryAt } from "../disk/lookup.ts";
import { changesBetween } from "./changes.ts";
import { NO_HOOKS, type Repo, type RunOptions, TIMEOUTS } from "./git.ts";
import { withIndexCopy } from "./index-copy.ts";
import { gitDirOf } from "./progress.ts";
import { branchRef } from "./refs.ts";

/** Also one that has been, which is enough to spare all others a process. */
export async function isSparse(worktree: Repo): Promise<boolean> {
  if (!await worktree.exists()) return false;
  return await entryAt(join(await gitDirOf(worktree), "info", "sparse-checkout")) !== undefined;
}

/**
 * In cone mode git reads no `.gitattributes` outside the cone, and would store a file there without
 * its filter: unencrypted, or outside LFS. Out of that mode, the same patterns select the same files.
 */
export async function heedHiddenAttributes(worktree: Repo, options: RunOptions): Promise<void> {
  if (!await isSparse(worktree)) return;
  const { entries } = await worktree.must(["ls-files", "-t", "-z", "*/.gitattributes"], options);
  if (!entries.some((entry) => entry.startsWith("S "))) return;
  await worktree.must(["sparse-checkout", "reapply", "--no-cone"], options);
}

/** Checks out those of `paths` that the cone hides, and gives them. No file is overwritten. */
export async function reveal(worktree: Repo, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0 || !await isSparse(worktree)) return new Set();
  // Without this, git would report a file that is there as shown, and not store that it is.
  const config = {
    ...NO_HOOKS,
    "core.splitIndex": "false",
    "sparse.expectFilesOutsideOfPatterns": "true",
  };
  const options = { timeoutMs: TIMEOUTS.worktree, config };
  const tags = new Set((await worktree.must(["ls-files", "-t", "-z"], options)).entries);
  const hidden = paths.filter((path) => tags.has(`S ${path}`));
  if (hidden.length === 0) return new Set();
  const fed = { ...options, stdin: hidden.map((path) => `${path}\0`).join("") };
  // The files come first, or a crash between the two would pass for their deletion.
  const unskip = ["update-index", "--no-skip-worktree", "-z", "--stdin"];
  await withIndexCopy(worktree, async (env) => {
    await worktree.must(unskip, { ...fed, env });
    await worktree.run(["checkout-index", "--quiet", "-z", "--stdin"], { ...fed, env });
  });
  await worktree.must(unskip, fed);
  return new Set(hidden);
}

/** Checks out every file that HEAD has changed since it left the branch `base`. */
export async function revealWork(worktree: Repo, base: string): Promise<void> {
  if (!await isSparse(worktree)) return;
  const { code, text: fork } = await worktree.run(["merge-base", "HEAD", branchRef(base)]);
  if (code !== 0) return;
  await reveal(worktree, (await changesBetween(worktree, fork, "HEAD")).map(({ path }) => path));
}
