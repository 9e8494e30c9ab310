import { useState } from "preact/hooks";
import { branchLines } from "../../../../display/task/facts.ts";
import { api } from "../../../api/session.ts";
import { href, navigate } from "../../../shell/router.ts";
import { Segmented } from "../../../ui/controls/button.tsx";
import { useDraft, useKeptText } from "../../../ui/controls/draft.ts";
import { Check, TextField } from "../../../ui/controls/fields.tsx";
import { isRefusal } from "../../../ui/feedback/explain.ts";
import { showWarnings, toast } from "../../../ui/feedback/toast.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { PLAIN_ACTIONS } from "../../../ui/task/actions.ts";
import {
  ShipDialog,
  type Shipment,
  type Suspects,
  withSuspects,
} from "../../../ui/task/ship-dialog.tsx";
import type { ActionProps } from "./dialog.ts";

export const STRATEGIES = { squash: "Squash", merge: "Merge", rebase: "Rebase" };

const USUAL = {
  options: {
    strategy: "squash" as keyof typeof STRATEGIES,
    check: true,
    archive: false,
    resolve: false,
  },
  message: "",
  suspects: new Map() as Suspects,
};

/** By task. A landing fails after its dialog has closed, and going again starts from these. */
const LAST_ASKED = new Map<number, typeof USUAL>();

export function Land({ task, onClose }: Omit<ActionProps, "openComments">) {
  const { id, land_failure: failure } = task;
  const last = (failure && LAST_ASKED.get(id)) ?? USUAL;
  const draft = useDraft(last.options);
  const message = useKeptText(`land.${id}`, last.message);
  const options = draft.values;
  const takesMessage = options.strategy !== "rebase";
  async function land(shipment: Shipment, suspects: Suspects) {
    const text = takesMessage && message.value ? message.value : undefined;
    await api.call("task_land", { id, body: { ...options, ...shipment, message: text } });
    LAST_ASKED.set(id, { options, message: message.value, suspects });
    message.forget();
  }
  // Earlier choices last only while suspects remain: one for a file that has gone is refused.
  const named = failure?.reason === "suspect_files" ? failure.paths ?? [] : [];
  return (
    <ShipDialog
      task={task}
      title={`Land on ${task.base_branch}`}
      submit="Land"
      suspects={named.length > 0 ? withSuspects(last.suspects, named) : undefined}
      onSubmit={land}
      onClose={onClose}
    >
      <p>The work goes onto your local {task.base_branch}. Nothing is pushed.</p>
      <Segmented
        label="Strategy"
        options={STRATEGIES}
        value={options.strategy}
        onChange={(strategy) => draft.set({ strategy })}
      />
      {takesMessage && (
        <TextField
          label="Commit message"
          rows={3}
          placeholder="From the task's title and commits"
          {...message}
        />
      )}
      <div class="stack tight">
        <Check label="Run the project's check on the result first" {...draft.flag("check")} />
        <Check label="Let an agent try to resolve conflicts" {...draft.flag("resolve")} />
        <Check label="Archive the task afterwards" {...draft.flag("archive")} />
      </div>
    </ShipDialog>
  );
}

export function Archive({ task: { id }, onClose }: ActionProps) {
  const [isDirty, setDirty] = useState(false);
  const [force, setForce] = useState(false);
  async function archive() {
    const archived = await api.call("task_archive", { id, body: { force } }).catch((error) => {
      if (isRefusal(error, "worktree_dirty")) setDirty(true);
      throw error;
    });
    toast([`Task ${id} archived`, ...branchLines(archived.branch)].join(";"));
    showWarnings(archived);
  }
  return (
    <FormDialog
      danger={force}
      title={`Archive: task ${id}`}
      submit="Archive"
      onSubmit={archive}
      onClose={onClose}
    >
      <p>{PLAIN_ACTIONS.archive.warning}</p>
      {isDirty && (
        <Check label="Throw away what is not committed" checked={force} onChange={setForce} />
      )}
    </FormDialog>
  );
}

export function Delete({ task: { id }, onClose }: ActionProps) {
  const [delete_branch, setDeleteBranch] = useState(false);
  async function remove() {
    const { branch } = await api.call("task_delete", { id, body: { delete_branch } });
    toast([`Task ${id} deleted`, ...branchLines(branch)].join(";"));
    navigate(href("/"));
  }
  return (
    <FormDialog
      danger
      title={`Delete: task ${id}`}
      submit="Delete"
      onSubmit={remove}
      onClose={onClose}
    >
      <p>Its records and transcripts are removed for good.</p>
      <Check
        label="Delete its branch too, if that has no commits"
        checked={delete_branch}
        onChange={setDeleteBranch}
      />
    </FormDialog>
  );
}
