import { useMemo, useState } from "preact/hooks";
import type { Project } from "../../../contract/projects.ts";
import { api } from "../../api/session.ts";
import { useLiveTasks } from "../../shell/live-tasks.tsx";
import { href, navigate } from "../../shell/router.ts";
import { filled, useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { Form } from "../../ui/controls/form.tsx";
import { Failure, Loaded, Notice } from "../../ui/feedback/states.tsx";
import { showWarnings } from "../../ui/feedback/toast.tsx";
import { Page, Panel } from "../../ui/layout/page.tsx";
import { Attachable, upload } from "../../ui/messages/attachments.tsx";
import {
  CheckFields,
  checkOf,
  NO_RESTRAINTS,
  NO_SELECTION,
  PROJECT_CHECK,
  RestraintFields,
  restraintsOf,
  SelectionFields,
  selectionOf,
} from "../../ui/task/options.tsx";
import {
  AfterField,
  countOfTries,
  LandField,
  ONE_TRY,
  TriesFields,
  triesOf,
} from "../../ui/task/plan-fields.tsx";
import { useProjects, useWorkflows } from "../../ui/task/queries.ts";
import {
  fieldValues,
  whyUnusable,
  WorkflowFields,
  workflowOptions,
} from "../../ui/task/workflow-fields.tsx";
import { AddProject } from "../settings/add-project.tsx";
import { LAST_PROJECT, useAddress } from "./address.ts";
import { Plan } from "./plan.tsx";
import { type Source, SourcePicker, usePrefilledFields } from "./source.tsx";
import { WorkflowNotice } from "./workflow-notice.tsx";

export function NewTaskPage() {
  return (
    <Page title="New task" width="narrow">
      <Loaded query={useProjects()}>
        {(projects) => projects.length > 0 ? <TaskForm projects={projects} /> : <FirstProject />}
      </Loaded>
    </Page>
  );
}

function FirstProject() {
  return (
    <Panel title="First, add a repository">
      <AddProject />
    </Panel>
  );
}

const BLANK = {
  title: "",
  description: "",
  fields: {},
  source: null as Source | null,
  land: false,
  base_branch: "",
  branch_name: "",
  priority: "",
  image: "",
  runtime: "",
  ...NO_SELECTION,
  ...PROJECT_CHECK,
  ...NO_RESTRAINTS,
  ...ONE_TRY,
};

function TaskForm({ projects }: { projects: Project[] }) {
  const draft = useDraft("new-task", BLANK);
  const address = useAddress(projects, draft.isRestored);
  const { project, after } = address;
  const workflows = useWorkflows(project.id);
  // One that was chosen, here or as the default, is never replaced, though the project may lack it.
  const wanted = address.workflow || project.default_workflow || "adhoc";
  const workflow = workflows.data?.find(({ name, hidden }) => name === wanted && !hidden);
  const canRun = !!workflow && !whyUnusable(workflow);
  // That of the project which was on show before.
  const [former, setFormer] = useState<string>();

  const { title, description, agents, land, priority, image, runtime } = draft.values;
  const { base_branch, branch_name, fields: entered } = draft.values;
  const source = draft.values.source?.projectId === project.id ? draft.values.source : undefined;
  const count = countOfTries(draft);
  const predecessor = useLiveTasks().data?.find(({ id }) => id === after[0]);
  const fields = { ...usePrefilledFields(project.id, source, workflow?.name), ...entered };

  const resolvable = {
    project_id: project.id,
    workflow: workflow?.name ?? "",
    title,
    fields: fieldValues(workflow?.fields ?? [], fields),
    ...agents.length > 0 ? { agent: agents[0] } : selectionOf(draft),
    ...filled({ base_branch, branch_name }),
  };
  const body = {
    ...resolvable,
    // A blank keeps the source from filling the field in again.
    ...source && { fields: fieldValues(workflow?.fields ?? [], fields, () => true) },
    description,
    check: checkOf(draft),
    ...filled({ image, runtime }),
    ...priority && { priority: Number(priority) },
    ...source && { [`github_${source.kind}`]: source.number },
    ...restraintsOf(draft),
    ...after.length > 0 && { after },
    ...land && { land },
    ...triesOf(draft),
  };
  // Sending the same form again, after an answer was lost, must not start a second task.
  const sending = useMemo<{ key: string; files?: string[] }>(
    () => ({ key: crypto.randomUUID() }),
    [JSON.stringify(body), draft.files],
  );
  async function create() {
    sending.files ??= await upload(draft);
    const task = await api.call("task_create", {
      body: { ...body, files: sending.files },
      headers: { "idempotency-key": sending.key },
    });
    localStorage.setItem(LAST_PROJECT, String(project.id));
    address.forget();
    showWarnings(task);
    navigate(href(`/tasks/${task.id}${task.tries ? "/compare" : ""}`));
  }

  return (
    <Form
      submit={count > 1 ? `Start ${count} tries` : "Start the task"}
      disabled={!canRun}
      draft={draft}
      onSubmit={create}
      onDiscard={address.reset}
    >
      <div class="panel panel-body stack">
        <div class="field-row">
          <Select
            label="Project"
            options={projects.map(({ id, name }) => [String(id), name])}
            value={String(project.id)}
            onChange={(id) => {
              setFormer(workflow?.name);
              address.set({ project: id, after: "" });
            }}
          />
          <Select
            label="Workflow"
            options={workflowOptions(workflows.data ?? [])}
            name="workflow"
            value={wanted}
            onChange={(workflow) => address.set({ workflow })}
          />
        </div>
        {workflows.data && <WorkflowNotice project={project} name={wanted} workflow={workflow} />}
        {!address.workflow && workflow && former && former !== workflow.name && (
          <div role="status">
            <Notice
              tone="attention"
              title={`The workflow is now “${workflow.name}”, the default of ${project.name}. It was “${former}”.`}
            />
          </div>
        )}
        {workflow?.description && <p class="hint workflow-hint">{workflow.description}</p>}
        {!workflows.data && !!workflows.error && (
          <Failure error={workflows.error} retry={workflows.reload} />
        )}
        <SourcePicker
          projectId={project.id}
          workflow={workflow?.name}
          source={source}
          onChange={(source, prefill) =>
            draft.set({
              source: source ?? null,
              ...prefill && { title: prefill.title, description: prefill.description },
            })}
        />
        <TextField
          required
          autofocus
          label="Title"
          placeholder="What should be done?"
          {...draft.text("title")}
        />
        <Attachable to={draft}>
          <TextField label="Description (optional)" rows={5} {...draft.text("description")} />
        </Attachable>
        <WorkflowFields
          fields={workflow?.fields ?? []}
          values={fields}
          onChange={(changed) => draft.set({ fields: { ...entered, ...changed } })}
        />
        {agents.length === 0 && <SelectionFields draft={draft} />}
        <CheckFields draft={draft} />
        <LandField {...draft.flag("land")} />
        <AfterField
          key={project.id}
          projectId={project.id}
          value={after}
          onChange={(after) => address.set({ after: after.join() })}
        />
        <TriesFields draft={draft} />
        <details class="more-options">
          <summary>Branch, priority, image and limits</summary>
          <div class="stack">
            <div class="field-row">
              <TextField
                mono
                label="Base branch"
                placeholder={predecessor?.base_branch ?? project.default_branch}
                {...draft.text("base_branch")}
              />
              <TextField
                mono
                label="Branch name"
                placeholder="From the title"
                {...draft.text("branch_name")}
              />
              <TextField
                type="number"
                label="Priority"
                placeholder="0"
                {...draft.text("priority")}
              />
            </div>
            <div class="field-row">
              <TextField
                mono
                label="Image"
                placeholder="As in the settings"
                {...draft.text("image")}
              />
              <TextField
                mono
                label="Runtime"
                placeholder="docker, podman or kubernetes"
                {...draft.text("runtime")}
              />
            </div>
            <RestraintFields draft={draft} />
          </div>
        </details>
      </div>
      {canRun && (
        <Plan request={resolvable} agents={agents} onPullBranch={source?.kind === "pull"} />
      )}
    </Form>
  );
}
