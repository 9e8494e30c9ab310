import { VincentError } from "../../../base/errors.ts";
import { RepositoryError } from "../../../git/errors.ts";
import { openRound } from "../../../task/extra-work.ts";
import { laneWorkflow } from "../../../workflow/lanes.ts";
import type { FanOutStep } from "../../../workflow/model.ts";
import { laneSelection } from "../../../workflow/selection.ts";
import { fieldsOf } from "../../run/context.ts";
import { limitsOf, type Site } from "../../run/site.ts";
import { insertTask } from "../../tasks/insert.ts";
import { overridesOf } from "../../tasks/overrides.ts";
import { parentStepKey } from "../../tasks/position.ts";
import type { LaneState } from "./lanes.ts";

/** Creates a lane's task. The caller's transaction makes a round's lanes all or none. */
export function spawnLane({ lane, order }: LaneState, step: FanOutStep, site: Site): void {
  const { task, services, project, workflow } = site;
  const parentName = openRound(task) ? workflow.name : task.workflow;
  try {
    insertTask(services, project, {
      workflow: laneWorkflow(workflow, lane),
      selection: laneSelection(overridesOf(task), lane),
      values: {
        state: "queued",
        title: `${task.title} — ${lane.id}`,
        description: task.description,
        fields: { ...fieldsOf(task), ...lane.fields },
        workflow: lane.resolved_from ?? `${parentName}/${step.id}/${lane.id}`,
        workflow_origin: { scope: "derived", parent_task_id: task.id },
        base_branch: task.workspace.branch,
        github_issue: task.github_issue,
        priority: lane.priority ?? task.priority,
        ...limitsOf(site),
        parent_task_id: task.id,
        parent_step: parentStepKey(task, step.id),
        lane_id: lane.id,
        lane_order: order,
      },
    });
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    const reason = error.details?.reason === "branch_claimed"
      ? "branch_exists"
      : "branch_name_invalid";
    const hint = "Lanes are named by the branch template, which should use {{.ID}}.";
    throw new RepositoryError(reason, `Lane "${lane.id}" cannot start: ${error.message}`, hint);
  }
}
