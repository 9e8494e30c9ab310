import { invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { LandFailure } from "../../contract/tasks/landing.ts";
import { taskFor } from "../../engine/actions/allowed.ts";
import { withTreeLock } from "../../engine/actions/tree-lock.ts";
import { projectFileOf } from "../../engine/checks/project.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireTask } from "../../engine/lookup.ts";
import { assertTreeSeen } from "../../engine/tasks/work-product.ts";
import { amend, closeRuns, subjectOf } from "../../engine/transition.ts";
import type { Store } from "../../store/store.ts";
import type { LandingClaim, LandingMove, TaskRecord } from "../../store/task-record.ts";
import { Refusal } from "./refusal.ts";

/** Puts a task in its base's queue. From here to the outcome, nothing else may act on it. */
export function claim(engine: Engine, id: number, request: Body<"task_land">): Promise<TaskRecord> {
  const { store } = engine;
  return withTreeLock(engine, id, async () => {
    const asked = taskFor(store, id, "land");
    const { strategy = "squash", message, check = true, archive = false, resolve = false } =
      request;
    if (message?.trim() === "") throw invalid("message must not be blank");
    if (message !== undefined && strategy === "rebase") {
      throw invalid("a rebase keeps the task's own commits, so it takes no message", {
        hint: "Leave the message out, or land with the strategy squash or merge",
      });
    }
    // A fault in the project's file is better heard of now than at the head of the queue.
    if (check) await projectFileOf(engine, asked);
    await assertTreeSeen(engine, asked, request.tree);
    const task = taskFor(store, id, "land");
    return store.transaction(() => {
      store.events.append(
        "task.landing_changed",
        { phase: "waiting" },
        subjectOf(task),
      );
      const landing: LandingClaim = {
        ...{ strategy, message, check, archive, resolve },
        ...{ tree: request.tree, include: request.include, exclude: request.exclude },
        phase: "waiting",
        ticket: store.events.lastId(),
        requested_at: Date.now(),
      };
      // A round of its own keeps its runs apart from those of any step or follow-up.
      const follow_up_rounds = task.follow_up_rounds + 1;
      return amend(store, task, { landing, land_failure: null, follow_up_rounds });
    });
  });
}

/** Changes the claim of a task that has one. */
export function noteOnClaim(store: Store, id: number, change: Partial<LandingClaim>): TaskRecord {
  return store.transaction(() => {
    const task = requireTask(store, id);
    const { phase } = change;
    if (phase && phase !== task.landing!.phase) {
      store.events.append("task.landing_changed", { phase }, subjectOf(task));
    }
    return amend(store, task, { landing: { ...task.landing!, ...change } });
  });
}

export type Outcome = { move: LandingMove } | { failure: LandFailure };

/** Ends the claim and tells how, in one transaction. */
export function release(store: Store, id: number, outcome: Outcome): TaskRecord {
  return store.transaction(() => {
    const task = requireTask(store, id);
    closeLandingRuns(store, id);
    if ("failure" in outcome) {
      store.events.append("task.land_failed", outcome.failure, subjectOf(task));
      return amend(store, task, { landing: null, land_failure: outcome.failure });
    }
    const { strategy, archive } = task.landing!;
    const { base_branch } = task;
    const { move } = outcome;
    store.events.append("task.landed", { sha: move.to, base_branch, strategy }, subjectOf(task));
    const landed = { moves: [...task.landed?.moves ?? [], move], at: Date.now(), archive };
    return amend(store, task, { landing: null, landed });
  });
}

/** A done task has no open run but its landing's. */
export function closeLandingRuns(store: Store, id: number): void {
  closeRuns(store, store.runs.open(id), { state: "interrupted", failure_reason: "interrupted" });
}

/** For a database out of a backup. The repository has moved on, and is not to be touched unasked. */
export function releaseAll(store: Store): void {
  const { failure } = new Refusal(
    "interrupted",
    "The backup was taken during this landing, which may have finished since.",
    "Land it again if its work is not on the base",
  );
  for (const { id } of store.tasks.landing()) release(store, id, { failure });
  for (const task of store.tasks.toArchive()) forgetArchive(store, task);
}

export function forgetArchive(store: Store, task: TaskRecord): void {
  if (task.landed?.archive) amend(store, task, { landed: { ...task.landed, archive: false } });
}
