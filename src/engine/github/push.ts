// Sends a task's work to origin, uncommitted files included.
import { conflict, invalid } from "../../base/errors.ts";
import type { Body, Output } from "../../contract/operations.ts";
import { isAbsentOrEmpty } from "../../disk/lookup.ts";
import { statePhrase } from "../../display/states.ts";
import { branchCommit } from "../../git/branches.ts";
import { diffBase } from "../../git/diff-base.ts";
import type { Repo } from "../../git/git.ts";
import { findUnlanded, newestTip } from "../../git/landing/unlanded.ts";
import { findCommit } from "../../git/refs.ts";
import { ORIGIN, pushBranch, trackingRef } from "../../git/remote/origin.ts";
import { diffOfFiles } from "../../git/shown-diff.ts";
import { assertOnBranch } from "../../git/status.ts";
import { isFromFork } from "../../github/items.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import { refuseIfHalted } from "../../runs/clock.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { holderOf } from "../../task/holds.ts";
import { holdsSlot } from "../../task/states.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import { held, withTreeLock } from "../actions/allowed.ts";
import type { Engine } from "../engine.ts";
import type { Resources } from "../services.ts";
import { askingGit, requireTask } from "../lookup.ts";
import { readChoices, rememberChoices, withEarlierChoices } from "../outgoing/choices.ts";
import { WorkRefused } from "../outgoing/errors.ts";
import { commitWork, judgeWork, snapshotAt, snapshotOf } from "../outgoing/prepare.ts";
import { historyOf, staleTree } from "../tasks/work-product.ts";
import { writeToPull } from "./writes.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { differ } from "../../git/landing/commit.ts";

type Request = Body<"task_github_pull_push">;
type Pushed = Output<"task_github_pull_push">;

export async function pushToPull(engine: Engine, task: TaskRecord, request: Request) {
  const pull = await writeToPull(engine, task, (remote, number) => remote.pull(number));
  if (pull.state === "closed") {
    throw conflict(
      `#${pull.number} is ${pull.merged ? "merged" : "closed"}, so nothing can be pushed to it`,
      {
        details: { reason: "pull_closed" },
        hint: pull.merged
          ? `Unlink it, and open another: vincent github pr unlink --task ${task.id}`
          : `Reopen it first: vincent github pr reopen --task ${task.id}`,
      },
    );
  }
  if (isFromFork(pull) || pull.head_branch !== task.workspace.branch) {
    const head = isFromFork(pull) ? `a fork, ${pull.head_repo}` : `the branch ${pull.head_branch}`;
    throw conflict(`#${pull.number} comes from ${head}, not from the task's branch`, {
      details: { reason: "pull_elsewhere" },
      hint: `Push ${task.workspace.branch} there yourself, or unlink it and open another.`,
    });
  }
  await assertHasBranch(engine, task);
  return await pushWork(engine, task.id, request, pull.head_sha);
}

export async function assertHasBranch(engine: Engine, task: TaskRecord): Promise<void> {
  // Before the task has started, a branch by its name is somebody else's.
  const find = () => branchCommit(checkoutOf(engine, task), task.workspace.branch);
  if (task.workspace.base_sha && await refusing(find)) return;
  throw conflict(`task ${task.id} has no branch to push`, {
    details: { reason: "branch_name_invalid" },
    hint: "A task gets its branch when it first runs.",
  });
}

/** `pullHead` is what the pull request has already, if there is one. */
export async function pushWork(
  engine: Engine,
  id: number,
  request: Request,
  pullHead?: string,
): Promise<Pushed> {
  const commit = await withTreeLock(engine, id, () => {
    const task = requireTask(engine.store, id);
    const prepare = (signal?: AbortSignal) =>
      refusing(() => commitToPush(engine, task, { request, pullHead, signal }));
    // This keeps the task from being admitted while its files are committed.
    return isInUse(task) ? prepare() : engine.scheduler.occupy(id, prepare).catch(refuseIfHalted);
  });
  const task = requireTask(engine.store, id);
  const branch = task.workspace.branch;
  const failure = await pushBranch(checkoutOf(engine, task), branch, commit);
  if (!failure) return { pushed: true, branch, remote: ORIGIN };
  const { reason, message, hint } = failure;
  throw conflict(`cannot push ${branch}: ${message}`, { details: { reason }, hint });
}

