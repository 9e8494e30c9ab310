import { conflict, type ErrorExtras } from "../../base/errors.ts";
import { abortMerge, openMerge } from "../../git/merge.ts";
import { closeRuns } from "../../runs/record.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openRound } from "../../task/extra-work.ts";
import { isSettled } from "../../task/states.ts";
import type { Engine } from "../engine.ts";
import { askingGit } from "../lookup.ts";
import { Journal } from "../run/journal.ts";
import { blockDetail } from "../tasks/advice.ts";
import {
  currentLanes,
  currentStep,
  cursorOf,
  withCursor,
  withoutRound,
} from "../tasks/position.ts";
import { act, taskFor, withTreeLock } from "./allowed.ts";
import { abortTree } from "./flow.ts";

// The actions by which a person decides the current step.

export function approve({ store }: Engine, id: number, decision?: string): TaskRecord {
  return passGate(store, taskFor(store, id, "approve", decision), "approved");
}

export function reject({ store }: Engine, id: number, decision?: string): TaskRecord {
  const task = taskFor(store, id, "reject", decision);
  const gates = openGates(store, id);
  const cause = `Gate "${gates[0]?.step_id}" was rejected.`;
  return store.transaction(() => {
    closeRuns(store, gates, { state: "rejected", failure_reason: "rejected" });
    const block_detail = blockDetail(store, task, "rejected", cause);
    return act(store, task, "blocked", { block_reason: "rejected", block_detail });
  });
}

export function skip(engine: Engine, id: number, decision?: string): Promise<TaskRecord> {
  const { store } = engine;
  return withTreeLock(engine, id, async () => {
    await abandonConflict(engine, taskFor(store, id, "skip", decision));
    const task = taskFor(store, id, "skip", decision);
    if (task.state === "awaiting_gate") return passGate(store, task, "skipped");
    return store.transaction(() => {
      // Nothing would merge what these lanes go on to spend.
      for (const lane of currentLanes(store, task)) {
        if (!isSettled(lane.state)) abortTree(store, lane);
      }
      const round = openRound(task);
      if (!round) return skipStep(store, task);
      // Or the next piece of work would act on what has just been given up.
      store.messages.drop({ task_id: id });
      return act(store, task, round.returnTo, withoutRound(store, task));
    });
  });
}

/** Takes back a lane's unresolved merge, or a later step would commit its conflict markers. */
async function abandonConflict({ git }: Engine, task: TaskRecord): Promise<void> {
  const commit = task.lane_progress?.conflict;
  const worktree = commit && git.at(task.workspace.path);
  if (!worktree || !await worktree.exists()) return;
  const refusal = (message: string, extras: ErrorExtras) =>
    conflict(message, { ...extras, details: { state: task.state } });
  await askingGit(refusal, async () => {
    const open = await openMerge(worktree);
    if (open?.commit === commit && open.unmerged.length > 0) await abortMerge(worktree);
  });
}

function skipStep(store: Store, task: TaskRecord): TaskRecord {
  const { id } = task;
  const step = currentStep(store, task);
  if (!step) {
    throw conflict(`task ${id} is blocked (${task.block_reason}) with no step left to skip`, {
      details: { state: task.state },
      hint: "Fix the cause and retry it, or cancel it.",
    });
  }
  const journal = new Journal(store, id);
  const index = task.current_step;
  // A fan-out is skipped in the round that it had reached.
  const { iteration = 0 } =
    journal.runs.findLast((run) => run.step_index === index && run.step_id === step.id) ?? {};
  journal.add({
    step_index: index,
    step_id: step.id,
    step_name: step.name ?? step.id,
    step_type: step.type,
    iteration,
    attempt: journal.nextAttempt(step.id, { index, iteration }),
    state: "skipped",
  });
  return moveOn(store, task);
}

function passGate(store: Store, task: TaskRecord, state: "approved" | "skipped"): TaskRecord {
  return store.transaction(() => {
    closeRuns(store, openGates(store, task.id), { state });
    return moveOn(store, task);
  });
}

function moveOn(store: Store, task: TaskRecord): TaskRecord {
  return act(store, task, "queued", withCursor(task, cursorOf(task) + 1));
}

function openGates(store: Store, id: number): RunRecord[] {
  return store.runs.open(id).filter((run) => run.step_type === "manual");
}
