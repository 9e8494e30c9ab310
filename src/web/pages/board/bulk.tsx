import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../../base/text.ts";
import type { Task, TaskRow } from "../../../contract/tasks/tasks.ts";
import { useCommand } from "../../api/command.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { IconButton } from "../../ui/controls/icon.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import {
  can,
  isDecision,
  perform,
  PLAIN_ACTIONS,
  type PlainAction,
  wordsFor,
} from "../../ui/task/actions.ts";
import { inLandingOrder } from "../../ui/task/queue.ts";
import { BulkArchive } from "./bulk-archive.tsx";
import { BulkLand } from "./bulk-land.tsx";
import { type BulkProps, usePerformAll } from "./perform-all.tsx";

const DELETE = {
  label: "Delete",
  done: "deleted",
  warning: "Their records and transcripts are removed for good. Branches stay.",
};

interface Simple extends ReturnType<typeof wordsFor> {
  decides?: boolean;
  act(task: Task): Promise<unknown>;
}

type Offer = { tasks: TaskRow[] } & (Simple | { label: string; dialog: ComponentType<BulkProps> });

interface BulkBarProps {
  tasks: TaskRow[];
  /** What the selection leaves out. */
  note?: string;
  unmark(ids: number[]): void;
}

/** Acts on the marked tasks that allow it. Those that refuse stay marked, unless they moved on. */
export function BulkBar({ tasks, note, unmark }: BulkBarProps) {
  const [asking, setAsking] = useState<Offer>();
  const { busy, run } = useCommand();
  const onClose = () => setAsking(undefined);
  const performAll = usePerformAll(onClose, unmark);
  const choose = (offer: Offer) => () => {
    if ("dialog" in offer || offer.warning) setAsking(offer);
    else run(() => performAll(offer.tasks, offer.done, offer.act));
  };
  const shared = { performAll, onClose };

  return (
    <section class="bulk-bar row" aria-label="Selected tasks">
      <strong class="small" role="status">{tasks.length} selected</strong>
      {note && <span class="muted small">{note}</span>}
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
      {asking &&
        ("dialog" in asking
          ? <asking.dialog tasks={asking.tasks} {...shared} />
          : <Confirmation {...asking} {...shared} />)}
    </section>
  );
}

function Confirmation(props: BulkProps & Simple) {
  const { tasks, label, done, warning, decides, act, performAll, onClose } = props;
  return (
    <FormDialog
      title={`${label}: ${plural(tasks.length, "task")}`}
      submit={`${label} ${tasks.length === 1 ? "it" : "them"}`}
      onSubmit={() => performAll(tasks, done, act)}
      onClose={onClose}
    >
      <p>{warning}</p>
      {decides && (
        <ul>
          {tasks.map(({ id, title, step_name }) => (
            <li key={id} class="prose">#{id} {title}{step_name && `, at “${step_name}”`}</li>
          ))}
        </ul>
      )}
    </FormDialog>
  );
}

function offersFor(marked: TaskRow[]): Offer[] {
  // Stopping one that runs frees its slot, in which a queued one would start.
  const isQueued = ({ state }: Task) => Number(state === "queued");
  const ordered = inLandingOrder(marked).sort((a, b) => isQueued(b) - isQueued(a));
  const offers = (Object.keys(PLAIN_ACTIONS) as PlainAction[]).map((action): Offer => {
    const offer = { ...wordsFor(action), tasks: ordered.filter((task) => can(task, action)) };
    if (action === "land") return { ...offer, dialog: BulkLand };
    if (action === "archive") return { ...offer, dialog: BulkArchive };
    return { ...offer, decides: isDecision(action), act: (task) => perform(action, task) };
  });
  offers.push({
    ...DELETE,
    // Newest first, as a lane keeps its parent from being deleted.
    tasks: marked.filter(({ state }) => state === "archived").sort((a, b) => b.id - a.id),
    act: ({ id }) => api.call("task_delete", { id }),
  });
  return offers.filter(({ tasks }) => tasks.length > 0);
}
