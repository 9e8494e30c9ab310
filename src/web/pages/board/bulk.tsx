import { useState } from "preact/hooks";
import { plural } from "../../../base/text.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { useCommand } from "../../api/command.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { IconButton } from "../../ui/controls/icon.tsx";
import { explain, isRefusal } from "../../ui/feedback/explain.ts";
import { toast } from "../../ui/feedback/toast.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import {
  can,
  isDecision,
  perform,
  PLAIN_ACTIONS,
  type PlainAction,
  wordsFor,
} from "../../ui/task/actions.ts";
import { BulkLand } from "./bulk-land.tsx";

const DELETE = {
  label: "Delete",
  done: "deleted",
  warning: "Their records and transcripts are removed for good. Branches stay.",
};

type Act = (task: TaskRow) => Promise<unknown>;

interface Offer extends ReturnType<typeof wordsFor> {
  /** Oldest first, which is the order in which they would land. */
  tasks: TaskRow[];
  decides?: boolean;
  /** Absent for landing, whose dialog has the diffs to name. */
  act?: Act;
}

/** Acts on the marked tasks that allow it. Those that refuse stay marked, unless they moved on. */
export function BulkBar({ tasks, unmark }: { tasks: TaskRow[]; unmark(ids: number[]): void }) {
  const [asking, setAsking] = useState<Offer>();
  const { busy, run } = useCommand();

  async function performAll({ tasks, done }: Offer, act: Act): Promise<void> {
    const refusals = new Map<number, unknown>();
    for (const task of tasks) await act(task).catch((error) => refusals.set(task.id, error));
    const accepted = tasks.length - refusals.size;
    if (accepted > 0) toast(`${plural(accepted, "task")} ${done}`);
    if (refusals.size > 0) {
      const causes = [...refusals].slice(0, 5).map(([id, why]) =>
        `#${id}: ${explain(why).message}`
      );
      toast([`${plural(refusals.size, "task")} not ${done}`, ...causes].join("\n"), "bad");
    }
    const ids = tasks.map(({ id }) => id);
    unmark(ids.filter((id) => !refusals.has(id) || isRefusal(refusals.get(id), "stale_decision")));
  }
  const choose = (offer: Offer) => () => {
    const { act, warning } = offer;
    if (act && !warning) run(() => performAll(offer, act));
    else setAsking(offer);
  };
  const close = () => setAsking(undefined);

  return (
    <section class="bulk-bar row" aria-label="Selected tasks">
      <strong class="small">{tasks.length} selected</strong>
      {offersFor(tasks).map((offer) => (
        <Button
          key={offer.label}
          disabled={busy}
          onClick={choose(offer)}
        >
          {offer.label}
          {offer.tasks.length < tasks.length && ` (${offer.tasks.length})`}
        </Button>
      ))}
      <IconButton
        icon="close"
        label="Select none"
        onClick={() => unmark(tasks.map(({ id }) => id))}
      />
      {asking && !asking.act && (
        <BulkLand
          tasks={asking.tasks}
          perform={(act) => performAll(asking, act)}
          onClose={close}
        />
      )}
      {asking?.act && (
        <FormDialog
          title={`${asking.label}: ${plural(asking.tasks.length, "task")}`}
          submit={`${asking.label} ${asking.tasks.length === 1 ? "it" : "them"}`}
          onSubmit={() => performAll(asking, asking.act!)}
          onClose={close}
        >
          <p>{asking.warning}</p>
          {asking.decides && (
            <ul>
              {asking.tasks.map(({ id, title, step_name }) => (
                <li key={id} class="prose">#{id} {title}{step_name && `, at “${step_name}”`}</li>
              ))}
            </ul>
          )}
        </FormDialog>
      )}
    </section>
  );
}

function offersFor(marked: TaskRow[]): Offer[] {
  const tasks = marked.toSorted((a, b) => a.id - b.id);
  const offers: Offer[] = (Object.keys(PLAIN_ACTIONS) as PlainAction[]).map((action) => ({
    ...wordsFor(action),
    tasks: tasks.filter((task) => can(task, action)),
    decides: isDecision(action),
    act: action === "land" ? undefined : (task) => perform(action, task),
  }));
  offers.push({
    ...DELETE,
    tasks: tasks.filter(({ state }) => state === "archived"),
    act: ({ id }) => api.call("task_delete", { id }),
  });
  return offers.filter(({ tasks }) => tasks.length > 0);
}
