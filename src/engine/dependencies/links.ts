// Which tasks another may come after, and which come after it.
import { invalid } from "../../base/errors.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { isUndecided } from "../../task/tries.ts";
import { hasGivenItsWork } from "./waits.ts";

interface Asked {
  project_id: number;
  after?: number[];
  base_branch?: string;
  /** Of a task that exists already. */
  id?: number;
}

/** The predecessors and the base that a request stands for. No base means the project's. */
export function readLinks(store: Store, { project_id, after = [], base_branch, id }: Asked) {
  const owner = base_branch ? taskOfBranch(store, project_id, base_branch) : undefined;
  const earlier = [...after, ...owner ? [owner.id] : []]
    .map((each) => usablePredecessor(store, project_id, each));
  const base = (owner ? undefined : base_branch) || earlier[0]?.workspace.base_branch;
  const stray = earlier.find(({ workspace }) => workspace.base_branch !== base);
  if (stray) {
    throw invalid(`task ${stray.id} lands on ${stray.workspace.base_branch}, and not on ${base}`, {
      field: base_branch ? "base_branch" : "after",
      hint: "A task has the same base as every task that it comes after.",
    });
  }
  const predecessors = [...new Set(earlier.map((each) => each.id))];
  if (id !== undefined) assertNoCircle(store, id, predecessors);
  return { predecessors, base_branch: base };
}

/** The task whose work a branch holds. Nobody lands a pull request's, so that is a branch as any. */
export function taskOfBranch(store: Store, projectId: number, branch: string) {
  const owner = store.tasks.branchOwner(projectId, branch);
  return owner?.pull_head ? undefined : owner;
}

function usablePredecessor(store: Store, projectId: number, id: number): TaskRecord {
  const named = store.tasks.get(id);
  const refuse = (why: string, hint?: string) =>
    invalid(`no task can come after task ${id}: ${why}`, { field: "after", hint });
  if (!named) throw refuse("there is no such task", "List tasks with: vincent task ls");
  const task = store.tasks.get(named.tries?.picked ?? id) ?? named;
  if (task.project_id !== projectId) throw refuse("it belongs to another project");
  if (task.parent_task_id !== null) {
    throw refuse("it is a lane", `Name task ${store.tasks.rootOf(task)}, which merges it.`);
  }
  if (task.pull_head) {
    const hint = `To build on that: --base-branch ${task.workspace.branch}`;
    throw refuse(`its work belongs to pull request ${task.pull_head.number}`, hint);
  }
  if (task.state === "archived" && !isUndecided(task) && !hasGivenItsWork(task)) {
    throw refuse("it was archived without landing");
  }
  return task;
}

function assertNoCircle(store: Store, id: number, predecessors: number[]): void {
  const seen = new Set<number>();
  const pathFrom = (at: number): number[] | undefined => {
    const task = !seen.has(at) && store.tasks.get(at);
    seen.add(at);
    if (!task) return undefined;
    // Any of a group may be picked, and would then stand for the rest.
    const group = isUndecided(task) ? task.tries!.ids : [at];
    if (group.includes(id)) return [at];
    const earlier = group.flatMap((each) => store.tasks.get(each)?.predecessors ?? []);
    const rest = earlier.values().map(pathFrom).find(Boolean);
    return rest && [at, ...rest];
  };
  const circle = predecessors.values().map(pathFrom).find(Boolean);
  if (circle) {
    throw invalid(`that would make a cycle: ${[id, ...circle].join(" after ")}`, {
      field: "after",
    });
  }
}

/** Every unarchived task that comes after this one, however indirectly. */
export function successorsOf(store: Store, id: number): TaskRecord[] {
  const dependents = store.tasks.dependents();
  const reached = new Set([id]);
  for (const at of reached) {
    for (const task of dependents) if (task.predecessors.includes(at)) reached.add(task.id);
  }
  return dependents.filter((task) => reached.has(task.id));
}
