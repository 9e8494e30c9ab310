import { isAbsentOrEmpty } from "../../disk/lookup.ts";
import { snapshotAt, snapshotOf } from "../../engine/outgoing/prepare.ts";
import { worktreePath } from "../../engine/run/worktree.ts";
import { branchCommit } from "../../git/branches.ts";
import { diffBase } from "../../git/diff-base.ts";
import { gitError } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import { assertOnBranch } from "../../git/status.ts";
import type { Landing } from "./landing.ts";
import { commitLeftovers, lessExclusions } from "./leftovers.ts";
import { clearScratch, scratchAt } from "./scratch.ts";

/** A task's commits are those up to `tip` that `start` lacks. */
export interface Work {
  start: string;
  tip: string;
}

/** What is to land, once whatever the task left uncommitted is on its branch. */
export async function gatherWork(landing: Landing): Promise<Work> {
  const { services, task } = landing.site;
  const worktree = services.git.at(worktreePath(services, task));
  if (await isAbsentOrEmpty(worktree.path)) return await workOnBranch(landing);
  await assertOnBranch(worktree, task.branch_name);
  const snapshot = await snapshotOf(worktree);
  const tip = await commitLeftovers(landing, snapshot, await startOf(landing, worktree));
  // Asked anew, as that commit may have concluded a merge of the base.
  return { start: await startOf(landing, worktree), tip };
}

/** A done task cannot be retried to get a deleted worktree back, and its branch is all it needs. */
async function workOnBranch(landing: Landing): Promise<Work> {
  const { repo, site: { task: { id, branch_name }, worktree: scratch } } = landing;
  const tip = await branchCommit(repo, branch_name);
  if (!tip) {
    throw gitError(
      `The worktree of task ${id} is gone, and so is its branch "${branch_name}"`,
      "Restore the branch, then land again",
    );
  }
  landing.say(`The task's worktree is gone; landing what ${branch_name} holds.`);
  try {
    await scratchAt(landing, tip);
    const start = await startOf(landing, scratch);
    return { start, tip: await lessExclusions(landing, await snapshotAt(repo, tip), start) };
  } finally {
    await clearScratch(landing);
  }
}

function startOf({ site: { task } }: Landing, checkout: Repo): Promise<string> {
  return diffBase(checkout, { baseSha: task.base_sha!, baseBranch: task.base_branch });
}
