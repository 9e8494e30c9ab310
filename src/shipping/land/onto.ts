// Giving a task another base.
import { conflict, invalid } from "../../base/errors.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { successorsOf, taskOfBranch } from "../../engine/dependencies/links.ts";
import type { Engine } from "../../engine/engine.ts";
import { askingGit, requireTask } from "../../engine/lookup.ts";
import { historyOf } from "../../engine/tasks/work-product.ts";
import { subjectOf } from "../../engine/transition.ts";
import { hasBranch } from "../../git/branches.ts";
import { diffBase } from "../../git/diff-base.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { assertPresent } from "../../git/status.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";

/** Undefined if it has that base. `apply` stores the change, and gives what to warn of. */
export async function planNewBase(engine: Engine, task: TaskRecord, onto: string) {
  const { store } = engine;
  const base = onto.trim();
  if (base === task.workspace.base_branch) return undefined;
  await assertCanBeBase(engine, task, base);
  // Once it has landed, those after it have what they need where they are.
  const followers = task.landed ? [] : successorsOf(store, task.id).filter(({ landed }) => !landed);
  const moves = await Promise.all([task, ...followers].map(async (each) => {
    return { id: each.id, start: await askingGit(conflict, () => presentStart(engine, each)) };
  }));
  return {
    base,
    apply(): string[] {
      for (const { id, start } of moves) {
        const moved = requireTask(store, id);
        const starts = [...new Set([...moved.workspace.starts, ...start ? [start] : []])];
        store.workspaces.update(moved.workspace.id, { base_branch: base, starts });
        store.tasks.update(id, { changes: null });
        store.events.append("task.edited", { keys: ["base_branch"] }, subjectOf(moved));
      }
      const ids = followers.map(({ id }) => id);
      return ids.length > 0 ? [`${base} is now the base of ${tasksNamed(ids)} too`] : [];
    },
  };
}

export async function assertCanBeBase(
  engine: Engine,
  task: TaskRecord,
  base: string,
): Promise<void> {
  const owner = taskOfBranch(engine.store, task.project_id, base);
  if (owner) {
    throw invalid(`"${base}" is the branch of task ${owner.id}, so it cannot be a base`, {
      field: "onto",
      hint: `To land after that task: vincent task edit ${task.id} --after ${owner.id}`,
    });
  }
  const repo = repoOf(engine, task.workspace);
  if (base && await askingGit(conflict, () => hasBranch(repo, base))) return;
  throw invalid(`"${base}" is not a local branch of ${repo.path}`, {
    field: "onto",
    hint: "Create it there.",
  });
}

/** What it has merged of the old base must not come to look like its own work. */
async function presentStart(engine: Engine, task: TaskRecord): Promise<string | undefined> {
  if (!madePath(task.workspace)) return undefined;
  await rebuildIfMissing(engine, task.workspace);
  const worktree = engine.git.at(task.workspace.path);
  await assertPresent(worktree);
  return await diffBase(worktree, historyOf(task));
}
