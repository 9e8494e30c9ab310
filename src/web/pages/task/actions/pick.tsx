import type { Task } from "../../../../contract/tasks/tasks.ts";
import { statePhrase } from "../../../../display/states.ts";
import { tasksNamed } from "../../../../display/task/waits.ts";
import { awaitsReview } from "../../../../display/task/attention.ts";
import { api } from "../../../api/session.ts";
import { navigate } from "../../../shell/router.ts";
import { showWarnings, toast } from "../../../ui/feedback/toast.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { pageOf } from "../../../ui/task/links.tsx";
import { useDecided } from "../../../ui/task/next.tsx";
import { CheckedLine } from "../../../ui/task/standing.tsx";

export function Pick({ task, onClose }: { task: Task; onClose(): void }) {
  const { id, state, land, base_branch } = task;
  const { ids } = task.tries!;
  const decided = useDecided();
  async function pick() {
    const picked = await api.call("task_pick", { id });
    toast(`Task ${id} picked`);
    showWarnings(picked);
    // Whether it lands is then the next decision.
    if (awaitsReview(picked)) navigate(pageOf(picked));
    else decided(...ids);
  }
  return (
    <FormDialog title={`Pick: task ${id}`} submit="Pick" onSubmit={pick} onClose={onClose}>
      {state === "done"
        ? <CheckedLine task={task} />
        : <strong>It is {statePhrase(state)}, and not done.</strong>}
      <p>
        This cancels and archives{" "}
        {tasksNamed(ids.filter((each) => each !== id))}, whose work stays in checkpoints. What waits
        for the tries goes on from this one.
      </p>
      {land && <strong>Once it is done and its check has passed, it lands on {base_branch}.
      </strong>}
    </FormDialog>
  );
}
