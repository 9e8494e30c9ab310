import { conflict, type ErrorExtras } from "../../base/errors.ts";
import type { BranchOutcome } from "../../contract/tasks/tasks.ts";
import { statePhrase } from "../../display/states.ts";
import { refreshIndex } from "../../git/index-copy.ts";
import { assertRemovable } from "../../git/loss.ts";
import { refuseIfHalted } from "../../runs/clock.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { hasStarted, isSettled } from "../../task/states.ts";
import {
  type BranchRemoval,
  dropBranch,
  markRemoved,
  removeFiles,
} from "../../workspaces/remove.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { refreshChecked } from "../checks/result.ts";
import type { Engine } from "../engine.ts";
import { askingGit, requireTask } from "../lookup.ts";
import { tearDownTask } from "../run/setup.ts";
import { act, taskFor, withTreeLock } from "./allowed.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { hasNothingToLand } from "../../task/standing.ts";
import { isUndecided } from "../../task/tries.ts";
import { successorsOf } from "../dependencies/links.ts";
import { lookAtFiles } from "../tasks/looking.ts";

interface Archived {
  task: TaskRecord;
  branch?: BranchOutcome;
  /** The teardowns that failed. */
  warnings: string[];
}

export interface ArchiveOptions {
  force?: boolean;
  /** Also if it has commits, provided that its work is all on its base branch. */
  deleteBranch?: boolean;
}

/** Archives a task after its descendants. Without `force`, one dirty worktree refuses them all. */
export function archive(
  engine: Engine,
  id: number,
  options: ArchiveOptions = {},
): Promise<Archived> {
  const { store, scheduler, environments } = engine;
  const { force = false } = options;
  return withTreeLock(engine, id, () =>
    askingGit(archiveRefusal, async () => {
      const root = taskFor(store, id, "archive");
      const lanes = lanesToArchive(engine, root);
      await vetForSuccessors(engine, root, force);
      const repo = repoOf(engine, root.workspace);
      for (const task of [...lanes, root]) {
        await scheduler.quiet(task.id);
        const { state, path } = requireTask(store, task.id).workspace;
        if (state === "absent") continue;
        await refreshIndex(engine.git.at(path));
        const checked = refreshChecked(engine, task.id);
        if (!force) await assertRemovable(repo, path).finally(() => checked);
        await checked;
      }
      const warnings: string[] = [];
      const remove = async (task: TaskRecord) => {
        const torn = await tearDownIfMade(engine, task.id);
        if (torn?.warning) warnings.push(`task ${task.id}: ${torn.warning}`);
        // It was clean before its teardown, whose own litter must not keep it.
        return await archiveOne(engine, task.id, {
          ...options,
          force: force || torn !== undefined,
        });
      };
      for (const lane of lanes) await remove(lane);
      const archived = await remove(root).finally(() => environments.release({ task_id: id }));
      return { ...archived, warnings };
    }));
}

/** Once it is archived, work that others build on can no longer land, nor be started from. */
async function vetForSuccessors(engine: Engine, task: TaskRecord, force: boolean): Promise<void> {
  const { store } = engine;
  const { id, state } = task;
  const successors = successorsOf(store, id);
  if (successors.length === 0) return;
  await lookAtFiles(engine, id);
  if (force || isUndecided(task) || hasNothingToLand(requireTask(store, id))) return;
  const waiting = successors.filter((each) => each.state !== "aborted")
    .filter((each) => !hasStarted(each) || id in each.builds_on).map((each) => each.id);
  if (waiting.length === 0 || !hasStarted(task)) return;
  throw conflict(`cannot archive task ${id}: ${tasksNamed(waiting)} cannot land without its work`, {
    details: { state, reason: "has_successors" },
    hint: `Land it, or archive ${tasksNamed(waiting)} first. ` +
      "--force archives it anyway, and discards what only its worktree has.",
  });
}

export function tearDownIfMade(engine: Engine, id: number) {
  const job = (signal: AbortSignal) => tearDownTask(engine, requireTask(engine.store, id), signal);
  return engine.scheduler.occupy(id, job).catch(refuseIfHalted);
}

function lanesToArchive({ store }: Engine, task: TaskRecord): TaskRecord[] {
  const descendants = store.tasks.descendants(task.id);
  const busy = descendants.find((lane) => !isSettled(lane.state));
  if (busy) {
    throw conflict(
      `cannot archive task ${task.id}: its lane, task ${busy.id}, is ${statePhrase(busy.state)}`,
      {
        details: { state: task.state, reason: "children_unsettled" },
        hint: `Let it finish, or: vincent task cancel ${busy.id}`,
      },
    );
  }
  return descendants.filter((lane) => lane.state !== "archived")
    .map((lane) => taskFor(store, lane.id, "archive"));
}

async function archiveOne(
  engine: Engine,
  id: number,
  { force = false, deleteBranch }: ArchiveOptions,
) {
  const { store, config } = engine;
  const finished = requireTask(store, id);
  await removeFiles(engine, finished.workspace, { force });
  const task = store.transaction(() => {
    markRemoved(store, finished.workspace);
    // As it was, whatever a look at the files has made of their removal.
    return act(store, finished, "archived", {
      checked: finished.checked,
      changes: finished.changes,
    });
  });
  if (!deleteBranch && !config().delete_empty_branch_on_archive) return { task };
  const remote = config().delete_remote_branch_on_archive;
  const merged = deleteBranch ? { moves: task.landed?.moves } : undefined;
  return { task, branch: await dropTaskBranch(engine, task, { remote, merged }) };
}

/** Deletes the task's branch if it is empty or, with `merged`, merged, and of its own making. */
export async function dropTaskBranch(
  engine: Engine,
  { workspace, pull_head }: Pick<TaskRecord, "workspace" | "pull_head">,
  removal: BranchRemoval,
): Promise<BranchOutcome | undefined> {
  if (pull_head && workspace.base_sha) return { name: workspace.branch, result: "not_ours" };
  return await dropBranch(engine, workspace, removal);
}

export function archiveRefusal(message: string, extras: ErrorExtras, reason: string) {
  return conflict(message, { ...extras, details: { reason } });
}
