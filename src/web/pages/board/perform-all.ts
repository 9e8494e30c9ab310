import { plural } from "../../../base/text.ts";
import type { Task, TaskRow } from "../../../contract/tasks/tasks.ts";
import { explain, isRefusal } from "../../ui/feedback/explain.ts";
import { toast } from "../../ui/feedback/toast.tsx";
import { useDecided } from "../../ui/task/next.tsx";

/** Does `act` to each task in turn, and tells how that went. `done` completes "2 tasks …". */
export type PerformAll = (
  tasks: Task[],
  done: string,
  act: (task: Task) => Promise<unknown>,
) => Promise<void>;

/** What the dialog of an action on several tasks is given. */
export interface BulkProps {
  tasks: TaskRow[];
  performAll: PerformAll;
  onClose(): void;
}

/** `unmark` gets all but the tasks that refused and have not moved on. */
export function usePerformAll(unmark?: (ids: number[]) => void): PerformAll {
  const decided = useDecided();
  return async (tasks, done, act) => {
    const refusals = new Map<number, unknown>();
    for (const task of tasks) await act(task).catch((error) => refusals.set(task.id, error));
    const ids = tasks.map(({ id }) => id);
    const accepted = ids.filter((id) => !refusals.has(id));
    if (accepted.length > 0) {
      toast(`${plural(accepted.length, "task")} ${done}`);
      decided(...accepted);
    }
    if (refusals.size > 0) {
      const causes = [...refusals].slice(0, 5).map(([id, why]) =>
        `#${id}: ${explain(why).message}`
      );
      toast([`${plural(refusals.size, "task")} not ${done}`, ...causes].join("\n"), "bad");
    }
    unmark?.(
      ids.filter((id) => !refusals.has(id) || isRefusal(refusals.get(id), "stale_decision")),
    );
  };
}
