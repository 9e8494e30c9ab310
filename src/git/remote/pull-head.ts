import { messageOf } from "../../base/errors.ts";
import { RepositoryError } from "../errors.ts";
import type { Repo } from "../git.ts";
import { branchRef, findBranch, isAncestor } from "../refs.ts";
import { clearStale, createBranch } from "../worktree.ts";
import { findCheckout, moveRef } from "./fast-forward.ts";
import { ORIGIN, trackingRef } from "./origin.ts";
import { fetchUpstream } from "./refresh.ts";

interface Head {
  number: number;
  fork: boolean;
  /** The local branch, which unless it is a fork's has the same name on origin. */
  branch: string;
  /** Where it is to be checked out. */
  path: string;
  signal?: AbortSignal;
}

/** Brings the local branch up to a pull request's head, losing no commit, and gives that head. */
export async function adoptPullHead(repo: Repo, head: Head): Promise<string> {
  const { branch } = head;
  await clearStale(repo, head);
  const sha = await fetchHead(repo, head);
  await assertNotCheckedOut(repo, branch);
  const local = (await findBranch(repo, branch))?.commit;
  if (!local) await createBranch(repo, { branch, sha });
  else if (!await isAncestor(repo, sha, local)) {
    if (!await isAncestor(repo, local, sha)) throw diverged(head);
    await moveRef(repo, { branch, from: local, to: sha });
  }
  if (!head.fork) {
    await repo.must(["config", `branch.${branch}.remote`, ORIGIN]);
    await repo.must(["config", `branch.${branch}.merge`, branchRef(branch)]);
  }
  return sha;
}

export async function fetchHead(
  repo: Repo,
  { number, fork, branch, signal }: Omit<Head, "path">,
): Promise<string> {
  const source = fork
    ? { ref: `refs/pull/${number}/head`, tracking: `refs/vincent/pull/${number}` }
    : { ref: branchRef(branch), tracking: trackingRef(branch) };
  try {
    return await fetchUpstream(repo, { remote: ORIGIN, ...source }, signal);
  } catch (error) {
    throw new RepositoryError(
      "pull_fetch_failed",
      `Cannot fetch the head of pull request #${number}: ${messageOf(error)}`,
      "Check that the branch still exists and that git can reach origin, then retry",
    );
  }
}

async function assertNotCheckedOut(repo: Repo, branch: string): Promise<void> {
  const checkout = await findCheckout(repo, branch);
  if (!checkout) return;
  throw new RepositoryError(
    "pull_branch_checked_out",
    `The pull request's branch "${branch}" is checked out in ${checkout.path}`,
    await checkout.exists()
      ? "Switch to another branch there, then retry"
      : "That worktree is not there. If it has moved, run `git worktree repair` in it and switch " +
        "branches; if it is gone for good, `git worktree remove` it. Then retry",
  );
}

function diverged({ number, branch }: Head): RepositoryError {
  return new RepositoryError(
    "pull_branch_diverged",
    `The local branch "${branch}" and pull request #${number} each have commits that the other lacks`,
    "Merge, rebase or rename the local branch, then retry",
  );
}
