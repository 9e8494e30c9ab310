import { useRef } from "preact/hooks";
import { joined } from "../../../../display/format.ts";
import { isMerged } from "../../../../display/task/landing.ts";
import { tasksNamed } from "../../../../display/task/waits.ts";
import { api } from "../../../api/session.ts";
import { Segmented } from "../../../ui/controls/button.tsx";
import { useDraft } from "../../../ui/controls/draft.ts";
import { Check, TextField } from "../../../ui/controls/fields.tsx";
import { explain } from "../../../ui/feedback/explain.ts";
import { Loaded, Notice } from "../../../ui/feedback/states.tsx";
import { showWarnings } from "../../../ui/feedback/toast.tsx";
import { LandForecast } from "../../../ui/task/land-forecast.tsx";
import {
  inOrder,
  landAsShown,
  LandingList,
  unlandedBefore,
} from "../../../ui/task/landing-order.tsx";
import { useDecided } from "../../../ui/task/next.tsx";
import { useReviewed } from "../../../ui/task/seen-diff.ts";
import {
  type Choice,
  ShipDialog,
  type Shipment,
  type Suspects,
  withSuspects,
} from "../../../ui/task/ship-dialog.tsx";
import { UnaddedComments } from "../../review/comments.tsx";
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
  suspects: [] as [path: string, choice: Choice | undefined][],
};

type LandProps = Omit<ActionProps, "openComments"> & { resolve?: true };

export function Land({ task, resolve, onClose }: LandProps) {
  const { id, base_branch, land_failure: failure } = task;
  // A landing fails after its dialog has closed, and going again starts from what was asked then.
  const asked = useDraft(`land.${id}.asked`, USUAL);
  const last = failure ? asked.values : USUAL;
  const draft = useDraft(`land.${id}`, {
    ...last.options,
    ...resolve && { resolve },
    message: last.message,
    onto: "",
  });
  const { onto: typed, message, ...options } = draft.values;
  const onto = typed.trim() || undefined;
  const target = onto ?? (isMerged(task) ? "another branch" : base_branch);
  const takesMessage = options.strategy !== "rebase";
  const earlier = useEarlier(task);
  const decided = useDecided();
  async function land(shipment: Shipment, suspects: Suspects) {
    await earlier.land({ ...options, onto });
    const text = takesMessage && message ? message : undefined;
    const body = { ...options, ...shipment, onto, message: text };
    showWarnings(await api.call("task_land", { id, body }));
    asked.set({ options, message, suspects: [...suspects].filter(([, choice]) => choice) });
    decided(id, ...earlier.ids);
  }
  // Earlier choices last only while suspects remain: one for a file that has gone is refused.
  const named = failure?.reason === "suspect_files" ? failure.paths ?? [] : [];
  const isAlone = earlier.ids.length === 0;
  return (
    <ShipDialog
      task={task}
      draft={draft}
      title={`Land on ${target}`}
      submit={isAlone ? "Land" : `Land ${tasksNamed([...earlier.ids, id])}`}
      disabled={!earlier.isReady}
      suspects={named.length > 0 ? withSuspects(new Map(last.suspects), named) : undefined}
      onSubmit={land}
      onClose={onClose}
    >
      {!isAlone && (
        <Notice tone="plain" title="It builds on work that has to land first">
          <Loaded query={earlier.query}>
            {(all) => <LandingList all={all} check={options.check} onto={onto} />}
          </Loaded>
        </Notice>
      )}
      <p>The work goes onto {target}, in your repository. Nothing is pushed.</p>
      <LandForecast id={id} check={options.check} onto={onto} />
      <UnaddedComments taskId={id} />
      <Segmented
        label="Strategy"
        options={STRATEGIES}
        value={options.strategy}
        onChange={(strategy) => draft.set({ strategy })}
      />
      {takesMessage && (
        <TextField
          label={isAlone ? "Commit message" : `Commit message of task ${id}`}
          rows={3}
          placeholder="From the task's title and commits"
          {...draft.text("message")}
        />
      )}
      <TextField
        mono
        required={isMerged(task)}
        label="Onto"
        placeholder={isMerged(task) ? "" : base_branch}
        hint="Another local branch becomes the base of this task, and of those after it"
        {...draft.text("onto")}
      />
      <div class="stack tight">
        <Check label="Run the check on the result first" {...draft.flag("check")} />
        <Check label="Let an agent try to resolve conflicts" {...draft.flag("resolve")} />
        <Check
          label={`Archive the task${isAlone ? "" : "s"} afterwards`}
          {...draft.flag("archive")}
        />
      </div>
    </ShipDialog>
  );
}

/** The tasks that have to land first. Sending the form again asks for none of them twice. */
function useEarlier(task: LandProps["task"]) {
  const ids = unlandedBefore([task]);
  const query = useReviewed(ids);
  const queued = useRef(new Set<number>()).current;
  return {
    ids,
    query,
    isReady: query.data?.every(({ kind }) => kind !== "changed") ?? false,
    async land(terms: typeof USUAL.options & { onto?: string }) {
      for (const reviewed of inOrder(query.data!).filter(({ task }) => !queued.has(task.id))) {
        // As it came, a stale diff would be taken for that of the dialog's own task.
        await landAsShown(reviewed, terms).catch((cause) => {
          const { message, hint } = explain(cause);
          throw new Error(joined("\n", message, hint), { cause });
        });
        queued.add(reviewed.task.id);
      }
    },
  };
}
