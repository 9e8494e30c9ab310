import { useLayoutEffect } from "preact/hooks";
import { plural } from "../../../base/text.ts";
import type { Task, TaskRow } from "../../../contract/tasks/tasks.ts";
import { Cell, useCell } from "../../api/cell.ts";
import { Button } from "../../ui/controls/button.tsx";
import { explain, isRefusal } from "../../ui/feedback/explain.ts";
import { toast } from "../../ui/feedback/toast.tsx";
import { Dialog } from "../../ui/layout/dialog.tsx";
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

interface Outcome {
  accepted: number[];
  refusals: Map<number, unknown>;
}

interface Progress extends Outcome {
  total: number;
  done: string;
  current: Task;
  isStopping: boolean;
}

/** Outside the components, as the rows and buttons that start an action vanish while it goes on. */
const underWay = new Cell<Progress | undefined>(undefined);

function stop(): void {
  underWay.value &&= { ...underWay.value, isStopping: true };
}

/**
 * `onStart` closes what asked, to make way for the progress. `unmark` gets the tasks that are dealt
 * with: not those that were never reached, nor those that refused and have not moved on.
 */
export function usePerformAll(onStart: () => void, unmark?: (ids: number[]) => void): PerformAll {
  const decided = useDecided();
  return async (tasks, done, act) => {
    if (underWay.value) return;
    onStart();
    const outcome: Outcome = { accepted: [], refusals: new Map() };
    const { accepted, refusals } = outcome;
    for (const current of tasks) {
      underWay.value = { ...outcome, total: tasks.length, done, current, isStopping: false };
      const { id } = current;
      await act(current).then(() => accepted.push(id), (error) => refusals.set(id, error));
      if (underWay.value.isStopping) break;
    }
    underWay.value = undefined;
    report(outcome, tasks.length, done);
    if (accepted.length > 0) decided(...accepted);
    const movedOn = [...refusals].filter(([, why]) => isRefusal(why, "stale_decision"));
    unmark?.([...accepted, ...movedOn.map(([id]) => id)]);
  };
}

function report({ accepted, refusals }: Outcome, total: number, done: string): void {
  const left = total - accepted.length - refusals.size;
  if (left > 0) {
    toast(
      `Stopped: ${accepted.length} of ${total} tasks ${done}, ${left} not touched`,
      "attention",
    );
  } else if (accepted.length > 0) toast(`${plural(accepted.length, "task")} ${done}`);
  if (refusals.size === 0) return;
  const causes = [...refusals].slice(0, 5).map(([id, why]) => `#${id}: ${explain(why).message}`);
  toast([`${plural(refusals.size, "task")} not ${done}`, ...causes].join("\n"), "bad");
}

/** Closing it stops the action, and so does leaving the page: none goes on out of sight. */
export function BulkProgress() {
  const progress = useCell(underWay);
  useLayoutEffect(() => stop, []);
  if (!progress || progress.total === 1) return null;
  const { accepted, refusals, total, done, current, isStopping } = progress;
  return (
    <Dialog title={`Working on ${total} tasks`} onClose={stop}>
      <div class="stack bulk-progress">
        <progress aria-label="Progress" max={total} value={accepted.length + refusals.size} />
        <p class="numeric" role="status">
          {accepted.length} of {total} {done}
          {refusals.size > 0 && `, ${refusals.size} refused`}
        </p>
        <p class="truncate muted small">
          {isStopping ? "Stopping after" : "Now"} #{current.id} {current.title}
        </p>
        <div class="row form-buttons">
          <Button disabled={isStopping} onClick={stop}>Stop</Button>
        </div>
      </div>
    </Dialog>
  );
}
