// What a task that comes after others is waiting for.
import { isDeepStrictEqual } from "node:util";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { type Wait, type WaitReason, waitsOnPerson } from "../../task/dependencies.ts";
import { holderOf } from "../../task/holds.ts";
import { hasNothingToLand, isDueToLand, landingOnBase } from "../../task/standing.ts";
import { hasStarted, isAtRest, isSettled, needsPerson } from "../../task/states.ts";
import { isUndecided } from "../../task/tries.ts";
import { subjectOf } from "../transition.ts";

/** What has been worked out for each task that has not started, which long chains would repeat. */
type Known = Map<number, Wait[]>;

/** What keeps the task from starting or, once it has started, from landing. */
export function waitsOf(store: Store, task: TaskRecord, known: Known = new Map()): Wait[] {
  if (hasStarted(task)) return unlandedUnder(store, task);
  if (!known.has(task.id)) known.set(task.id, waitsToStart(store, task, known));
  return known.get(task.id)!;
}

/** Stores what each dependent waits for, and holds or releases those in the queue. */
export function updateWaits(store: Store, tasks = store.tasks.dependents()): void {
  const known: Known = new Map();
  for (const task of tasks) {
    const waits_for = waitsOf(store, task, known);
    const isHeld = task.state === "queued" && !hasStarted(task) && waits_for.length > 0;
    const wasHeld = task.queued_reason === "dependency";
    if (isHeld === wasHeld && isDeepStrictEqual(waits_for, task.waits_for)) continue;
    store.transaction(() => {
      const queued_reason = isHeld ? "dependency" : wasHeld ? null : undefined;
      store.tasks.update(task.id, { waits_for, queued_reason });
      store.events.append("task.waits_changed", { waits_for }, subjectOf(task));
    });
  }
}

/**
 * The tasks whose results `task` starts from, each after its own predecessors. One with nothing to
 * land leads on to its own only if it still waits for them. One that is deleted had landed.
 */
export function predecessorsOf(store: Store, task: TaskRecord): TaskRecord[] {
  const found: TaskRecord[] = [];
  const seen = new Set<number>();
  const visit = (id: number) => {
    const earlier = !seen.has(id) && store.tasks.get(id);
    seen.add(id);
    if (!earlier) return;
    const hasResult = isSettled(earlier.state) && hasStarted(earlier);
    if (hasResult && unlandedUnder(store, earlier).length > 0) earlier.predecessors.forEach(visit);
    found.push(earlier);
  };
  task.predecessors.forEach(visit);
  return found;
}

/** Behind a predecessor that waits itself, only what needs a person is named. */
export function waitsToStart(store: Store, task: TaskRecord, known: Known = new Map()): Wait[] {
  const waits = predecessorsOf(store, task).flatMap((earlier) => {
    const reason = whyNotReady(store, earlier);
    if (!reason) return [];
    const isWaiting = earlier.state === "queued" && !hasStarted(earlier);
    const causes = isWaiting ? waitsOf(store, earlier, known).filter(waitsOnPerson) : [];
    return [{ task_id: earlier.id, reason }, ...causes];
  });
  return [...new Map(waits.map((wait) => [wait.task_id, wait])).values()];
}

function whyNotReady(store: Store, task: TaskRecord): WaitReason | undefined {
  if (isUndecided(task)) {
    const tries = task.tries!.ids.flatMap((id) => store.tasks.get(id) ?? []);
    // What a try that has started waits for holds up only its landing.
    const isMoving = (each: TaskRecord) =>
      !isAtRest(each.state) && (hasStarted(each) || !each.waits_for.some(waitsOnPerson));
    return tries.some(isMoving) ? "unfinished" : "unpicked";
  }
  const holder = holderOf(task);
  if (holder) return holder.by === "landing" ? "landing" : "held";
  switch (task.state) {
    case "done":
      return isDueToLand({ ...task, waits_for: unlandedUnder(store, task) })
        ? "landing"
        : undefined;
    case "aborted":
    case "archived":
      return hasGivenItsWork(task) ? undefined : task.state;
    case "queued":
    case "running":
      return "unfinished";
    case "awaiting_children":
      return areLanesStuck(store, task) ? "blocked" : "unfinished";
    default:
      return task.state;
  }
}

/** It has landed, or was archived after finishing with no change. */
export function hasGivenItsWork(task: TaskRecord): boolean {
  const hasFinished = task.current_step >= task.outline.length;
  return hasNothingToLand(task) && (hasFinished || task.changes?.files !== 0);
}

function areLanesStuck(store: Store, { id }: TaskRecord): boolean {
  const states = store.tasks.descendants(id).map(({ state }) => state);
  return states.some(needsPerson) && !states.includes("queued") && !states.includes("running");
}

/** Those whose work it has, and that have not landed since it took that. */
function unlandedUnder(store: Store, { builds_on }: TaskRecord): Wait[] {
  return Object.entries(builds_on).flatMap(([id, landings]): Wait | [] => {
    const earlier = store.tasks.get(Number(id));
    if (!earlier || (landingOnBase(earlier)?.moves.length ?? 0) > landings) return [];
    if (isSettled(earlier.state) && hasNothingToLand(earlier)) return [];
    const isComing = holderOf(earlier)?.by === "landing" || isDueToLand(earlier);
    const reason = isComing ? "landing" : earlier.state === "archived" ? "archived" : "unlanded";
    return { task_id: earlier.id, reason };
  });
}
