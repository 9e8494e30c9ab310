import { useMemo, useState } from "preact/hooks";
import type { Project } from "../../../contract/projects.ts";
import { api } from "../../api/session.ts";
import { useLiveTasks } from "../../shell/live-tasks.tsx";
import { href, navigate, useSearchParam } from "../../shell/router.ts";
import { filled, useDraft, useKeptText } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { Form } from "../../ui/controls/form.tsx";
import { Failure, Loaded } from "../../ui/feedback/states.tsx";
import { showWarnings } from "../../ui/feedback/toast.tsx";
import { Page, Panel } from "../../ui/layout/page.tsx";
import { Attachable, useAttachments } from "../../ui/messages/attachments.tsx";
import {
  CheckFields,
  checkOf,
  NO_RESTRAINTS,
  NO_SELECTION,
  PROJECT_CHECK,
  RestraintFields,
  restraintsOf,
  SelectionFields,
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
import { fieldValues, WorkflowFields, workflowOptions } from "../../ui/task/workflow-fields.tsx";
import { Plan } from "./plan.tsx";
import { type Source, SourcePicker, usePrefilledFields } from "./source.tsx";

const LAST_PROJECT = "vincent.project";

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
  const [path, setPath] = useState("");
  return (
    <Panel title="First, add a repository">
      <Form
        submit="Add the project"
        onSubmit={() => api.call("project_create", { body: { path } })}
      >
        <TextField
          required
          autofocus
          mono
          label="Path"
          hint="The absolute path of its checkout, on the machine where vincent runs"
          value={path}
          onChange={setPath}
        />
      </Form>
    </Panel>
  );
}

/** Those that the address names, as in `?after=3,4`. */
function useAskedPredecessors(): number[] {
  return useSearchParam("after")[0].match(/\d+/g)?.map(Number) ?? [];
}

function TaskForm({ projects }: { projects: Project[] }) {
  const [askedProject, setProject] = useSearchParam("project");
  const [askedWorkflow, setWorkflow] = useSearchParam("workflow");
  const wanted = askedProject || localStorage.getItem(LAST_PROJECT);
  const project = projects.find(({ id }) => String(id) === wanted) ?? projects[0]!;
  const workflows = useWorkflows(project.id);
  const named = (name: string | null) => workflows.data?.find((each) => each.name === name);
  const workflow = named(askedWorkflow) ?? named(project.default_workflow) ?? named("adhoc");

  const [title, description] = [useKeptText("title"), useKeptText("description")];
  const place = useDraft({ base_branch: "", branch_name: "", priority: "" });
  const container = useDraft({ image: "", runtime: "" });
  const check = useDraft(PROJECT_CHECK);
  const attachments = useAttachments();
  const [selection, restraints] = [useDraft(NO_SELECTION), useDraft(NO_RESTRAINTS)];
  const [entered, setEntered] = useState<Record<string, string>>({});
  const plan = useDraft({ after: useAskedPredecessors(), land: false });
  const tries = useDraft(ONE_TRY);
  const { agents } = tries.values;
  const count = countOfTries(tries);
  const { after, land } = plan.values;
  const predecessor = useLiveTasks().data?.find(({ id }) => id === after[0]);
  const [source, setSource] = useState<Source>();
  const fields = { ...usePrefilledFields(project.id, source, workflow?.name), ...entered };

  const { priority, ...branches } = place.values;
  const resolvable = {
    project_id: project.id,
    workflow: workflow?.name ?? "",
    title: title.value,
    fields: fieldValues(workflow?.fields ?? [], fields),
    ...filled({ ...agents.length > 0 ? { agent: agents[0] } : selection.values, ...branches }),
  };
  const body = {
    ...resolvable,
    description: description.value,
    check: checkOf(check),
    ...filled(container.values),
    ...priority && { priority: Number(priority) },
    ...source && { [`github_${source.kind}`]: source.number },
    ...restraintsOf(restraints),
    ...after.length > 0 && { after },
    ...land && { land },
    ...triesOf(tries),
  };
  // Sending the same form again, after an answer was lost, must not start a second task.
  const sending = useMemo<{ key: string; files?: string[] }>(
    () => ({ key: crypto.randomUUID() }),
    [JSON.stringify(body), attachments.files],
  );
  async function create() {
    sending.files ??= await attachments.upload();
    const task = await api.call("task_create", {
      body: { ...body, files: sending.files },
      headers: { "idempotency-key": sending.key },
    });
    localStorage.setItem(LAST_PROJECT, String(project.id));
    title.forget();
    description.forget();
    showWarnings(task);
    navigate(href(`/tasks/${task.id}${task.tries ? "/compare" : ""}`));
  }

  return (
    <Form
      submit={count > 1 ? `Start ${count} tries` : "Start the task"}
      disabled={!workflow}
      onSubmit={create}
    >
      <div class="panel panel-body stack">
        <div class="field-row">
          <Select
            label="Project"
            options={projects.map(({ id, name }) => [String(id), name])}
            value={String(project.id)}
            onChange={(id) => {
              setProject(id);
              setSource(undefined);
              plan.set({ after: [] });
            }}
          />
          <Select
            label="Workflow"
            options={workflowOptions(workflows.data ?? [])}
            value={workflow?.name ?? ""}
            onChange={setWorkflow}
          />
        </div>
        {workflow?.description && <p class="hint workflow-hint">{workflow.description}</p>}
        {!workflows.data && !!workflows.error && (
          <Failure error={workflows.error} retry={workflows.reload} />
        )}
        <SourcePicker
          projectId={project.id}
          workflow={workflow?.name}
          source={source}
          onChange={(source, prefill) => {
            setSource(source);
            if (!prefill) return;
            title.onChange(prefill.title);
            description.onChange(prefill.description);
          }}
        />
        <TextField
          required
          autofocus
          label="Title"
          placeholder="What should be done?"
          {...title}
        />
        <Attachable to={attachments}>
          <TextField label="Description (optional)" rows={5} {...description} />
        </Attachable>
        <WorkflowFields
          fields={workflow?.fields ?? []}
          values={fields}
          onChange={(changed) => setEntered({ ...entered, ...changed })}
        />
        {agents.length === 0 && <SelectionFields draft={selection} />}
        <CheckFields draft={check} />
        <LandField {...plan.flag("land")} />
        <AfterField
          key={project.id}
          projectId={project.id}
          value={after}
          onChange={(after) => plan.set({ after })}
        />
        <TriesFields draft={tries} />
        <details class="more-options">
          <summary>Branch, priority, image and limits</summary>
          <div class="stack">
            <div class="field-row">
              <TextField
                mono
                label="Base branch"
                placeholder={predecessor?.base_branch ?? project.default_branch}
                {...place.text("base_branch")}
              />
              <TextField
                mono
                label="Branch name"
                placeholder="From the title"
                {...place.text("branch_name")}
              />
              <TextField
                type="number"
                label="Priority"
                placeholder="0"
                {...place.text("priority")}
              />
            </div>
            <div class="field-row">
              <TextField
                mono
                label="Image"
                placeholder="As in the settings"
                {...container.text("image")}
              />
              <TextField
                mono
                label="Runtime"
                placeholder="docker, podman or kubernetes"
                {...container.text("runtime")}
              />
            </div>
            <RestraintFields draft={restraints} />
          </div>
        </details>
      </div>
      {workflow && (
        <Plan request={resolvable} agents={agents} onPullBranch={source?.kind === "pull"} />
      )}
    </Form>
  );
}
