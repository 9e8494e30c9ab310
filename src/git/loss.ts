// What would be lost with a worktree.
import { relative } from "node:path";
import { messageOf } from "../base/errors.ts";
import { entryAt, isAbsentOrEmpty } from "../disk/lookup.ts";
import { listPaths, projectMissing, RepositoryError } from "./errors.ts";
import { incidentalPaths } from "./files-tree.ts";
import type { Repo } from "./git.ts";
import { withIndexCopy } from "./index-copy.ts";
import { innerCheckouts } from "./inner-checkouts.ts";
import { gitDirOf } from "./progress.ts";
import { currentBranch } from "./refs.ts";
import { commonDirOf, isWithin } from "./registrations.ts";
import { dirtyPaths, hasUnpushed, shortHead, unpushedSubmodules } from "./status.ts";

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
  const searches = [uncommitted, onlyInSubmodules, onlyOnHead, lossInside]
    .map((search) => search(worktree));
  await Promise.allSettled(searches);
  for (const search of searches) if (await search) return search;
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
  const dirty = await unsavedPaths(checkout);
  return dirty.length > 0 ? `has uncommitted changes: ${listPaths(dirty)}` : undefined;
}

/** `dirtyPaths`, less what setup or the conversion of line ends would make again. */
export async function unsavedPaths(worktree: Repo): Promise<string[]> {
  const dirty = await withIndexCopy(worktree, (env) => dirtyPaths(worktree, env));
  if (dirty.length === 0) return dirty;
  const incidental = await incidentalPaths(worktree);
  if (incidental.size === 0) return dirty;
  const { entries } = await worktree.must(["ls-files", "--others", "--exclude-standard", "-z"]);
  const untracked = entries.filter((path) => !incidental.has(path.replace(/\/$/, "")));
  return dirty.filter((path) =>
    path.endsWith("/") ? untracked.some((file) => file.startsWith(path)) : !incidental.has(path)
  );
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