interface Push {
  request: Request;
  pullHead?: string;
  /** Missing while something else works in the worktree, where nothing may then be committed. */
  signal?: AbortSignal;
}

async function commitToPush(engine: Engine, task: TaskRecord, { request, pullHead, signal }: Push) {
  const checkout = checkoutOf(engine, task);
  if (signal) await rebuildIfMissing(engine, task.workspace);
  const own = await worktreeOf(engine, task);
  const snapshot = own
    ? await snapshotOf(own)
    : await snapshotAt(checkout, (await branchCommit(checkout, task.workspace.branch))!);
  if (own && request.tree !== undefined) {
    const shown = await diffOfFiles(own, await findUnlanded(own, historyOf(task)), snapshot.files);
    if (shown.tree !== request.tree) throw staleTree(task);
  }
  const given = readChoices(request, madePath(task.workspace) ?? checkout.path);
  const all = own ? await withEarlierChoices(own, given) : given;
  const start = own ? await diffBase(own, historyOf(task)) : task.workspace.base_sha!;
  await assertOnlyOwnWork(checkout, task, start);
  const sent = pullHead && await findCommit(checkout, pullHead) ||
    await findCommit(checkout, trackingRef(task.workspace.branch));
  const work = await judgeWork(engine, task, snapshot, {
    start,
    choices: { given, all },
    hint: "Fix that, or try again with --include PATH or --exclude PATH for each",
    history: { sent },
  });
  const isChanged = work.needsCommit || work.rewrite;
  if (isChanged && !(own && signal)) throw cannotCommit(task, own !== undefined);
  const commit = signal ? await commitWork(engine, task, work, signal) : work.head;
  if (own) await rememberChoices(own, all);
  return commit;
}

/** A pull request shows all that its base lacks, and so would hold what the task only builds on. */
async function assertOnlyOwnWork(repo: Repo, task: TaskRecord, start: string): Promise<void> {
  const { id, builds_on, workspace: { base_branch } } = task;
  const earlier = Object.keys(builds_on).map(Number);
  const base = earlier.length > 0 && await newestTip(repo, base_branch);
  const fork = base && await repo.ask(["merge-base", start, base]);
  if (!fork || !await differ(repo, fork, start)) return;
  throw conflict(`the branch of task ${id} holds the work of ${tasksNamed(earlier)} too`, {
    details: { reason: "dependency_unlanded" },
    hint: `Once that is merged into ${base_branch}: vincent task sync ${id}`,
  });
}

/** Undefined once it is archived or deleted, when its branch is all that the task has. */
export async function worktreeOf({ git }: Resources, task: TaskRecord): Promise<Repo | undefined> {
  if (!madePath(task.workspace) || await isAbsentOrEmpty(task.workspace.path)) {
    return undefined;
  }
  const worktree = git.at(task.workspace.path);
  await assertOnBranch(worktree, task.workspace.branch);
  return worktree;
}

function isInUse(task: TaskRecord): boolean {
  return holdsSlot(task.state) || holderOf(task) !== undefined;
}

function cannotCommit(task: TaskRecord, hasWorktree: boolean) {
  if (!hasWorktree) {
    return conflict(`task ${task.id} has no worktree in which to keep what is excluded`, {
      details: { reason: "worktree_missing" },
    });
  }
  const refusal = `cannot commit the work of task ${task.id}`;
  const hold = holderOf(task);
  return hold
    ? held(refusal, task, hold)
    : conflict(`${refusal}: it is ${statePhrase(task.state)}`, {
      details: { state: task.state, reason: "task_busy" },
      hint: `Let it finish first: vincent task wait ${task.id}`,
    });
}

export function checkoutOf({ store, git }: Resources, task: TaskRecord): Repo {
  return repoOf({ store, git }, task.workspace);
}

/** Gives whatever stands in the way of `work` as a refusal with a reason. */
export async function refusing<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await askingGit(
      (message, extras, reason) => conflict(message, { ...extras, details: { reason } }),
      work,
    );
  } catch (cause) {
    if (cause instanceof ContainerError) {
      throw conflict(cause.message, { details: { reason: "container_unavailable" }, cause });
    }
    if (!(cause instanceof WorkRefused)) throw cause;
    const { reason, message, hint, paths } = cause;
    if (reason === "unmatched_path") throw invalid(message, { hint, cause });
    throw conflict(message, { details: { reason, paths: JSON.stringify(paths) }, hint, cause });
  }
}
