// The form of a new task, for one that has not started.
import type { Body } from "../../../contract/operations.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { projectWorkflows } from "../../actions/workflow.ts";
import type { Ui } from "../../core/view.ts";
import { differences, type Draft, emptyDraft, shownFields } from "./draft.ts";
import { describeTask } from "./view.ts";

export async function editTask(ui: Ui, task: Task): Promise<void> {
  const { id, project_id } = task;
  const [project, workflows] = await Promise.all([
    ui.client.call("project_get", { id: project_id }),
    projectWorkflows(ui, project_id),
  ]);
  const draft: Draft = {
    ...emptyDraft(),
    edited: task,
    project,
    workflow: workflows.find(({ name }) => name === task.workflow),
    fields: { ...task.fields },
    title: task.title,
    description: task.description,
    agent: task.agent_override ?? undefined,
    model: task.model_override ?? undefined,
    effort: task.effort_override ?? undefined,
    after: task.after,
    land: task.land,
    restricted: task.restricted,
    max_task_cost_usd: task.max_task_cost_usd ?? undefined,
  };
  const before = patchOf(draft);
  const save = async () => {
    const body = differences(before, patchOf(draft));
    if (Object.keys(body).length === 0) return task;
    // The daemon takes a model to belong to the agent that it was chosen for.
    const tuning = "agent" in body && { model: draft.model, effort: draft.effort };
    return await ui.client.call("task_patch", { id, body: { ...tuning, ...body } });
  };
  await describeTask(ui, draft, save);
}

/** What is blank is sent as such, since what is left out stays as it was. */
function patchOf(draft: Draft): Body<"task_patch"> {
  const { title, description, after, land, restricted, base_branch, branch_name, check } = draft;
  const { agent = "", model = "", effort = "", max_task_cost_usd = 0 } = draft;
  return {
    ...{ title, description, after, land, restricted, base_branch, branch_name, check },
    ...{ agent, model, effort, max_task_cost_usd },
    workflow: draft.workflow?.name,
    fields: Object.fromEntries(shownFields(draft)),
  };
}
