import { api } from "../../../api/session.ts";
import { filled, useDraft } from "../../../ui/controls/draft.ts";
import { TextField } from "../../../ui/controls/fields.tsx";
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

export function RetryChanged({ task, onClose }: ActionProps) {
  const started = useStarted();
  const step = task.editable_step;
  const { type, text: written = "" } = step ?? {};
  const draft = useDraft(`retry.${task.id}.${task.current_step}.${step?.id}.${type}`, {
    text: written,
    branch: "",
    lanes: "",
    ...NO_RESTRAINTS,
  });
  const { text, branch, lanes } = draft.values;
  const body = {
    decision: task.decision,
    ...text !== written &&
      filled({ [type === "agent" ? "prompt_override" : "run_override"]: text }),
    ...task.state === "blocked" && filled({ branch_override: branch }),
    ...lanes && { drop_lanes: lanes.split(/[\s,]+/).filter(Boolean) },
    ...restraintsOf(draft),
  };
  return (
    <FormDialog
      title={`Retry with changes: ${taskAtStep(task)}`}
      submit="Retry"
      draft={draft}
      onSubmit={() => api.call("task_retry", { id: task.id, body }).then(started)}
      onClose={onClose}
    >
      {step && (
        <TextField
          mono
          rows={8}
          label={type === "agent" ? "Prompt" : "Command"}
          hint="A template, as in the workflow. It changes for this task alone."
          placeholder="Unchanged"
          {...draft.text("text")}
          name={type === "agent" ? "prompt_override" : "run_override"}
        />
      )}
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
