// Whether a task that is to land by itself ever could.
import { invalid } from "../../base/errors.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { Workflow } from "../../workflow/model.ts";
import { asksForProjectCheck } from "../../workflow/selection.ts";
import { allSteps } from "../../workflow/walk.ts";
import { projectCommands } from "../checks/project.ts";
import type { Resources } from "../services.ts";

export function assertCanLandItself(
  { auto_land, own_check, pull_head, parent_task_id }: Partial<TaskRecord>,
  workflow: Workflow,
): void {
  if (!auto_land) return;
  if (pull_head) {
    throw invalid("the work on a pull request does not land; it is merged there", {
      field: "land",
    });
  }
  if (parent_task_id) {
    throw invalid(`a lane's work lands with task ${parent_task_id}`, { field: "land" });
  }
  if (own_check !== false || hasStepCheck(workflow)) return;
  throw invalid("a task lands by itself only once its check has passed, and this would run none", {
    field: "land",
    hint: "Leave out --no-check or --land.",
  });
}

/** A warning, and no refusal: the project may have a check by the time that the task runs. */
export async function whyNeverLands(resources: Resources, task: TaskRecord, workflow: Workflow) {
  if (!task.auto_land || hasStepCheck(workflow)) return [];
  const check = asksForProjectCheck(workflow)
    // A fault in the project's file blocks the task, which says more.
    ? (await projectCommands(resources, task, "agent").catch(() => undefined))?.check
    : { whyNone: `the workflow "${workflow.name}" runs no check` };
  return check && "whyNone" in check ? [`it will not land by itself: ${check.whyNone}`] : [];
}

function hasStepCheck({ steps }: Workflow): boolean {
  return allSteps(steps).some(({ step }) => "check" in step && step.check);
}
