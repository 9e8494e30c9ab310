import { useState } from "preact/hooks";
import { plural } from "../../../base/text.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { useCommand } from "../../api/command.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { showWarnings, toast, toastError } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { PLAIN_ACTIONS } from "../../ui/task/actions.ts";
import { DeleteBranchField } from "../../ui/task/options.tsx";
import { inLandingOrder } from "../../ui/task/queue.ts";
import { type BulkProps, usePerformAll } from "./perform-all.tsx";

export function BulkArchive({ tasks, performAll, onClose }: BulkProps) {
  const [delete_branch, setDeleteBranch] = useState(false);
  const { done, warning } = PLAIN_ACTIONS.archive;
  async function archiveAll() {
    const kept: string[] = [];
    // A task refuses for as long as another needs its unlanded work, so the last go first.
    await performAll(inLandingOrder(tasks).toReversed(), done, async ({ id }: Task) => {
      const archived = await api.call("task_archive", { id, body: { delete_branch } });
      showWarnings(archived);
      if (archived.branch && archived.branch.result !== "deleted") kept.push(archived.branch.name);
    });
    if (delete_branch && kept.length > 0) toast(`Not deleted: ${kept.join(", ")}`, "attention");
  }
  return (
    <FormDialog
      title={`Archive: ${plural(tasks.length, "task")}`}
      submit={`Archive ${tasks.length === 1 ? "it" : "them"}`}
      onSubmit={archiveAll}
      onClose={onClose}
    >
      <p>{warning}</p>
      <ul class="task-choices small" tabIndex={0} aria-label="Tasks to archive">
        {tasks.map(({ id, title, to_review }) => (
          <li key={id} class="prose">
            #{id} {title} {to_review && <strong>(not landed)</strong>}
          </li>
        ))}
      </ul>
      <DeleteBranchField checked={delete_branch} onChange={setDeleteBranch} />
    </FormDialog>
  );
}

/** Asks the daemon which have landed, as the board may hold only the newest. */
export function ArchiveLanded({ project }: { project: string }) {
  const [tasks, setTasks] = useState<BulkProps["tasks"]>();
  const { busy, run } = useCommand();
  const performAll = usePerformAll(() => setTasks(undefined));
  async function find() {
    const query = { landed: true, project_id: Number(project) || undefined };
    const landed = await api.call("task_list", { query });
    if (landed.length > 0) setTasks(landed);
    else toast("Each task that has landed is in use, or has changed since", "attention");
  }
  return (
    <>
      <Button disabled={busy} onClick={() => run(() => find().catch(toastError))}>
        Archive all landed
      </Button>
      {tasks && (
        <BulkArchive
          tasks={tasks}
          performAll={performAll}
          onClose={() => setTasks(undefined)}
        />
      )}
    </>
  );
}
