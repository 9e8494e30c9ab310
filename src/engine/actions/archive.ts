import { conflict, type ErrorExtras } from "../../base/errors.ts";
import type { BranchOutcome } from "../../contract/tasks/tasks.ts";
import { deleteEmptyBranch } from "../../git/branches.ts";
import type { Repo } from "../../git/git.ts";
import { assertRemovable } from "../../git/loss.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { isSettled } from "../../task/states.ts";
import { refreshChecked } from "../checks/result.ts";
import type { Engine } from "../engine.ts";
import { askingGit, requireProject, requireTask } from "../lookup.ts";
import { worktreePath } from "../run/worktree.ts";
import { removeContainers } from "../workplace/container.ts";
import { act, taskFor } from "./allowed.ts";
import { retireWorktree } from "./remains.ts";
import { withTreeLock } from "./tree-lock.ts";

interface Archived {
  task: TaskRecord;
  branch?: BranchOutcome;
  /** The teardowns that failed. */
  warnings: string[];
}

/** Archives a task after its descendants. Without `force`, one dirty worktree refuses them all. */
export function archive(engine: Engine, id: number, force: boolean): Promise<Archived> {
  const { store, scheduler, git } = engine;
  return withTreeLock(engine, id, () =>
    askingGit(archiveRefusal, async () => {
      const root = taskFor(store, id, "archive");
      const lanes = lanesToArchive(engine, root);
      const repo = git.at(requireProject(store, root.project_id).path);
      for (const task of [...lanes, root]) {
        await scheduler.quiet(task.id);
        await refreshChecked(engine, task.id);
        if (!force && hasFiles(requireTask(store, task.id))) {
          await assertRemovable(repo, worktreePath(engine, task));
        }
      }
      const warnings: string[] = [];
      const remove = async (task: TaskRecord) => {
        const torn = await tearDownIfMade(engine, task.id);
        if (torn?.warning) warnings.push(`task ${task.id}: ${torn.warning}`);
        // It was clean before its teardown, whose own litter must not keep it.
        return await archiveOne(engine, repo, task.id, force || torn !== undefined);
      };
      for (const lane of lanes) await remove(lane);
      return { ...await remove(root), warnings };
    }));
}

/** Also true of a worktree that was only half made. */
export function hasFiles(task: TaskRecord): boolean {
  return task.worktree_path !== null || task.worktree_claimed;
}

export async function tearDownIfMade(engine: Engine, id: number) {
  const task = requireTask(engine.store, id);
  return task.worktree_path === null ? undefined : await engine.hooks.tearDown(engine, task);
}

function lanesToArchive({ store }: Engine, task: TaskRecord): TaskRecord[] {
  const descendants = store.tasks.descendants(task.id);
  const busy = descendants.find((lane) => !isSettled(lane.state));
  if (busy) {
    throw conflict(`cannot archive task ${task.id}: its lane, task ${busy.id}, is ${busy.state}`, {
      details: { state: task.state, reason: "children_unsettled" },
      hint: `Let it finish, or: vincent task cancel ${busy.id}`,
    });
  }
  return descendants.filter((lane) => lane.state !== "archived")
    .map((lane) => taskFor(store, lane.id, "archive"));
}

function archiveOne(
  engine: Engine,
  repo: Repo,
  id: number,
  force: boolean,
): Promise<Omit<Archived, "warnings">> {
  const { store, config, repoLock } = engine;
  const finished = requireTask(store, id);
  return repoLock.run(finished.project_id, async () => {
    await removeContainers(engine, finished);
    if (hasFiles(finished)) {
      await retireWorktree(engine, repo, worktreePath(engine, finished), force);
    }
    // As it was, whatever a look at the files has made of their removal.
    const { checked } = finished;
    const task = act(store, finished, "archived", {
      worktree_path: null,
      worktree_claimed: false,
      checked,
    });
    if (!task.base_sha || !config().delete_empty_branch_on_archive) return { task };
    if (task.pull_head) return { task, branch: { name: task.branch_name, result: "not_ours" } };
    const remote = config().delete_remote_branch_on_archive;
    const target = { name: task.branch_name, baseSha: task.base_sha, remote };
    return { task, branch: await deleteEmptyBranch(repo, target) };
  });
}

export function archiveRefusal(message: string, extras: ErrorExtras, reason: string) {
  return conflict(message, { ...extras, details: { reason } });
}
