// A task that was asked to land by itself. Nobody looks, so only files that passed a check may land.
import { VincentError } from "../../base/errors.ts";
import { withTreeLock } from "../../engine/actions/allowed.ts";
import { sync } from "../../engine/actions/sync.ts";
import { projectCommands } from "../../engine/checks/project.ts";
import { waitsOf } from "../../engine/dependencies/waits.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireTask } from "../../engine/lookup.ts";
import { lookAtFiles } from "../../engine/tasks/looking.ts";
import { amend, subjectOf } from "../../engine/transition.ts";
import { differ } from "../../git/landing/commit.ts";
import { isAncestor } from "../../git/refs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { LandingMove } from "../../task/landing.ts";
import { isDueToLand } from "../../task/standing.ts";
import { enqueue } from "./claim.ts";
import type { Landing } from "./landing.ts";
import { Refusal } from "./refusal.ts";

/** Queues it, or syncs it first if its landing would have no check to run on a base that has moved. */
export async function landIfDue(engine: Engine, id: number): Promise<void> {
  const { store } = engine;
  await lookAtFiles(engine, id);
  const seen = dueTask(store, id);
  if (seen?.changes?.behind && !await hasLandingCheck(engine, seen)) {
    await sync(engine, id, {}).catch((error) => noteRefusal(store, id, error));
  }
  await withTreeLock(engine, id, () => {
    const task = dueTask(store, id);
    if (task?.checked?.kind === "checked") enqueue(store, task, { checked: task.checked.tree });
  });
}

function dueTask(store: Store, id: number): TaskRecord | undefined {
  const task = requireTask(store, id);
  return isDueToLand({ ...task, waits_for: waitsOf(store, task) }) ? task : undefined;
}

/** A fault in the project's file is the landing's to report. */
function hasLandingCheck(engine: Engine, task: TaskRecord): Promise<boolean> {
  return projectCommands(engine, task, "landing").then(
    ({ check }) => "script" in check,
    () => true,
  );
}

function noteRefusal(store: Store, id: number, error: unknown): void {
  if (!(error instanceof VincentError)) throw error;
  const task = dueTask(store, id);
  if (!task) return;
  const reason = error.details?.reason === "merge_conflict" ? "merge_conflict" : "git_error";
  const hint = error.hint ?? `Then: vincent task sync ${id}`;
  const { failure } = new Refusal(reason, error.message, hint);
  store.transaction(() => {
    store.events.append("task.land_failed", failure, subjectOf(task));
    amend(store, task, { land_failure: failure });
  });
}

/** For a result that the landing has not checked. With `canSync`, a moved base is no failure. */
export async function ifCheckedAlready(
  { repo, task, claim }: Landing,
  move: LandingMove,
  { canSync }: { canSync: boolean },
): Promise<LandingMove> {
  const { checked } = claim();
  if (!checked || !await differ(repo, checked, move.to)) return move;
  const isBehind = canSync && !await isAncestor(repo, move.onto, move.tip);
  throw new Refusal(
    isBehind ? "base_moved" : "diff_changed",
    `Task ${task.id} passed its check, but not on the files that ${task.workspace.base_branch} would now have.`,
    `Check it again: vincent task sync ${task.id}`,
  );
}
