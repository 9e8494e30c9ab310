import { isAbsentOrEmpty } from "../../disk/lookup.ts";
import { snapshotAt, snapshotOf } from "../../engine/outgoing/prepare.ts";
import { historyOf } from "../../engine/tasks/work-product.ts";
import { branchCommit } from "../../git/branches.ts";
import { changesBetween } from "../../git/changes.ts";
import { gitError } from "../../git/errors.ts";
import { incidentalPaths } from "../../git/files-tree.ts";
import type { Repo } from "../../git/git.ts";
import { refreshIndex } from "../../git/index-copy.ts";
import { findUnlanded, type Unlanded } from "../../git/landing/unlanded.ts";
import { diffOfFiles } from "../../git/shown-diff.ts";
import { assertOnBranch } from "../../git/status.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import type { Landing } from "./landing.ts";
import { commitLeftovers, lessExclusions } from "./leftovers.ts";
import { Refusal } from "./refusal.ts";
import { clearScratch, scratchAt } from "./scratch.ts";

/** What is to land is the change between `from` and `tip`. */
export interface Work extends Unlanded {
  tip: string;
  /** Paths that setup wrote or git converted, and that are no part of that change, whatever a commit swept up. */
  byproducts: ReadonlySet<string>;
}

/** The commits that are to land are those up to `tip` that none of these contain. */
export function outside({ start, kept }: Work): string[] {
  return [start, ...kept.map(({ tip }) => tip)];
}

/** What is to land, once whatever the task left uncommitted is on its branch. */
export async function gatherWork(landing: Landing): Promise<Work> {
  const { services, task } = landing;
  await rebuildIfMissing(services, task.workspace);
  const worktree = services.git.at(task.workspace.path);
  if (await isAbsentOrEmpty(worktree.path)) return await workOnBranch(landing);
  await assertOnBranch(worktree, task.workspace.branch);
  await refreshIndex(worktree);
  const snapshot = await snapshotOf(worktree);
  const unlanded = await asReviewed(landing, worktree, snapshot.files);
  const tip = await commitLeftovers(landing, snapshot, unlanded.from);
  const byproducts = await incidentalPaths(worktree);
  for (const { path } of await changesBetween(worktree, unlanded.from, tip)) {
    byproducts.delete(path);
  }
  return { ...unlanded, tip, byproducts };
}

/** A done task cannot be retried to get a deleted worktree back, and its branch is all it needs. */
async function workOnBranch(landing: Landing): Promise<Work> {
  const { repo, task: { id, workspace: { branch } }, scratch } = landing;
  const tip = await branchCommit(repo, branch);
  if (!tip) {
    throw gitError(
      `The worktree of task ${id} is gone, and so is its branch "${branch}"`,
      "Restore the branch, then land again",
    );
  }
  landing.say(`The task's worktree is gone; landing what ${branch} holds.`);
  try {
    await scratchAt(landing, tip);
    const snapshot = await snapshotAt(repo, tip);
    const unlanded = await asReviewed(landing, scratch, snapshot.files);
    const chosen = await lessExclusions(landing, snapshot, unlanded.from);
    return { ...unlanded, tip: chosen, byproducts: new Set() };
  } finally {
    await clearScratch(landing);
  }
}

/** Refuses if the diff is no longer the one that the landing was asked for. */
async function asReviewed({ task, claim }: Landing, checkout: Repo, files: string) {
  const unlanded = await findUnlanded(checkout, historyOf(task));
  const { tree, checked = files } = claim();
  if (checked !== files) {
    throw new Refusal(
      "diff_changed",
      `The files of task ${task.id} have changed since its check passed.`,
      `Review it, then land it: vincent task diff ${task.id}`,
    );
  }
  if (tree === undefined || tree === (await diffOfFiles(checkout, unlanded, files)).tree) {
    return unlanded;
  }
  throw new Refusal(
    "diff_changed",
    `The diff of task ${task.id} has changed since it was reviewed.`,
    `Look at it again, then land it: vincent task diff ${task.id}`,
  );
}
