import { useState } from "preact/hooks";
import { tasksNamed } from "../../../../display/task/waits.ts";
import { api } from "../../../api/session.ts";
import { Check } from "../../../ui/controls/fields.tsx";
import { Form } from "../../../ui/controls/form.tsx";
import { explain, isRefusal } from "../../../ui/feedback/explain.ts";
import { Notice } from "../../../ui/feedback/states.tsx";
import { toast } from "../../../ui/feedback/toast.tsx";
import { Dialog } from "../../../ui/layout/dialog.tsx";
import { useStarted } from "./agent-work.tsx";
import type { ActionProps } from "./dialog.ts";

export function Sync(props: Omit<ActionProps, "openComments"> & { resolve?: true }) {
  const { task: { id, base_branch, after }, onClose } = props;
  const [resolve, setResolve] = useState(props.resolve ?? false);
  const [conflict, setConflict] = useState<string>();
  const started = useStarted();
  const sources = base_branch + (after.length > 0 ? ` and the work of ${tasksNamed(after)}` : "");
  async function sync() {
    try {
      const synced = await api.call("task_sync", { id, body: { resolve } });
      toast(
        synced.up_to_date ? `Task ${id} is up to date with ${sources}` : `Task ${id} is syncing`,
      );
      if (synced.state === "queued") started(synced);
      onClose();
    } catch (error) {
      if (!isRefusal(error, "merge_conflict")) throw error;
      setConflict(explain(error).message);
      setResolve(true);
    }
  }
  return (
    <Dialog title={`Sync: task ${id}`} onClose={onClose}>
      <Form submit={resolve ? "Sync and resolve" : "Sync"} onSubmit={sync} onCancel={onClose}>
        <p>
          This commits the task's files, merges {sources}{" "}
          in, and runs the checks again. The task then comes back to you.
        </p>
        <Check
          label="Let its agent resolve conflicts, and fix a check that fails"
          checked={resolve}
          onChange={setResolve}
        />
        {conflict && (
          <div role="alert">
            <Notice tone="attention" title={conflict}>
              <p>Nothing was changed. Its agent can resolve that, for you to review.</p>
            </Notice>
          </div>
        )}
      </Form>
    </Dialog>
  );
}
