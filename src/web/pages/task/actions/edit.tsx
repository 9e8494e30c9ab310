import type { Body } from "../../../../contract/operations.ts";
import type { Task } from "../../../../contract/tasks/tasks.ts";
import { isAtRest } from "../../../../task/states.ts";
import { api } from "../../../api/session.ts";
import { type Draft, useDraft } from "../../../ui/controls/draft.ts";
import { Check, Select, TextField } from "../../../ui/controls/fields.tsx";
import { showWarnings, toast } from "../../../ui/feedback/toast.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { can } from "../../../ui/task/actions.ts";
import {
  CapField,
  CheckFields,
  checkOf,
  SAME_CHECK,
  SelectionFields,
} from "../../../ui/task/options.tsx";
import { AfterField, LandField } from "../../../ui/task/plan-fields.tsx";
import { useWorkflows } from "../../../ui/task/queries.ts";
import { fieldValues, WorkflowFields, workflowOptions } from "../../../ui/task/workflow-fields.tsx";
import type { ActionProps } from "./dialog.ts";

function jobOf(task: Task) {
  const { title, description, workflow, fields = {}, after, land, restricted } = task;
  return {
    ...{ title, description, workflow, fields, after, land, restricted },
    base_branch: task.base_branch,
    branch_name: task.branch_name,
    cap: String(task.max_task_cost_usd ?? ""),
  };
}

function selectionOf({ agent_override, model_override, effort_override }: Task) {
  return {
    agent: agent_override ?? "",
    model: model_override ?? "",
    effort: effort_override ?? "",
  };
}

/** Only these are sent, so that what somebody else has changed meanwhile stays. */
function changed<Values extends object>(before: Values, now: Values): Partial<Values> {
  const pairs = Object.entries(now).filter(([key, value]) =>
    JSON.stringify(value) !== JSON.stringify(before[key as keyof Values])
  );
  return Object.fromEntries(pairs) as Partial<Values>;
}

/** All of a task that has not started; later, what it comes after and whether it lands itself. */
export function Edit({ task, onClose }: ActionProps) {
  const { id, project_id, tries } = task;
  const isUntouched = can(task, "edit");
  const before = { ...jobOf(task), ...selectionOf(task), ...SAME_CHECK };
  const job = useDraft(`edit.${id}`, before);
  const workflows = useWorkflows(project_id).data;
  const declared = workflows?.find(({ name }) => name === job.values.workflow)?.fields ?? [];
  async function save() {
    const { land, after } = job.values;
    // A draft from before the task started holds fields that are no longer on show.
    const shown = isUntouched
      ? job.values
      : { ...before, land, ...isAtRest(task.state) && { after } };
    const { cap, check_kind, check: _, agent, model, effort, ...rest } = changed(before, shown);
    const body: Body<"task_patch"> = {
      ...rest,
      ...workflows && (rest.workflow || rest.fields) &&
        { fields: fieldValues(declared, job.values.fields, (name) => name in before.fields) },
      // Another agent drops a model that is not named with it.
      ...(agent ?? model ?? effort) !== undefined &&
        { agent: shown.agent, model: shown.model, effort: shown.effort },
      ...cap !== undefined && { max_task_cost_usd: Number(cap) },
      ...check_kind && { check: checkOf(job) ?? "" },
    };
    if (Object.keys(body).length === 0) return;
    showWarnings(await api.call("task_patch", { id, body }));
    const needsSync = body.after?.some((each) => !task.after.includes(each)) && can(task, "sync");
    toast(`Task ${id} changed${needsSync ? ". “Sync” brings their work in" : ""}`);
  }
  return (
    <FormDialog
      title={`Edit: task ${id}`}
      submit="Save"
      draft={job}
      onSubmit={save}
      onClose={onClose}
    >
      {isUntouched
        ? (
          <>
            <TextField required autofocus label="Title" {...job.text("title")} />
            <TextField label="Description (optional)" rows={4} {...job.text("description")} />
            <Select
              label="Workflow"
              options={workflowOptions(workflows ?? [])}
              {...job.text("workflow")}
            />
            <WorkflowFields
              fields={declared}
              values={job.values.fields}
              onChange={(entered) => job.set({ fields: { ...job.values.fields, ...entered } })}
            />
            <SelectionFields draft={job} />
            <CheckFields canStay draft={job} />
          </>
        )
        : <p>It has started, so what it was asked stays as it is.</p>}
      <LandField {...job.flag("land")} />
      {(isUntouched || isAtRest(task.state)) && (
        <AfterField
          projectId={project_id}
          own={tries?.ids ?? [id]}
          value={job.values.after}
          onChange={(after) => job.set({ after })}
        />
      )}
      {isUntouched && <PlaceFields job={job} />}
    </FormDialog>
  );
}

type Job = Draft<ReturnType<typeof jobOf>>;

function PlaceFields({ job }: { job: Job }) {
  return (
    <details class="more-options">
      <summary>Branch and limits</summary>
      <div class="field-row">
        <TextField required mono label="Base branch" {...job.text("base_branch")} />
        <TextField required mono label="Branch name" {...job.text("branch_name")} />
        <CapField {...job.text("cap")} />
        <Check label="Restricted" {...job.flag("restricted")} />
      </div>
    </details>
  );
}
