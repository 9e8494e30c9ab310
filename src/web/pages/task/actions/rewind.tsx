import { REWIND_WARNING, rewindNotice } from "../../../../display/task/rewind.ts";
import { api } from "../../../api/session.ts";
import { useDraft } from "../../../ui/controls/draft.ts";
import { Check, Select, TextField } from "../../../ui/controls/fields.tsx";
import { toast } from "../../../ui/feedback/toast.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { showNewestDiff } from "../../../ui/task/seen-diff.ts";
import type { ActionProps } from "./dialog.ts";

const UNDO = "";

export function Rewind({ task, onClose }: ActionProps) {
  const { id, decision, rewind_points: points = [], can_undo_rewind } = task;
  const draft = useDraft(`rewind.${id}`, {
    to: points.at(-1)?.step ?? UNDO,
    prompt: "",
    paused: false,
  });
  const { to: step, prompt, paused } = draft.values;
  const point = points.find((each) => each.step === step);
  async function submit() {
    const body = point
      ? { to: step, paused, prompt: point.takes_prompt && prompt.trim() || undefined }
      : { undo: true };
    const { commands_run } = await api.call("task_rewind", { id, body: { ...body, decision } });
    showNewestDiff();
    toast(rewindNotice(id, body.to, commands_run));
  }
  return (
    <FormDialog
      title={`Rewind task ${id}`}
      submit={point ? "Rewind" : "Undo"}
      draft={draft}
      // A kept step may no longer be one to go back to.
      disabled={!point && step !== UNDO}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>{REWIND_WARNING}</p>
      <Select
        label="Go back to"
        {...draft.text("to")}
        options={[
          ...points.map(({ step }) => [step, `Before ${step}`] as const),
          ...can_undo_rewind ? [[UNDO, "Before the last rewind"] as const] : [],
        ]}
      />
      {point?.takes_prompt && (
        <TextField
          rows={4}
          label="Another prompt"
          placeholder="The same again"
          {...draft.text("prompt")}
        />
      )}
      {point && <Check label="Wait, paused, before running on" {...draft.flag("paused")} />}
    </FormDialog>
  );
}
