// Whether merging a pull request would merge the task's work as it now stands.
import { conflict } from "../../base/errors.ts";
import { plural } from "../../base/text.ts";
import type { Pull } from "../../contract/github/github.ts";
import { branchCommit } from "../../git/branches.ts";
import { changesBetween } from "../../git/changes.ts";
import { diffBase } from "../../git/diff-base.ts";
import { listPaths } from "../../git/errors.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import type { Repo } from "../../git/git.ts";
import { differ } from "../../git/landing/commit.ts";
import { commitsBeyond, commitsLackedBy, formerTips } from "../../git/objects.ts";
import { findCommit } from "../../git/refs.ts";
import { fetchHead } from "../../git/remote/pull-head.ts";
import { isFromFork } from "../../github/items.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openRound } from "../../task/extra-work.ts";
import type { Engine } from "../engine.ts";
import { requireTask } from "../lookup.ts";
import { lessExcluded, withEarlierChoices } from "../outgoing/choices.ts";
import { baseTips } from "../outgoing/prepare.ts";
import type { Services } from "../services.ts";
import { checkoutOf, refusing, worktreeOf } from "./push.ts";

export async function assertNothingUnpushed(engine: Engine, id: number, pull: Pull): Promise<void> {
  const gap = await refusing(() => gapBetween(engine, requireTask(engine.store, id), pull));
  const task = requireTask(engine.store, id);
  const refuse = (why: string, first: string) =>
    conflict(`#${pull.number} cannot be merged: task ${id} ${why}`, {
      details: { reason: "unpushed_work" },
      hint: `${first}: vincent github pr push --task ${id}`,
    });
  // Its changes are yet to come. A gate, though, may be there to wait for the merge.
  const round = openRound(task)?.kind.replace("_", "-");
  if (round && task.state !== "awaiting_gate") {
    throw refuse(`has a ${round} that has not finished`, "Let it finish, then push its work");
  }
  if (gap) throw refuse(gap, "Bring the pull request up to date first");
}

/** How the task's work differs from the pull request's, as the end of a sentence. */
export async function gapBetween(engine: Services, task: TaskRecord, pull: Pull) {
  const repo = checkoutOf(engine, task);
  const tip = task.workspace.base_sha && await branchCommit(repo, task.workspace.branch);
  if (!tip) return undefined;
  const worktree = await worktreeOf(engine, task);
  const files = worktree ? await filesToPush(worktree, task) : tip;
  const theirs = await headOf(engine, task, pull);
  if (!await differ(repo, theirs, files)) return undefined;

  const uncommitted = (await changesBetween(repo, tip, files)).map(({ path }) => path);
  if (uncommitted.length > 0) return `has uncommitted changes in ${listPaths(uncommitted)}`;
  const others = [task.workspace.base_sha!, ...await baseTips(repo, task)];
  const lacked = await commitsLackedBy(repo, theirs, tip, others);
  if (lacked.length > 0) {
    return `has ${plural(lacked.length, "commit")} that the pull request lacks`;
  }
  // What other people have added to the pull request was never the branch's.
  const once = await formerTips(repo, task.workspace.branch);
  const dropped = (await commitsBeyond(repo, [theirs], [tip, ...others.slice(1)]))
    .some((commit) => once.has(commit));
  return dropped ? "has dropped commits that it still has" : undefined;
}

async function filesToPush(worktree: Repo, task: TaskRecord): Promise<string> {
  const start = await diffBase(worktree, {
    baseSha: task.workspace.base_sha!,
    baseBranch: task.workspace.base_branch,
  });
  const choices = await withEarlierChoices(worktree, new Map());
  return (await lessExcluded(worktree, start, await filesAsTree(worktree), choices)).tree;
}

/** Fetched if somebody else has pushed it. */
async function headOf(engine: Services, task: TaskRecord, pull: Pull): Promise<string> {
  const repo = checkoutOf(engine, task);
  const head = { number: pull.number, fork: isFromFork(pull), branch: pull.head_branch ?? "" };
  return await findCommit(repo, pull.head_sha!) ??
    await engine.repoLock.run(task.project_id, () => fetchHead(repo, head));
}
