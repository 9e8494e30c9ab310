import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import type { TaskDetail } from "../../../../contract/tasks/tasks.ts";
import { isMerged } from "../../../../display/task/landing.ts";
import { isHeldUp } from "../../../../display/task/waits.ts";
import { api } from "../../../api/session.ts";
import { href, navigate } from "../../../shell/router.ts";
import { Button } from "../../../ui/controls/button.tsx";
import { Menu } from "../../../ui/controls/menu.tsx";
import { useJustChanged } from "../../../ui/controls/repeats.ts";
import { toast, toastError } from "../../../ui/feedback/toast.tsx";
import { FormDialog } from "../../../ui/layout/dialog.tsx";
import { can, isDecision, isUnderWay, perform, wordsFor } from "../../../ui/task/actions.ts";
import { type Decided, useDecided } from "../../../ui/task/next.tsx";
import { showNewestDiff } from "../../../ui/task/seen-diff.ts";
import { Chat, FollowUp, Repair, Revise } from "./agent-work.tsx";
import { type ActionProps, taskAtStep } from "./dialog.ts";
import { Edit } from "./edit.tsx";
import { Archive, Delete } from "./finish.tsx";
import { Land } from "./land.tsx";
import { Pick } from "./pick.tsx";
import { Rewind } from "./rewind.tsx";
import { Priority, RaiseCap, RetryChanged } from "./steer.tsx";
import { Sync } from "./sync.tsx";

/** Something that can be done now: at once, or through a dialog. */
interface Offer {
  label: string;
  /** Otherwise it is in the menu. */
  shown?: boolean;
  /** It decides the gate or block that is on show. */
  decides?: boolean;
  act?(): Promise<unknown>;
  dialog?: ComponentType<ActionProps>;
}

type Immediate = Parameters<typeof perform>[0];

export function ActionBar({ task, openComments }: Omit<ActionProps, "onClose">) {
  const [asking, setAsking] = useState<Offer & { task: TaskDetail }>();
  const isNew = useJustChanged(task.decision);
  const [busy, setBusy] = useState(false);
  const choose = (offer: Offer) => () => {
    if (!offer.act) return setAsking({ ...offer, task });
    setBusy(true);
    offer.act().catch(toastError).finally(() => setBusy(false));
  };
  const isHeld = (offer: Offer) => busy || (isNew && !!offer.decides);
  const offers = offersFor(task, openComments, useDecided());
  const rest = offers.filter(({ shown }) => !shown);
  const needsPress = !isUnderWay(task) && !task.landing;
  return (
    <>
      {offers.filter(({ shown }) => shown).map((offer, index) => (
        <Button
          // A press that began on one gate's button must not end on the next one's.
          key={offer.decides ? `${offer.label} ${task.decision}` : offer.label}
          kind={index === 0 && needsPress ? "primary" : undefined}
          disabled={isHeld(offer)}
          onClick={choose(offer)}
        >
          {offer.label}
        </Button>
      ))}
      {rest.length > 0 && (
        <Menu
          label="More actions"
          items={rest.map((offer) => ({
            ...offer,
            disabled: isHeld(offer),
            onClick: choose(offer),
          }))}
        />
      )}
      {asking?.dialog && (
        <asking.dialog
          task={asking.task}
          openComments={openComments}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}

/** The most natural next move comes first. */
function offersFor(task: TaskDetail, openComments: number, decided: Decided): Offer[] {
  const { id, state, changes, project_id } = task;
  const isOwn = task.parent_task_id === null && state !== "archived";
  const hasWork = state === "done" && !isMerged(task) && changes?.files !== 0;
  const when = (action: string, offer: Offer) => can(task, action) && offer;
  const plain = (action: Immediate, shown: boolean) =>
    when(action, { ...plainOffer(task, action, decided), shown });
  const revise = when("revise", {
    label: "Revise",
    shown: state !== "aborted" || openComments > 0,
    dialog: Revise,
  });
  return [
    openComments > 0 && revise,
    plain("approve", true),
    plain("resume", true),
    task.block_reason === "cost_limit" &&
    when("retry", { label: "Raise the cap", shown: true, dialog: RaiseCap }),
    plain("retry", state === "blocked"),
    when("pick", { label: "Pick", shown: state === "done", dialog: Pick }),
    when("land", { label: "Land", shown: hasWork, dialog: Land }),
    when("sync", { label: "Sync", shown: hasWork && !!changes?.behind, dialog: Sync }),
    when("archive", {
      label: "Archive",
      shown: !hasWork || !(can(task, "land") || can(task, "pick")),
      dialog: Archive,
    }),
    openComments === 0 && revise,
    when("repair", { label: "Repair", shown: true, dialog: Repair }),
    when("follow_up", { label: "Follow up", shown: state === "aborted", dialog: FollowUp }),
    isOwn && { label: "Edit", shown: can(task, "edit"), dialog: Edit },
    !task.pause_requested && plain("pause", !isHeldUp(task)),
    when("retry", { label: "Retry with changes", dialog: RetryChanged }),
    task.worktree_path !== null && when("chat", { label: "Chat in the worktree", dialog: Chat }),
    when("rewind", { label: "Rewind", dialog: Rewind }),
    isMerged(task) && task.available_actions.includes("land") &&
    { label: "Put on another branch", dialog: Land },
    when("priority", { label: "Set priority", dialog: Priority }),
    isOwn && {
      label: "New task after this one",
      act: () => Promise.resolve(navigate(href("/new", { project: project_id, after: id }))),
    },
    plain("reject", false),
    plain("skip", false),
    plain("cancel", isUnderWay(task)),
    task.landing !== null &&
    { label: "Stop landing", shown: true, act: () => api.call("task_land_cancel", { id }) },
    when("delete", { label: "Delete", dialog: Delete }),
  ].filter((offer) => offer !== false);
}

function plainOffer(task: TaskDetail, action: Immediate, decided: Decided): Offer {
  const decides = isDecision(action);
  const { label: verb, done, warning } = wordsFor(action);
  // Alone, the word would read as "never mind".
  const label = action === "cancel" ? "Cancel task" : verb;
  async function act() {
    if (isUnderWay(await perform(action, task))) showNewestDiff();
    toast(`Task ${task.id} ${done}`);
    if (action !== "pause") decided(task.id);
  }
  if (!warning) return { label, decides, act };
  const dialog = ({ onClose }: ActionProps) => (
    <FormDialog
      danger
      title={`${verb}: ${decides ? taskAtStep(task) : `task ${task.id}`}`}
      submit={label}
      onSubmit={act}
      onClose={onClose}
    >
      <p>{warning}</p>
    </FormDialog>
  );
  return { label, decides, dialog };
}
