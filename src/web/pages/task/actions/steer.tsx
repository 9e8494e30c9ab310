import { partsOf } from "../../../../display/task/editable.ts";
import { api } from "../../../api/session.ts";
import { filled, type Kept, useDraft } from "../../../ui/controls/draft.ts";
import { Select, TextField } from "../../../ui/controls/fields.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { NO_RESTRAINTS, RestraintFields, restraintsOf } from "../../../ui/task/options.tsx";
import { useStarted } from "./agent-work.tsx";
import { type ActionProps, taskAtStep } from "./dialog.ts";

export function RaiseCap({ task: { id, decision, max_task_cost_usd: cap }, onClose }: ActionProps) {
  const started = useStarted();
  const draft = useDraft(`raise-cap.${id}`, { cap: cap ? String(cap) : "" });
  const body = { decision, max_task_cost_usd: Number(draft.values.cap) };
  return (
    <FormDialog
      title="Raise the cost cap"
      submit="Retry"
      draft={draft}
      onSubmit={() => api.call("task_retry", { id, body }).then(started)}
      onClose={onClose}
    >
      <TextField
        autofocus
        required
        label="Cost cap, in dollars"
        hint="For the whole task, with what it has spent so far"
        type="number"
        step="any"
        min={0}
        {...draft.text("cap")}
        name="max_task_cost_usd"
      />
    </FormDialog>
  );
}

const TEMPLATE = "A template, as in the workflow. It changes for this task alone.";
const PARTS = {
  prompt: { label: "Prompt", hint: TEMPLATE },
  command: { label: "Command", hint: TEMPLATE },
  check: { label: "Check", hint: "It decides success, so the task will say that it was edited." },
  "project's check": {
    label: "The project's check",
    hint: "The task will say that it was edited. A landing still runs the one in project.yaml.",
  },
};

function bothOf(one: Kept, other: Kept): Kept {
  return {
    isRestored: one.isRestored || other.isRestored,
    forget: () => [one, other].forEach((draft) => draft.forget()),
  };
}

export function RetryChanged({ task, onClose }: ActionProps) {
  const started = useStarted();
  const steps = task.editable_steps ?? [];
  const name = `retry.${task.id}.${task.current_step}`;
  const draft = useDraft(name, { step: "", branch: "", lanes: "", ...NO_RESTRAINTS });
  const { branch, lanes } = draft.values;
  const step = steps.find(({ id }) => id === draft.values.step) ?? steps[0];
  const parts = step ? partsOf(step) : [];
  // Each member has a draft of its own, which waits for the next retry if another is sent.
  const texts = useDraft(
    `${name}.${step?.id}`,
    Object.fromEntries(parts.map(({ key, text }) => [key, text])),
  );
  const edits = parts.filter(({ key, text }) => texts.values[key] !== text)
    .map(({ key }) => [key, texts.values[key]]);
  const body = {
    decision: task.decision,
    ...edits.length > 0 && { step: step!.id, ...Object.fromEntries(edits) },
    ...task.state === "blocked" && filled({ branch_override: branch }),
    ...lanes && { drop_lanes: lanes.split(/[\s,]+/).filter(Boolean) },
    ...restraintsOf(draft),
  };
  return (
    <FormDialog
      title={`Retry with changes: ${taskAtStep(task)}`}
      submit="Retry"
      draft={bothOf(draft, texts)}
      onSubmit={() => api.call("task_retry", { id: task.id, body }).then(started)}
      onClose={onClose}
    >
      {steps.length > 1 && (
        <Select
          label="Step to edit"
          options={steps.map((
            { id, failure_reason },
          ) => [id, failure_reason ? `${id} (failed)` : id])}
          {...draft.text("step")}
          value={step!.id}
        />
      )}
      {parts.map(({ key, noun }) => (
        <TextField
          key={key}
          mono
          required
          rows={key === "check_override" ? 2 : 6}
          {...PARTS[noun]}
          {...texts.text(key)}
        />
      ))}
      {task.workflow_steps?.[task.current_step]?.type === "fan_out" && (
        <TextField
          label="Lanes to give up"
          hint="Their names, with commas between"
          {...draft.text("lanes")}
          name="drop_lanes"
        />
      )}
      {task.state === "blocked" && (
        <TextField
          mono
          label="Branch"
          placeholder={task.branch_name}
          {...draft.text("branch")}
          name="branch_override"
        />
      )}
      <RestraintFields draft={draft} />
    </FormDialog>
  );
}

export function Priority({ task: { id, priority }, onClose }: ActionProps) {
  const draft = useDraft(`priority.${id}`, { priority: String(priority) });
  return (
    <FormDialog
      title="Set priority"
      submit="Save"
      draft={draft}
      onSubmit={() =>
        api.call("task_patch", { id, body: { priority: Number(draft.values.priority) } })}
      onClose={onClose}
    >
      <TextField
        autofocus
        required
        type="number"
        label="Priority"
        hint="Higher runs sooner"
        {...draft.text("priority")}
      />
    </FormDialog>
  );
}
