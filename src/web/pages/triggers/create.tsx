import { useState } from "preact/hooks";
import { STARTERS, writeStarter } from "../../../client/new-trigger.ts";
import { useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { useProjects, useWorkflows } from "../../ui/task/queries.ts";
import { workflowOptions } from "../../ui/task/workflow-fields.tsx";

export function NewTrigger() {
  const [isOpen, setOpen] = useState(false);
  if (!useProjects().data?.length) return null;
  return (
    <>
      <Button kind="primary" onClick={() => setOpen(true)}>New trigger</Button>
      {isOpen && <Interview onClose={() => setOpen(false)} />}
    </>
  );
}

const BLANK = { id: "", project_id: "", type: "schedule", workflow: "adhoc" };

function Interview({ onClose }: { onClose(): void }) {
  const projects = useProjects().data ?? [];
  const sources = useQuery((signal) => api.call("trigger_schema", { signal }), []).data?.sources;
  // Each source has answers of its own, so that a change of source leaves none behind unseen.
  const draft = useDraft("trigger.new", { ...BLANK, answers: {} as Record<string, string> });
  const { type, workflow, answers } = draft.values;
  const project_id = Number(draft.values.project_id) || projects[0]?.id;
  const workflows = useWorkflows(project_id).data ?? [];
  const starter = STARTERS[type]!;
  const fields = [
    ...starter.questions,
    { name: "action.title", label: "Task title", initial: starter.title, long: undefined },
  ].map(({ initial = "", long, ...question }) => {
    const key = `${type} ${question.name}`;
    const onChange = (text: string) => draft.set({ answers: { ...answers, [key]: text } });
    return {
      ...question,
      rows: long && 2,
      value: answers[key] ?? initial,
      edited: key in answers,
      onChange,
    };
  });
  async function create() {
    const id = draft.values.id.trim();
    const answers = fields.map(({ value }) => value.trim());
    const title = answers.pop()!;
    await writeStarter(api, { id, project_id: project_id!, type, answers, workflow, title });
    navigate(href(`/triggers/${encodeURIComponent(id)}`, { tab: "dry-run" }));
  }
  return (
    <FormDialog
      title="New trigger"
      submit="Create"
      draft={draft}
      onSubmit={create}
      onClose={onClose}
    >
      <div class="field-row">
        <TextField
          required
          autofocus
          label="Id"
          placeholder="nightly-sweep"
          {...draft.text("id")}
        />
        <Select
          label="Project"
          options={projects.map(({ id, name }) => [`${id}`, name])}
          {...draft.text("project_id")}
          value={`${project_id ?? ""}`}
        />
      </div>
      <Select
        label="Source"
        hint={sources?.find((source) => source.type === type)?.help}
        options={Object.keys(STARTERS).map((type) => [type, type])}
        {...draft.text("type")}
      />
      {fields.map((field) => <TextField key={field.name} required mono {...field} />)}
      <Select
        label="Workflow"
        options={workflowOptions(workflows)}
        {...draft.text("workflow")}
      />
      <p class="muted small">It starts disabled, and its tasks wait, paused, for you.</p>
    </FormDialog>
  );
}
