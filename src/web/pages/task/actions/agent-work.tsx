import { plural } from "../../../../base/text.ts";
import type { Task } from "../../../../contract/tasks/tasks.ts";
import { api } from "../../../api/session.ts";
import { href, navigate } from "../../../shell/router.ts";
import { Segmented } from "../../../ui/controls/button.tsx";
import { filled, useDraft } from "../../../ui/controls/draft.ts";
import { Select, TextField } from "../../../ui/controls/fields.tsx";
import { showWarnings } from "../../../ui/feedback/toast.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { Attachable, upload } from "../../../ui/messages/attachments.tsx";
import { useDecided } from "../../../ui/task/next.tsx";
import {
  FreshField,
  NO_RESTRAINTS,
  NO_SELECTION,
  RestraintFields,
  restraintsOf,
  SAME_SESSION,
  SelectionFields,
  selectionOf,
} from "../../../ui/task/options.tsx";
import { useWorkflows } from "../../../ui/task/queries.ts";
import { showNewestDiff } from "../../../ui/task/seen-diff.ts";
import { fieldValues, WorkflowFields, workflowOptions } from "../../../ui/task/workflow-fields.tsx";
import { UnaddedComments } from "../../review/comments.tsx";
import type { ActionProps } from "./dialog.ts";

/** The person has asked for changes, so the diff on show is no longer under review. */
export function started(task: { warnings?: string[] }): void {
  showWarnings(task);
  showNewestDiff();
}

/** The same for a dialog, after which the keyboard moves on. */
export function useStarted(): (task: Task) => void {
  const decided = useDecided();
  return (task) => {
    started(task);
    decided(task.id);
  };
}

const INSTRUCTIONS = { prompt: "", ...NO_SELECTION, ...SAME_SESSION };

export function Revise({ task: { id }, openComments, onClose }: ActionProps) {
  const started = useStarted();
  const draft = useDraft(`revise.${id}`, INSTRUCTIONS);
  const body = filled(draft.values);
  const given = openComments > 0 ? plural(openComments, "open comment") : "your instructions";
  return (
    <FormDialog
      title="Revise"
      submit="Send to the agent"
      draft={draft}
      onSubmit={() => api.call("task_revise", { id, body }).then(started)}
      onClose={onClose}
    >
      <p>An agent gets {given}. What it changes is committed, and the task comes back to you.</p>
      <UnaddedComments taskId={id} />
      <TextField
        autofocus
        label={openComments > 0 ? "Further instructions (optional)" : "Instructions"}
        required={openComments === 0}
        rows={4}
        {...draft.text("prompt")}
      />
      <SelectionFields draft={draft} />
      <FreshField draft={draft} />
    </FormDialog>
  );
}

export function Repair({ task: { id }, onClose }: ActionProps) {
  const started = useStarted();
  const draft = useDraft(`repair.${id}`, INSTRUCTIONS);
  const body = { ...filled(draft.values), prompt: draft.values.prompt };
  return (
    <FormDialog
      title="Repair"
      submit="Send to the agent"
      draft={draft}
      onSubmit={() => api.call("task_repair", { id, body }).then(started)}
      onClose={onClose}
    >
      <p>An agent works on the files. The task then blocks as before, for you to retry.</p>
      <TextField
        autofocus
        required
        label="What to fix"
        rows={4}
        {...draft.text("prompt")}
      />
      <SelectionFields draft={draft} />
      <FreshField draft={draft} />
    </FormDialog>
  );
}

const KINDS = { prompt: "Prompt", run: "Command", workflow: "Workflow" };

export function FollowUp({ task: { id, project_id }, onClose }: ActionProps) {
  const started = useStarted();
  const draft = useDraft(`follow-up.${id}`, {
    kind: "prompt" as keyof typeof KINDS,
    run: "",
    workflow: "",
    fields: {},
    ...INSTRUCTIONS,
    ...NO_RESTRAINTS,
  });
  const { kind, fresh } = draft.values;
  const text = kind === "workflow" ? undefined : draft.text(kind);
  const workflows = useWorkflows(project_id).data ?? [];
  const fields = workflows.find(({ name }) => name === draft.values.workflow)?.fields ?? [];
  const body = {
    [kind]: draft.values[kind],
    ...kind === "workflow" && { fields: fieldValues(fields, draft.values.fields) },
    ...kind !== "run" && selectionOf(draft),
    ...kind === "prompt" && filled({ fresh }),
    ...restraintsOf(draft),
  };
  async function run() {
    const files = kind === "prompt" ? await upload(draft) : undefined;
    started(await api.call("task_follow_up", { id, body: { ...body, files } }));
  }
  const field = text &&
    <TextField autofocus required label={KINDS[kind]} rows={4} mono={kind === "run"} {...text} />;
  return (
    <FormDialog
      title="Follow up"
      submit="Run it"
      draft={draft}
      onSubmit={run}
      onClose={onClose}
    >
      <Segmented
        label="What to run"
        options={KINDS}
        value={kind}
        onChange={(kind) => draft.set({ kind })}
      />
      {!text
        ? (
          <>
            <Select
              required
              label="Workflow"
              options={[["", "Choose…"], ...workflowOptions(workflows)]}
              {...draft.text("workflow")}
            />
            <WorkflowFields
              fields={fields}
              values={draft.values.fields}
              onChange={(changed) => draft.set({ fields: { ...draft.values.fields, ...changed } })}
            />
          </>
        )
        : kind === "prompt"
        ? <Attachable to={draft}>{field}</Attachable>
        : field}
      {kind !== "run" && <SelectionFields draft={draft} />}
      {kind === "prompt" && <FreshField draft={draft} />}
      <RestraintFields draft={draft} />
    </FormDialog>
  );
}

export function Chat({ task: { id }, onClose }: ActionProps) {
  const draft = useDraft(`task-chat.${id}`, NO_SELECTION);
  async function start() {
    const chat = await api.call("task_chat", { id, body: selectionOf(draft) });
    navigate(href(`/chats/${chat.id}`));
  }
  return (
    <FormDialog
      title="Chat in the worktree"
      submit="Start the chat"
      draft={draft}
      onSubmit={start}
      onClose={onClose}
    >
      <p>The task is held until you close the chat.</p>
      <SelectionFields draft={draft} />
    </FormDialog>
  );
}
