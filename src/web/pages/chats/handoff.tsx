import type { Chat } from "../../../contract/chats/chats.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { useDraft } from "../../ui/controls/draft.ts";
import { Select, TextField } from "../../ui/controls/fields.tsx";
import { showWarnings } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import * as options from "../../ui/task/options.tsx";
import { useProjects, useWorkflows } from "../../ui/task/queries.ts";
import { fieldValues, WorkflowFields, workflowOptions } from "../../ui/task/workflow-fields.tsx";

export interface EndingProps {
  chat: Chat;
  onClose(): void;
}

export function HandOff({ chat: { id, title, project_id }, onClose }: EndingProps) {
  const draft = useDraft(`hand-off.${id}`, {
    title,
    description: "",
    workflow: "",
    fields: {},
    ...options.NO_SELECTION,
    ...options.PROJECT_CHECK,
    ...options.NO_RESTRAINTS,
  });
  const { fields: entered } = draft.values;
  const project = useProjects().data?.find((each) => each.id === project_id);
  const workflows = useWorkflows(project_id).data ?? [];
  const workflow = draft.values.workflow || project?.default_workflow || "adhoc";
  const fields = workflows.find(({ name }) => name === workflow)?.fields ?? [];

  async function handOff() {
    const body = {
      title: draft.values.title,
      description: draft.values.description,
      workflow,
      fields: fieldValues(fields, entered),
      check: options.checkOf(draft),
      ...options.selectionOf(draft),
      ...options.restraintsOf(draft),
    };
    const { task } = await api.call("chat_handoff", { id, body });
    showWarnings(task);
    navigate(href(`/tasks/${task.id}`));
  }
  return (
    <FormDialog
      title="Hand off to a task"
      submit="Start the task"
      draft={draft}
      disabled={!project}
      onSubmit={handOff}
      onClose={onClose}
    >
      <TextField required label="Title" {...draft.text("title")} />
      <TextField
        autofocus
        rows={4}
        label="Description"
        hint="The task gets the worktree as it is. With the same agent, the conversation goes on."
        {...draft.text("description")}
      />
      <Select
        label="Workflow"
        options={workflowOptions(workflows)}
        {...draft.text("workflow")}
        value={workflow}
      />
      <WorkflowFields
        fields={fields}
        values={entered}
        onChange={(changed) => draft.set({ fields: { ...entered, ...changed } })}
      />
      <options.SelectionFields draft={draft} />
      <options.CheckFields draft={draft} />
      <options.RestraintFields draft={draft} />
    </FormDialog>
  );
}
