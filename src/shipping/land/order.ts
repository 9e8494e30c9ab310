// A task lands only on a base that has the work which it builds on.
import { conflict } from "../../base/errors.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { waitsOf } from "../../engine/dependencies/waits.ts";
import { requireTask } from "../../engine/lookup.ts";
import type { Repo } from "../../git/git.ts";
import { fateOf } from "../../git/landing/unlanded.ts";
import { findCommit, isAncestor } from "../../git/refs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { Wait } from "../../task/dependencies.ts";
import { holderOf } from "../../task/holds.ts";
import type { Landing } from "./landing.ts";
import { Refusal } from "./refusal.ts";

/** Those that have not landed must be ahead of it in the queue. */
export function assertPredecessorsComeFirst(store: Store, task: TaskRecord): void {
  const waits = waitsOf(store, task)
    .filter(({ task_id }) => holderOf(requireTask(store, task_id))?.by !== "landing");
  if (waits.length === 0) return;
  const { message, failure: { reason, hint } } = unlanded(task, waits);
  throw conflict(message, { details: { state: task.state, reason }, hint });
}

/** Asked of git too, as a landing can be reverted, and a base reset. */
export async function assertHasPredecessors({ services, task, repo }: Landing, base: string) {
  const { store } = services;
  const waits = waitsOf(store, task);
  if (waits.length > 0) throw unlanded(task, waits);
  const { base_branch } = task.workspace;
  for (const id of new Set([...Object.keys(task.builds_on).map(Number), ...task.predecessors])) {
    const earlier = store.tasks.get(id);
    const stoodIn = id in task.builds_on;
    const move = stoodIn ? earlier?.landed?.moves.at(-1) : await startedFrom(repo, task, earlier);
    if (!stoodIn && !move) continue;
    const isElsewhere = earlier && earlier.workspace.base_branch !== base_branch;
    const isThere = move
      ? await findCommit(repo, move.to) && await fateOf(repo, move, base) === "kept"
      : !isElsewhere;
    if (isThere) continue;
    const reason = earlier!.state === "archived" ? "archived" : "unlanded";
    throw unlanded(task, [{ task_id: id, reason }], isElsewhere ? ` --onto ${base_branch}` : "");
  }
}

/** The last landing of `earlier` that the base had when the task started. */
async function startedFrom(repo: Repo, { workspace }: TaskRecord, earlier?: TaskRecord) {
  for (const move of earlier?.landed?.moves.toReversed() ?? []) {
    if (!workspace.base_sha || !await findCommit(repo, move.to)) continue;
    if (await isAncestor(repo, move.to, workspace.base_sha)) return move;
  }
}

function unlanded({ id, workspace }: TaskRecord, waits: Wait[], flags = ""): Refusal {
  const ids = waits.map(({ task_id }) => task_id);
  const canLand = waits.every(({ reason }) => reason !== "archived");
  return new Refusal(
    "dependency_unlanded",
    `Task ${id} builds on ${tasksNamed(ids)}, whose work is not on ${workspace.base_branch}.`,
    canLand
      ? `Land them together: vincent task land ${[...ids, id].join(" ")}${flags}`
      : `That task is archived. To land without it: vincent task edit ${id} --no-after`,
  );
}
