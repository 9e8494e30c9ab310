import { useState } from "preact/hooks";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { useProjects, useWorkflows } from "../../ui/task/queries.ts";

export function NewTrigger() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>New trigger</Button>
      {isOpen && <NewTriggerDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function NewTriggerDialog({ onClose }: { onClose(): void }) {
  const projects = useProjects().data ?? [];
  const draft = useDraft("new-trigger", {
    id: "",
    project_id: String(projects[0]?.id ?? ""),
    command: "",
    poll_interval: "5m",
    workflow: "",
    title: "{{ .Event.id }}",
  });
  const { values } = draft;
  const project_id = Number(values.project_id);
  const workflows = useWorkflows(project_id || undefined).data?.filter(({ error }) => !error) ?? [];
  async function create() {
    const command = values.command.split("\n").map((word) => word.trim()).filter(Boolean);
    const body = { ...values, id: values.id.trim(), project_id, command };
    const { id } = await api.call("trigger_create", { body });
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
      <p class="muted">
        It starts disabled, and polls a command. For GitHub, the clock or a webhook,{" "}
        <a href={href("/new", { workflow: "create-trigger" })}>have an agent write one</a>.
      </p>
      <TextField required autofocus label="Id" placeholder="red-ci" {...draft.text("id")} />
      <Select
        required
        label="Project"
        options={projects.map(({ id, name }) => [`${id}`, name] as const)}
        {...draft.text("project_id")}
      />
      <TextField
        required
        mono
        rows={2}
        label="Command"
        hint="The program and each argument on a line of its own. It prints one JSON object a line."
        {...draft.text("command")}
      />
      <TextField label="Poll every" {...draft.text("poll_interval")} />
      <Select
        label="Workflow"
        options={[
          ["", "The project's default"],
          ...workflows.map(({ name }) => [name, name] as const),
        ]}
        {...draft.text("workflow")}
      />
      <TextField mono label="Task title" {...draft.text("title")} />
    </FormDialog>
  );
}
