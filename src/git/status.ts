import { join, relative } from "node:path";
import { messageOf } from "../base/errors.ts";
import { entryAt, isAbsentOrEmpty, textAt } from "../disk/lookup.ts";
import { listPaths, projectMissing, RepositoryError } from "./errors.ts";
import type { Repo } from "./git.ts";
import { withIndexCopy } from "./index-copy.ts";
import { innerCheckouts } from "./inner-checkouts.ts";
import { gitDirOf, rebasedBranch } from "./progress.ts";
import { branchRef, currentBranch } from "./refs.ts";
import { commonDirOf, isWithin } from "./registrations.ts";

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

/** Throws if removing the worktree at `path` could lose work. Changes nothing. */
export async function assertRemovable(repo: Repo, path: string): Promise<void> {
  if (!await repo.exists()) throw projectMissing(repo.path);
  if (await isAbsentOrEmpty(path) || (await entryAt(path))?.isSymlink) return;
  const loss = await describeLoss(repo.git.at(path));
  if (!loss) return;
  throw new RepositoryError(
    "worktree_dirty",
    `The worktree ${path} ${loss}`,
    "Commit the work to a branch (in a submodule or a clone, push it too), or discard it with --force",
  );
}

/** What would go with the worktree for good, if anything. */
export async function describeLoss(worktree: Repo): Promise<string | undefined> {
  if (!await worktree.exists()) return "holds files, but is no longer a git worktree";
  return await uncommitted(worktree) ?? await onlyInSubmodules(worktree) ??
    await onlyOnHead(worktree) ?? await lossInside(worktree);
}

/** Git says nothing of what it ignores, and agents keep worktrees of their own in such places. */
async function lossInside(worktree: Repo): Promise<string | undefined> {
  const doomed = await Deno.realPath(worktree.path);
  for (const path of await innerCheckouts(doomed)) {
    const loss = await innerLoss(worktree.git.at(path), doomed)
      .catch((error) => `git cannot check for unsaved work (${messageOf(error)})`);
    if (loss) return `holds another checkout, ${relative(doomed, path)}, which ${loss}`;
  }
  return undefined;
}

async function innerLoss(inner: Repo, doomed: string): Promise<string | undefined> {
  const dirty = await uncommitted(inner);
  if (dirty) return dirty;
  const gitDir = await gitDirOf(inner);
  const common = await commonDirOf(gitDir);
  const branchesSurvive = common !== gitDir && !isWithin(doomed, common);
  if (branchesSurvive) return await onlyOnHead(inner);
  return await hasUnpushed(inner) ? "has commits or stashes that were never pushed" : undefined;
}

async function uncommitted(checkout: Repo): Promise<string | undefined> {
  const dirty = await withIndexCopy(checkout, (env) => dirtyPaths(checkout, env));
  return dirty.length > 0 ? `has uncommitted changes: ${listPaths(dirty)}` : undefined;
}

async function onlyInSubmodules(worktree: Repo): Promise<string | undefined> {
  const unpushed = await unpushedSubmodules(worktree);
  if (unpushed.length === 0) return undefined;
  return `holds the only copy of commits that were never pushed from ${listPaths(unpushed)}`;
}

async function onlyOnHead(worktree: Repo): Promise<string | undefined> {
  if (await currentBranch(worktree)) return undefined;
  const unheld = await worktree.must(
    ["rev-list", "--max-count=1", "HEAD", "--not", "--branches", "--tags", "--remotes", "--"],
  );
  if (!unheld.text) return undefined;
  return `is on a detached HEAD at ${await shortHead(worktree)}, a commit that no branch holds`;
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

async function hasUnpushed(repo: Repo): Promise<boolean> {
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

async function shortHead(worktree: Repo): Promise<string> {
  return (await worktree.must(["rev-parse", "--short", "HEAD"])).text;
}
