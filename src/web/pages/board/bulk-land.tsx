import { plural } from "../../../base/text.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { api } from "../../api/session.ts";
import { href } from "../../shell/router.ts";
import { Loaded } from "../../ui/feedback/states.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { PLAIN_ACTIONS } from "../../ui/task/actions.ts";
import { DiffSummary } from "../../ui/task/diff-summary.tsx";
import { treeOf, useReviewed } from "../../ui/task/seen-diff.ts";

interface BulkLandProps {
  tasks: TaskRow[];
  /** Does `act` to each of the tasks, and tells how that went. */
  perform(act: (task: TaskRow) => Promise<unknown>): Promise<void>;
  onClose(): void;
}

/** Shows the size of each task's diff, and lands those diffs. */
export function BulkLand({ tasks, perform, onClose }: BulkLandProps) {
  const query = useReviewed(tasks.map(({ id }) => id));
  async function land(task: TaskRow) {
    const reviewed = query.data![tasks.indexOf(task)]!;
    if (reviewed.kind === "changed") throw new Error("its files have changed since you looked");
    await api.call("task_land", { id: task.id, body: { tree: treeOf(reviewed) } });
  }
  return (
    <FormDialog
      title={`Land: ${plural(tasks.length, "task")}`}
      submit={`Land ${tasks.length === 1 ? "it" : "them"}`}
      disabled={!query.data}
      onSubmit={() => perform(land)}
      onClose={onClose}
    >
      <p>{PLAIN_ACTIONS.land.warning}</p>
      <Loaded query={query}>
        {(all) =>
          tasks.map((task, at) => (
            <div key={task.id} class="stack tight">
              <a class="prose" href={href(`/tasks/${task.id}/review`)}>#{task.id} {task.title}</a>
              <DiffSummary reviewed={all[at]!} />
              {all[at]!.kind === "changed" && (
                <strong>It will not land until you have opened the new diff.</strong>
              )}
            </div>
          ))}
      </Loaded>
    </FormDialog>
  );
}
