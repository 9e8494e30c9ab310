import { KeyedLock } from "../base/lock.ts";
import { isAbsentOrEmpty } from "../disk/lookup.ts";
import { branchCommit } from "../git/branches.ts";
import { type Checkpoint, goToCheckpoint } from "../git/checkpoints.ts";
import { isUnlocked } from "../git/encrypted.ts";
import { gitError, RepositoryError } from "../git/errors.ts";
import { adoptPullHead } from "../git/remote/pull-head.ts";
import {
  addWorktree,
  assertVacant,
  checkWorktreeTarget,
  rebuildWorktree,
  type Turn,
} from "../git/worktree.ts";
import type { Workspace } from "../store/workspaces.ts";
import { lastCheckpoint } from "./checkpoints.ts";
import { freshBase } from "./fresh-base.ts";
import { removeContainer } from "./place/container.ts";
import { placeAnew } from "./roots.ts";
import { repoOf, type WorkspaceServices } from "./workspace.ts";

interface Making {
  signal: AbortSignal;
  /** Whether to bring the base up to date first, if the settings say so. */
  fetch: boolean;
  /** The pull request whose head the branch is. */
  pull?: { number: number; fork: boolean } | null;
  /** The commit to start from, given the tip of the base. By default, that tip. */
  startOn?(base: string): Promise<string>;
  /** Asked only of one that is half made: whether anything has run in it before. */
  wasUsed?(): boolean;
}

const UNCLAIMED = { state: "absent", base_sha: null, base_refresh: null } as const;

/** Makes a workspace's worktree, unless it is made. What a crash cut short is cleared first. */
export async function makeWorkspace(
  services: WorkspaceServices,
  workspace: Workspace,
  { signal, fetch, pull, startOn, wasUsed }: Making,
): Promise<void> {
  const { store, git, repoLock } = services;
  if (workspace.kind === "task" && workspace.state === "absent") {
    workspace = placeAnew(services, workspace);
  }
  const { id, state, path, branch, base_sha } = workspace;
  if (state === "made") return;
  const repo = repoOf(services, workspace);
  const target = { path, branch, signal };
  const save = (change: Partial<Workspace>) => void store.workspaces.update(id, change);
  const inTurn: Turn = (job) =>
    repoLock.run(workspace.project_id, () => {
      signal.throwIfAborted();
      return job();
    });

  /** Whatever has appeared in place of a vanished worktree may be the person's work, and stays. */
  async function restore() {
    if (await git.at(path).exists()) return;
    await assertVacant(path);
    save({ state: "making" });
    await rebuild();
  }

  async function rebuild() {
    const last = await lastCheckpoint(repo, workspace);
    await rebuildWorktree(repo, { ...target, sha: last?.head ?? base_sha! });
    await bringBack(last);
  }

  /** What was uncommitted, unless the branch has moved since it was saved. */
  async function bringBack(last: Checkpoint | undefined) {
    if (!last || await branchCommit(repo, branch) !== last.head) return;
    await goToCheckpoint(git.at(path), branch, last.head, last);
  }

  /** A claimed branch that has moved before anything ran is somebody else's. */
  async function isOurBranch() {
    return !!pull || wasUsed?.() ||
      (await branchCommit(repo, branch) ?? base_sha) === base_sha;
  }

  /** Unlike a branch of our own, a pull request's may exist already. */
  async function adopt(head: NonNullable<Making["pull"]>) {
    await assertVacant(path);
    if (head.fork && await isUnlocked(repo)) throw keysWithheld(repo.path);
    const sha = await adoptPullHead(repo, { ...target, ...head });
    signal.throwIfAborted();
    save({ state: "making", base_sha: sha });
    await rebuildWorktree(repo, { ...target, sha });
  }

  /** Only the fetch and the checkout wait their turn, so those that start together overlap. */
  async function create() {
    if (state === "making") save(UNCLAIMED);
    const check = () => checkWorktreeTarget(repo, { ...target, base: workspace.base_branch });
    // What is in the way may be on its way out, by a gc or an archive whose turn it is.
    const base = await check().catch(() => inTurn(check));
    const { sha: tip, refresh } = await freshBase(services, workspace, base, { fetch, signal });
    const sha = await startOn?.(tip) ?? tip;
    signal.throwIfAborted();
    // Claimed first, so that after a crash the half-made branch is known to be ours.
    save({ state: "making", base_sha: sha, base_refresh: refresh });
    await addWorktree(repo, { ...target, sha }, inTurn).catch((error) => {
      if (error instanceof RepositoryError && error.reason === "branch_exists") save(UNCLAIMED);
      throw error;
    });
    await bringBack(await lastCheckpoint(repo, workspace));
  }

  await repo.assertGitIsRecent();
  if (state === "lost") await inTurn(restore);
  else if (state === "making" && await isOurBranch()) await inTurn(rebuild);
  else await (pull ? inTurn(() => adopt(pull)) : create());
  save({ state: "made" });
}

function keysWithheld(checkout: string): RepositoryError {
  return gitError(
    "A fork's pull request is not checked out beside the files that git-crypt would decrypt",
    `Run \`git-crypt lock\` in ${checkout} for as long as this task works`,
  );
}

/** By workspace. */
const rebuilding = new KeyedLock<number>();

/** Makes a worktree that has vanished anew, if it has a checkpoint. No setup is run. */
export function rebuildIfMissing(services: WorkspaceServices, { id }: Workspace): Promise<void> {
  return rebuilding.run(id, async () => {
    const workspace = services.store.workspaces.get(id)!;
    if (!workspace.checkpoint_ref || workspace.state === "absent") return;
    if (workspace.state !== "making" && !await isAbsentOrEmpty(workspace.path)) return;
    // One that starts from a checkpoint is made as any other is, when its task first runs.
    if (services.store.runs.ofTask(workspace.task_id!).length === 0) return;
    if (!await lastCheckpoint(repoOf(services, workspace), workspace)) return;
    await removeContainer(services, workspace);
    const state = workspace.state === "made" ? "lost" : workspace.state;
    await makeWorkspace(services, { ...workspace, state }, {
      signal: new AbortController().signal,
      fetch: false,
      wasUsed: () => true,
    });
  });
}
