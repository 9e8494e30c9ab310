import { basename, dirname, join } from "node:path";
import { messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { paths } from "../config/dirs.ts";
import type { BranchOutcome } from "../contract/tasks/tasks.ts";
import { removeTree } from "../disk/tree.ts";
import { deleteSpentBranch } from "../git/branches.ts";
import type { Repo } from "../git/git.ts";
import type { Arrival } from "../git/landing/unlanded.ts";
import { removeWorktree } from "../git/worktree.ts";
import type { Store } from "../store/store.ts";
import type { Workspace } from "../store/workspaces.ts";
import { removeContainer } from "./place/container.ts";
import { areaOf } from "./roots.ts";
import { repairHooks } from "./shared-hooks.ts";
import { chatFolder, chatIdOf, repoOf, type WorkspaceServices } from "./workspace.ts";

/** Removes a workspace's container and worktree. Without `force`, never loses work. */
export function removeFiles(
  services: WorkspaceServices,
  workspace: Workspace,
  { force, repo = repoOf(services, workspace) }: { force: boolean; repo?: Repo },
): Promise<void> {
  const { kind, project_id, state, path } = workspace;
  const root = areaOf(services, path);
  return services.repoLock.run(project_id, async () => {
    await removeContainer(services, workspace);
    // After a crash, or a shell of the user's, no run's end has done this.
    await repairHooks(services, project_id);
    const remove = (path: string) => services.trash.put(path);
    if (state !== "absent") await removeWorktree(repo, { path, root, force, remove });
    // The last task out of a chat's directory takes that along: only an empty one can be removed so.
    const nest = dirname(path);
    if (kind === "task" && chatIdOf(basename(nest))) await Deno.remove(nest).catch(() => {});
  });
}

/** Follows `removeFiles`, in the transaction that ends the workspace's owner. */
export function markRemoved(store: Store, { id }: Workspace): void {
  store.workspaces.update(id, { state: "absent", port: null });
}

/** For an owner that goes regardless, perhaps with its project. A failure leaves the files to gc. */
export async function discardFiles(services: WorkspaceServices, workspace: Workspace, repo: Repo) {
  await removeFiles(services, workspace, { force: true, repo }).catch((error) => {
    services.log.warn("cannot remove a worktree", {
      path: workspace.path,
      error: messageOf(error),
    });
  });
}

export interface BranchRemoval {
  /** Also if its work is all on its base branch, where these landings may have put it. */
  merged?: { moves?: readonly Arrival[] };
  remote?: boolean;
  repo?: Repo;
}

/** Deletes the branch if it holds no commit. Undefined if there is none of the workspace's making. */
export function dropBranch(
  services: WorkspaceServices,
  workspace: Workspace,
  { merged, remote = false, repo = repoOf(services, workspace) }: BranchRemoval = {},
): Promise<BranchOutcome | undefined> {
  const { project_id, branch: name, base_sha: baseSha, base_branch: baseBranch, starts } =
    workspace;
  return services.repoLock.run(project_id, () => {
    // The name may have gone to a later task, whose new branch is as empty as this one was.
    if (!baseSha || services.store.tasks.branchOwner(project_id, name)) return undefined;
    const history = merged && { baseSha, baseBranch, starts, ...merged };
    return deleteSpentBranch(repo, { name, baseSha, remote, merged: history });
  });
}

/** For an owner that is deleted regardless, so a failure is only logged. */
export async function removeFolder(log: Logger, parent: string, name: string): Promise<void> {
  const path = join(parent, name);
  await removeTree(path)
    .catch((error) => log.warn("cannot remove a folder", { path, error: messageOf(error) }));
}

export function removeChatTranscripts({ dirs, log }: WorkspaceServices, chatId: number) {
  return removeFolder(log, paths(dirs).transcripts, chatFolder(chatId));
}
