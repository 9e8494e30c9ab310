import { invalid } from "../../base/errors.ts";
import type { Store } from "../../store/store.ts";
import type { Resources } from "../services.ts";

/** Refuses a task that a step of `creatorId` asks for, once its chain is too long or too large. */
export function assertChainHasRoom({ store, config }: Resources, creatorId: number): void {
  const { max_depth, max_tasks } = config().mcp;
  const chain = chainOf(store, creatorId);
  const hint = "Do the work in this step, or ask the user to create the task.";
  if (chain.length >= max_depth) {
    const where = `task ${creatorId} is at level ${chain.length} of a chain of created tasks`;
    throw invalid(`${where}, and mcp.max_depth is ${max_depth}`, { hint });
  }
  const first = chain.at(-1)!;
  const size = 1 + store.tasks.createdUnder(first);
  if (size >= max_tasks) {
    const held = `the chain that began with task ${first} holds ${size} tasks`;
    throw invalid(`${held}, and mcp.max_tasks is ${max_tasks}`, { hint });
  }
}

/**
 * The ids from a task up to the one that no step created. A lane stands for its root, or a workflow
 * that fans out could create itself without end.
 */
function chainOf(store: Store, id: number): number[] {
  const task = store.tasks.get(id);
  if (!task) return [id];
  if (task.parent_task_id !== null) return chainOf(store, task.parent_task_id);
  return task.created_by_task_id === null ? [id] : [id, ...chainOf(store, task.created_by_task_id)];
}
