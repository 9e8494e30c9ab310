// Saving a workspace's files, and putting them back.
import { messageOf } from "../base/errors.ts";
import { KeyedLock } from "../base/lock.ts";
import { changesBetween } from "../git/changes.ts";
import { addCheckpoint, findCheckpoint, goToCheckpoint } from "../git/checkpoints.ts";
import { gitError } from "../git/errors.ts";
import { filesAsTree } from "../git/files-tree.ts";
import type { Repo } from "../git/git.ts";
import { treeWith, UNHOOKED } from "../git/landing/commit.ts";
import { findCommit } from "../git/refs.ts";
import type { Workspace } from "../store/workspaces.ts";
import { findSuspects } from "./suspects.ts";
import { repoOf, type WorkspaceServices } from "./workspace.ts";

/** By workspace, which the members of a group share. */
const saving = new KeyedLock<number>();

/** `left` are the suspect files, which the checkpoint has as they were committed, or not at all. */
export function saveCheckpoint(services: WorkspaceServices, { id }: Workspace, files?: string) {
  const { store, git } = services;
  return saving.run(id, () => {
    const workspace = store.workspaces.get(id)!;
    const ref = workspace.checkpoint_ref ?? newCheckpointRef();
    if (!workspace.checkpoint_ref) store.workspaces.update(id, { checkpoint_ref: ref });
    return saveFiles(repoOf(services, workspace), git.at(workspace.path), ref, files);
  });
}

/** Not named by an id, which another installation on the same repository has too. */
export function newCheckpointRef(): string {
  return `refs/vincent/checkpoints/${crypto.randomUUID()}`;
}

/** `worktree` is any of `repo`, and is left as it is. `read` are its files, if just read. */
export async function saveFiles(repo: Repo, worktree: Repo, ref: string, read?: string) {
  const [files, head, last] = await Promise.all([
    read ?? filesAsTree(worktree),
    findCommit(worktree, "HEAD"),
    findCheckpoint(worktree, ref),
  ]);
  if (!head) {
    throw gitError(`${worktree.path} has no commit checked out`, "Check out a branch there");
  }
  // Files that were saved whole have been judged already.
  const left = last?.tree === files && last.head === head
    ? []
    : await suspectChanges(repo, worktree, head, files);
  const tree = await treeWith(worktree, files, left);
  const id = await addCheckpoint(worktree, { ref, last }, { tree, head });
  return { id, head, left: left.map(({ path }) => path) };
}

/** The changes that would take the suspect files out of `files`. */
async function suspectChanges(checkout: Repo, worktree: Repo, head: string, files: string) {
  const range = { start: head, tree: files, history: [], known: [] };
  const suspects = await findSuspects({
    checkout,
    worktree,
    ...range,
    isSettled: () => false,
    onlyHarmful: true,
  });
  if (suspects.length === 0) return [];
  return (await changesBetween(worktree, files, head)).filter(({ path }) =>
    suspects.some((suspect) => `${path}/`.startsWith(`${suspect.path}/`))
  );
}

/** Makes the change that the workspace's `restoring` names, if it does. */
export async function finishRestoring({ store, git, pods }: WorkspaceServices, { id }: Workspace) {
  const workspace = store.workspaces.get(id)!;
  const { restoring, path, branch } = workspace;
  if (restoring) await pods.removeUnsettled(workspace);
  const worktree = git.at(path);
  const to = restoring && await findCheckpoint(worktree, restoring.to);
  if (to) await goToCheckpoint(worktree, branch, restoring.from, to);
  if (restoring) store.workspaces.update(id, { restoring: null });
}

/** After a crash. One that fails is tried again when its task next runs. */
export async function recoverRestoring(services: WorkspaceServices): Promise<void> {
  for (const workspace of services.store.workspaces.restoring()) {
    await finishRestoring(services, workspace).catch((error) => {
      services.log.warn("cannot finish a rewind", {
        path: workspace.path,
        error: messageOf(error),
      });
    });
  }
}

export function lastCheckpoint(repo: Repo, { checkpoint_ref }: Workspace) {
  return checkpoint_ref ? findCheckpoint(repo, checkpoint_ref) : undefined;
}

/** For an owner that has been deleted. A repository that is gone has taken them along. */
export async function dropCheckpoints(
  repo: Repo,
  { checkpoint_ref }: Pick<Workspace, "checkpoint_ref">,
): Promise<void> {
  if (checkpoint_ref && await repo.exists()) {
    await repo.run(["update-ref", "-d", checkpoint_ref], UNHOOKED);
  }
}
