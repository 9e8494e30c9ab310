// The order in which a person goes through the tasks that wait for them.
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { awaitsReview, needsYou } from "../../../display/task/attention.ts";
import { inDependencyOrder } from "../../../task/dependencies.ts";

/** A pause was somebody's choice, so it comes after what nobody may know of yet. */
export function needingYou(tasks: readonly TaskRow[]): TaskRow[] {
  const isPaused = ({ state }: TaskRow) => Number(state === "paused");
  return tasks.filter(needsYou).sort((a, b) => isPaused(a) - isPaused(b));
}

/** Oldest first, and each after those that it builds on. */
export function inLandingOrder<Each extends Pick<TaskRow, "id" | "after" | "waits_for">>(
  tasks: readonly Each[],
): Each[] {
  return inDependencyOrder(tasks.toSorted((a, b) => a.id - b.id));
}

export function toDecide(tasks: readonly TaskRow[]): TaskRow[] {
  return [...needingYou(tasks), ...inLandingOrder(tasks.filter(awaitsReview))];
}

/** Tasks that have been dealt with, and the ids of all that waited at the time, in order. */
export interface Place {
  ids: number[];
  order: number[];
}

/** The first of `waiting` that came after the place, or else the first of all. */
export function nextAfter<Each extends { id: number }>({ ids, order }: Place, waiting: Each[]) {
  const others = new Map(waiting.filter(({ id }) => !ids.includes(id)).map((t) => [t.id, t]));
  const later = order.slice(order.findIndex((id) => ids.includes(id)) + 1);
  return others.get([...later, ...others.keys()].find((id) => others.has(id))!);
}
