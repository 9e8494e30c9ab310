// The worktree in which a task's work is merged or its base is tried. It never holds anybody's work.
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { namesIn } from "../disk/tree.ts";
import { addScratch, resetScratch } from "../git/landing/blend.ts";
import { isSparse } from "../git/sparse.ts";
import { deleteWithRegistrations } from "../git/worktree.ts";
import type { Workspace } from "../store/workspaces.ts";
import { removeContainer } from "./place/container.ts";
import { discardFiles, markRemoved, removeFiles } from "./remove.ts";
import { folderIn, provideRoot, worktreeAreas } from "./roots.ts";
import { repoOf, type WorkspaceServices } from "./workspace.ts";

/** The scratch workspace beside a task's own, which may have no files yet. */
export function scratchBeside(services: WorkspaceServices, own: Workspace): Workspace {
  const { workspaces } = services.store;
  const { project_id, task_id, branch, base_branch } = own;
  const known = workspaces.ofTask(task_id!, "scratch");
  if (known && known.state !== "absent") {
    return workspaces.update(known.id, { branch, base_branch })!;
  }
  const folder = folderIn(services, provideRoot(services, project_id), `landings/${task_id}`);
  if (known) return workspaces.update(known.id, { folder, branch, base_branch })!;
  return workspaces.insert({ kind: "scratch", project_id, task_id, folder, branch, base_branch });
}

/** Leaves it holding `commit` and nothing else. */
export async function checkOutScratch(
  services: WorkspaceServices,
  scratch: Workspace,
  commit: string,
  signal: AbortSignal,
): Promise<void> {
  const { store, git, repoLock } = services;
  const { id, project_id, path } = scratch;
  if (await git.at(path).exists()) return await resetScratch(git.at(path), commit);
  store.workspaces.update(id, { state: "made" });
  // Git gives it the sparse cone of where it is made from, and the task may have widened its own.
  const own = git.asIn(path).at(store.workspaces.ofTask(scratch.task_id!)!.path);
  const source = await isSparse(own) ? own : repoOf(services, scratch);
  await repoLock.run(project_id, () => addScratch(source, path, commit, signal));
}

export async function removeScratch(services: WorkspaceServices, scratch: Workspace) {
  // First, so that its installed dependencies are not searched for checkouts.
  await services.repoLock.run(scratch.project_id, () => services.trash.put(scratch.path));
  await removeFiles(services, { ...scratch, state: "made" }, { force: true });
  markRemoved(services.store, scratch);
}

/** After a crash: ends their containers, and removes all but those of the tasks in `kept`. */
export async function recoverScratches(services: WorkspaceServices, kept: number[]): Promise<void> {
  const { store, log } = services;
  for (const scratch of store.workspaces.scratchesOnDisk()) {
    await removeContainer(services, scratch);
    if (kept.includes(scratch.task_id!)) continue;
    // One that was half made or half removed has no `.git` to lead to its registration.
    await discardFiles(services, scratch, repoOf(services, scratch));
    markRemoved(store, scratch);
  }
  for (const root of worktreeAreas(services, "landings")) {
    try {
      for (const name of await namesIn(root)) {
        if (!kept.includes(Number(name))) await deleteWithRegistrations(join(root, name));
      }
    } catch (error) {
      log.warn("cannot remove what a landing left", { path: root, error: messageOf(error) });
    }
  }
}
