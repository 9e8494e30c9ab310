import { conflict, invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { LandFailure } from "../../contract/tasks/landing.ts";
import { taskFor, withTreeLock } from "../../engine/actions/allowed.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireTask } from "../../engine/lookup.ts";
import { assertTreeSeen } from "../../engine/tasks/work-product.ts";
import { amend, subjectOf } from "../../engine/transition.ts";
import { closeRuns, INTERRUPTED } from "../../runs/record.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { beginWork, changeWork, endWork, nextRound, openWork } from "../../task/extra-work.ts";
import type { LandingClaim, LandingMove } from "../../task/landing.ts";
import { Refusal } from "./refusal.ts";
import { waitsOf } from "../../engine/dependencies/waits.ts";
import type { Started } from "../../engine/tasks/create.ts";
import { lookAtAll, lookAtFiles } from "../../engine/tasks/looking.ts";
import { projectFileOn } from "../../workspaces/project-file.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { planNewBase } from "./onto.ts";
import { assertPredecessorsComeFirst } from "./order.ts";

/** Puts a task in its base's queue. From here to the outcome, nothing else may act on it. */
export function claim(engine: Engine, id: number, request: Body<"task_land">): Promise<Started> {
  const { store } = engine;
  return withTreeLock(engine, id, async () => {
    const asked = taskFor(store, id, "land");
    const { onto, ...terms } = request;
    assertMessageFits(terms);
    await assertTreeSeen(engine, asked, terms.tree);
    const rebasing = onto === undefined ? undefined : await planNewBase(engine, asked, onto);
    // A fault in the project's file is better heard of now than at the head of the queue.
    const base = rebasing?.base ?? asked.workspace.base_branch;
    if (terms.check !== false) await projectFileOn(repoOf(engine, asked.workspace), base);
    await lookAtAll(engine, waitsOf(store, asked).map(({ task_id }) => task_id));
    if (!rebasing) await assertNotMerged(engine, asked);
    return store.transaction(() => {
      taskFor(store, id, "land");
      const warnings = rebasing?.apply() ?? [];
      const task = requireTask(store, id);
      assertPredecessorsComeFirst(store, task);
      return { task: enqueue(store, task, terms), warnings };
    });
  });
}

/** The base would gain the work a second time, and no longer match its upstream. */
async function assertNotMerged(engine: Engine, { id, github_pull, workspace }: TaskRecord) {
  if (!github_pull?.merged) return;
  await lookAtFiles(engine, id);
  if (!requireTask(engine.store, id).changes?.in_merged_pull) return;
  throw conflict(`cannot land task ${id}: it was merged on GitHub, as #${github_pull.number}`, {
    details: { reason: "pull_merged" },
    hint: `Pull ${workspace.base_branch} to get its work. ` +
      "If that merge has been reverted, unlink the pull request first.",
  });
}

export function enqueue(store: Store, task: TaskRecord, terms: Partial<LandingClaim>): TaskRecord {
  const { strategy = "squash", check = true, archive = false, resolve = false } = terms;
  return store.transaction(() => {
    store.events.append("task.landing_changed", { phase: "waiting" }, subjectOf(task));
    const landing: LandingClaim = {
      ...{ ...terms, strategy, check, archive, resolve },
      kind: "landing",
      round: nextRound(task),
      phase: "waiting",
      ticket: store.events.lastId(),
      requested_at: Date.now(),
    };
    return amend(store, task, { ...beginWork(task, landing), land_failure: null });
  });
}

export function assertMessageFits({ message, strategy }: Body<"task_land">): void {
  if (message?.trim() === "") throw invalid("message must not be blank");
  if (message !== undefined && strategy === "rebase") {
    throw invalid("a rebase keeps the task's own commits, so it takes no message", {
      hint: "Leave the message out, or land with the strategy squash or merge",
    });
  }
}

/** Of a task that has one. */
export function claimOf(task: TaskRecord): LandingClaim {
  return openWork(task, "landing")!;
}

/** Changes the claim of a task that has one. */
export function noteOnClaim(store: Store, id: number, change: Partial<LandingClaim>): TaskRecord {
  return store.transaction(() => {
    const task = requireTask(store, id);
    const { phase } = change;
    if (phase && phase !== claimOf(task).phase) {
      store.events.append("task.landing_changed", { phase }, subjectOf(task));
    }
    return amend(store, task, changeWork(task, { ...claimOf(task), ...change }));
  });
}

export type Outcome = { move: LandingMove } | { failure: LandFailure };

/** Ends the claim and tells how, in one transaction. */
export function release(store: Store, id: number, outcome: Outcome): TaskRecord {
  return store.transaction(() => {
    const task = requireTask(store, id);
    closeRuns(store, store.runs.open(id), INTERRUPTED);
    if ("failure" in outcome && outcome.failure.reason === "base_moved") {
      // It is due again, and is then synced first.
      store.events.append("task.landing_changed", { phase: "waiting" }, subjectOf(task));
      return amend(store, task, endWork(task));
    }
    if ("failure" in outcome) {
      store.events.append("task.land_failed", outcome.failure, subjectOf(task));
      const auto_land = task.auto_land && outcome.failure.reason !== "canceled";
      return amend(store, task, { ...endWork(task), land_failure: outcome.failure, auto_land });
    }
    const { strategy, archive } = claimOf(task);
    const { base_branch } = task.workspace;
    const { move } = outcome;
    store.events.append("task.landed", { sha: move.to, base_branch, strategy }, subjectOf(task));
    const moves = [...task.landed?.moves ?? [], move];
    const landed = { moves, at: Date.now(), base: base_branch, archive };
    const changes = task.changes && { ...task.changes, on_base: true };
    return amend(store, task, { ...endWork(task), landed, changes, auto_land: false });
  });
}

/** For a database out of a backup. The repository has moved on, and is not to be touched unasked. */
export function releaseAll(store: Store): void {
  const { failure } = new Refusal(
    "interrupted",
    "The backup was taken during this landing, which may have finished since.",
    "Land it again if its work is not on the base",
  );
  for (const { id } of store.tasks.landing()) release(store, id, { failure });
  for (const task of store.tasks.toLand()) amend(store, task, { auto_land: false });
  for (const task of store.tasks.toArchive()) forgetArchive(store, task);
}

export function forgetArchive(store: Store, task: TaskRecord): void {
  if (task.landed?.archive) amend(store, task, { landed: { ...task.landed, archive: false } });
}
