import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { changeWork, endWork, openRound, openWork } from "../../task/extra-work.ts";
import type { Step, Workflow } from "../../workflow/model.ts";
import { readSnapshot, writeSnapshot } from "../../workflow/snapshot.ts";
import { amend, subjectOf, type TaskChange } from "../transition.ts";

// A task works through its snapshot or, during a follow-up, through that round's own workflow.
// These functions hide which.

/** The one step of a follow-up that is a prompt or a command. */
export const FOLLOW_UP = "follow-up";

/** The position of the current step in the workflow that the task is working through. */
export function cursorOf(task: TaskRecord): number {
  return openRound(task)?.cursor ?? task.current_step;
}

/** The `step_index` of runs at `position`. All of a round's runs share one, past the snapshot's. */
export function runIndex(task: TaskRecord, position = cursorOf(task)): number {
  const round = openRound(task);
  return round ? indexOfRound(task, round.round) : position;
}

export function indexOfRound(task: TaskRecord, round: number): number {
  return task.outline.length + round - 1;
}

/** The change that ends a round. A revision hands back to the round whose gate it came from. */
export function withoutRound(store: Store, task: TaskRecord): TaskChange {
  const round = openRound(task);
  if (!round) return {};
  const { kind, snapshot, fields } = round;
  const step_index = runIndex(task);
  // A bare prompt has no check or retries to lend, and is not to displace those of a workflow.
  const lends = kind === "follow_up" &&
    store.runs.standing(task.id).some((run) =>
      run.step_index === step_index && isAgentStep(run) && run.step_id !== FOLLOW_UP
    );
  return endWork(task, lends ? { snapshot, fields, step_index } : undefined);
}

/** A run of an agent, other than the daemon's own repairs, revisions and resolvers. */
export function isAgentStep({ agent, kind }: RunRecord): boolean {
  return agent !== null && kind === "step";
}

/** Tells one fan-out's lanes from another's, in follow-up rounds too. */
export function parentStepKey(task: TaskRecord, stepId: string): string {
  return `${runIndex(task)}:${stepId}`;
}

export function withCursor(task: TaskRecord, cursor: number): TaskChange {
  const round = openRound(task);
  return {
    ...round ? changeWork(task, { ...round, cursor }) : { current_step: cursor },
    lane_progress: null,
    edited_step: null,
    attended: null,
  };
}

export function moveCursor(store: Store, task: TaskRecord, cursor: number): TaskRecord {
  return store.transaction(() => {
    if (!openRound(task)) {
      store.events.append("task.step_advanced", { current_step: cursor }, subjectOf(task));
    }
    return amend(store, task, withCursor(task, cursor));
  });
}

export function currentWorkflow(store: Store, task: TaskRecord): ReturnType<typeof readSnapshot> {
  return readSnapshot(openRound(task)?.snapshot ?? store.tasks.snapshot(task.id));
}

export function currentStep(store: Store, task: TaskRecord): Step | undefined {
  return currentWorkflow(store, task).workflow?.steps[cursorOf(task)];
}

/** The tasks that the current step has started, if it is a fan-out. */
export function currentLanes(store: Store, task: TaskRecord): TaskRecord[] {
  const step = currentStep(store, task);
  if (step?.type !== "fan_out") return [];
  const key = parentStepKey(task, step.id);
  return store.tasks.children(task.id).filter((child) => child.parent_step === key);
}

/** Replaces the current step for good. */
export function replaceStep(store: Store, task: TaskRecord, workflow: Workflow, step: Step): void {
  const snapshot = writeSnapshot({ ...workflow, steps: workflow.steps.with(cursorOf(task), step) });
  const round = openRound(task);
  if (round) amend(store, task, changeWork(task, { ...round, snapshot }));
  else store.tasks.saveSnapshot(task.id, snapshot);
}

/** The latest run of the current step, or of a member of it, if that is still to succeed. */
export function stoppedIn(store: Store, task: TaskRecord): RunRecord | undefined {
  const isRepairing = openWork(task, "repair") !== undefined;
  const runs = store.runs.standing(task.id).filter((run) =>
    run.step_index === runIndex(task) && (run.kind === "repair") === isRepairing
  );
  return runs.findLast((run) =>
    ["failed", "interrupted", "rejected"].includes(run.state) &&
    runs.findLast(({ step_id }) => step_id === run.step_id) === run
  );
}
