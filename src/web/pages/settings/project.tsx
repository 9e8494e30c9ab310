import { useState } from "preact/hooks";
import type { Project } from "../../../contract/projects.ts";
import { PROJECT_SETTINGS } from "../../../display/project.ts";
import { eventsOf, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, type PageProps } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { Form } from "../../ui/controls/form.tsx";
import { toast } from "../../ui/feedback/toast.tsx";
import { Detail } from "../../ui/layout/detail.tsx";
import { Panel } from "../../ui/layout/page.tsx";
import { useWorkflows } from "../../ui/task/queries.ts";
import { workflowOptions } from "../../ui/task/workflow-fields.tsx";
import { PATH_HINT } from "./add-project.tsx";
import { Frame } from "./frame.tsx";
import { Notes } from "./notes.tsx";
import { RemoveProject } from "./remove-project.tsx";

export function ProjectPage({ params }: PageProps) {
  const id = Number(params.id);
  const query = useQuery(
    (signal) => api.call("project_get", { id, signal }),
    [id],
    eventsOf("project."),
  );
  const [removing, setRemoving] = useState(false);
  return (
    <Detail noun="project" name="Project" list={href("/settings/projects")} query={query}>
      {(project) => (
        <Frame
          title={project.name}
          lead={
            <>
              <a href={href("/", { project: id })}>Its tasks</a>
              <a href={href("/workflows", { project: id })}>Its workflows</a>
            </>
          }
          actions={<Button onClick={() => setRemoving(true)}>Remove</Button>}
        >
          <Panel title="Its settings">
            <ProjectForm project={project} />
          </Panel>
          <Notes id={id} />
          {removing && <RemoveProject project={project} onClose={() => setRemoving(false)} />}
        </Frame>
      )}
    </Detail>
  );
}

type Key = keyof typeof PROJECT_SETTINGS;

const KEYS = Object.keys(PROJECT_SETTINGS) as Key[];

/** Sends only what was edited, so that it undoes no change which another made to the rest. */
function ProjectForm({ project }: { project: Project }) {
  const { id } = project;
  const present = Object.fromEntries(KEYS.map((key) => [key, String(project[key] ?? "")]));
  const draft = useDraft(`project.${id}`, present as Record<Key, string>);
  const edited = KEYS.filter((key) => draft.text(key).edited);
  const field = (key: Key) => {
    const { label, otherwise } = PROJECT_SETTINGS[key];
    return { label, placeholder: otherwise, required: !otherwise, ...draft.text(key) };
  };
  async function save() {
    const changes = edited.map((key) => {
      const text = draft.values[key].trim();
      return [key, !text ? null : key === "max_parallel_tasks" ? Number(text) : text];
    });
    const { name } = await api.call("project_patch", { id, body: Object.fromEntries(changes) });
    toast(`Saved ${name}`);
  }
  const workflows = workflowOptions(useWorkflows(id).data ?? []).filter(([name]) =>
    name !== "adhoc"
  );
  return (
    <Form submit="Save" draft={draft} disabled={edited.length === 0} onSubmit={save}>
      <div class="field-row">
        <TextField {...field("name")} />
        <TextField hint="The branch that tasks start from" {...field("default_branch")} />
      </div>
      <div class="field-row">
        <Select
          hint="For tasks that name none"
          options={[["", "adhoc"], ...workflows]}
          {...field("default_workflow")}
        />
        <TextField type="number" min={1} {...field("max_parallel_tasks")} />
      </div>
      <TextField mono hint="Such as wip/{{ .ID }}-{{ .Slug }}" {...field("branch_template")} />
      <TextField
        mono
        hint={`${PATH_HINT}. Change it if the repository has moved.`}
        {...field("path")}
      />
    </Form>
  );
}
