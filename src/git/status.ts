import { join } from "node:path";
import { isAbsentOrEmpty, textAt } from "../disk/lookup.ts";
import { RepositoryError } from "./errors.ts";
import type { Repo } from "./git.ts";
import { gitDirOf, rebasedBranch } from "./progress.ts";
import { branchRef, currentBranch } from "./refs.ts";

export const SUBMODULE_MODE = "160000";

export async function assertPresent(worktree: Repo): Promise<void> {
  if (await worktree.exists()) return;
  if (!await isAbsentOrEmpty(worktree.path)) {
    throw new RepositoryError(
      "worktree_missing",
      `${worktree.path} holds files, but its .git is gone`,
      "Move the directory away, then retry the task to check its branch out again",
    );
  }
  throw new RepositoryError(
    "worktree_missing",
    `The worktree ${worktree.path} is gone`,
    "Retry the task to check its branch out again",
  );
}

/** Every changed or untracked path. A wholly untracked directory is one entry. */
export async function dirtyPaths(worktree: Repo, env?: Record<string, string>): Promise<string[]> {
  await assertPresent(worktree);
  const { entries } = await worktree.must(
    ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=none"],
    // As a setting rather than a flag, this reaches submodules too.
    { env, config: { "status.showUntrackedFiles": "normal" } },
  );
  return entries.map((entry) => entry.slice("XY ".length));
}

export async function unmergedPaths(worktree: Repo): Promise<string[]> {
  const { entries } = await worktree.must(["ls-files", "--unmerged", "-z"]);
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
}

export async function assertOnBranch(worktree: Repo, branch: string): Promise<void> {
  await assertPresent(worktree);
  // Nearly always it is, and the file says so without a process. With reftables it never does.
  const head = await textAt(join(await gitDirOf(worktree), "HEAD"));
  if (head === `ref: ${branchRef(branch)}\n`) return;
  const current = await currentBranch(worktree) ?? await rebasedBranch(worktree);
  if (current === branch) return;
  const place = current ? `branch "${current}"` : `a detached HEAD at ${await shortHead(worktree)}`;
  throw new RepositoryError(
    "branch_moved",
    `The worktree is on ${place}, not on the task's branch "${branch}"`,
    `In ${worktree.path}, switch back to "${branch}" and merge any work worth keeping, then retry`,
  );
}

/** A submodule's objects belong to this worktree alone; the task's branch merely points at them. */
export async function unpushedSubmodules(checkout: Repo): Promise<string[]> {
  const found: string[] = [];
  for (const path of await submodulePaths(checkout)) {
    const inner = checkout.git.at(join(checkout.path, path));
    if (!await inner.exists()) continue;
    if (await hasUnpushed(inner)) found.push(path);
    found.push(...(await unpushedSubmodules(inner)).map((below) => `${path}/${below}`));
  }
  return found;
}

export async function hasUnpushed(repo: Repo): Promise<boolean> {
  // A pinned commit that no branch leads to is fetched by its id, and only FETCH_HEAD records that.
  const unfetched = ["rev-list", "--all", "--not", "--remotes", "--ignore-missing", "FETCH_HEAD"];
  const commits = new Set((await repo.must([...unfetched, "--"])).lines);
  if (commits.size === 0) return false;
  if ((await repo.must([...unfetched, "--tags", "--"])).text) return true;
  // Only tags hold them. Those came with the clone, unless the commit was made here.
  const made = [
    "--walk-reflogs",
    "--all",
    "-E",
    "--grep-reflog=^(commit|merge|cherry-pick|revert|am)",
  ];
  return (await repo.must(["rev-list", ...made, "--"])).lines.some((commit) => commits.has(commit));
}

export async function submodulePaths(checkout: Repo): Promise<string[]> {
  const { entries } = await checkout.must(["ls-files", "--stage", "-z"]);
  return entries.filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1));
}

export async function shortHead(worktree: Repo): Promise<string> {
  return (await worktree.must(["rev-parse", "--short", "HEAD"])).text;
}
