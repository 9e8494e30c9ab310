// What a retry of a blocked task can replace.
import type { EditableStep } from "../../contract/tasks/tasks.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openRound } from "../../task/extra-work.ts";
import type { Step, WorkStep } from "../../workflow/model.ts";
import { requireTask } from "../lookup.ts";
import { currentStep } from "./position.ts";

/** The current step, or those of its members that may run again. Those that failed come first. */
export function editableSteps(store: Store, task: TaskRecord): EditableStep[] {
  const top = openRound(task) ? undefined : currentStep(store, task);
  if (!top) return [];
  const runs = store.runs.standing(task.id)
    .filter((run) => run.step_index === task.current_step && run.kind === "step");
  const latest = ({ id }: Step) => runs.findLast((run) => run.step_id === id);
  const members = (top.type === "loop" || top.type === "parallel" ? top.steps : [top])
    .filter((step) => step.type === "agent" || step.type === "command")
    .filter((step) => top.type !== "parallel" || latest(step)?.state !== "succeeded");
  // A loop stops at one member, whichever others have been allowed to fail.
  const lastFailed = runs.findLast(({ state }) => state === "failed")?.step_id;
  const hasFailed = (step: WorkStep) =>
    top.type === "loop" ? step.id === lastFailed : latest(step)?.state === "failed" &&
      (step === top || !step.allow_failure);
  return members.map((step) => ({
    id: step.id,
    type: step.type,
    text: step.type === "agent" ? step.prompt : step.run,
    ...checkOf(store, task, step, runs),
    failure_reason: hasFailed(step) ? latest(step)!.failure_reason : null,
  })).sort((a, b) => Number(!a.failure_reason) - Number(!b.failure_reason));
}

/** Of a step that has its own and the project's, the one that judged it last. */
function checkOf(store: Store, task: TaskRecord, step: WorkStep, runs: RunRecord[]) {
  const judged = runs.findLast((run) => run.step_id === step.id && run.checked_by);
  if (judged?.checked_by !== "project") {
    return step.check ? { check: step.check, check_of: "step" as const } : undefined;
  }
  const { own_check } = requireTask(store, store.tasks.rootOf(task));
  return { check: own_check || judged.rendered_check!, check_of: "project" as const };
}
