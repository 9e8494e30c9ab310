import { useState } from "preact/hooks";
import type { LandFailure } from "../../../contract/tasks/landing.ts";
import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { reasonWords } from "../../../display/states.ts";
import {
  hasFailedToLand,
  isLanded,
  landedWords,
  PHASE_WORDS,
} from "../../../display/task/landing.ts";
import { Button } from "../../ui/controls/button.tsx";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Detail, Notice } from "../../ui/feedback/states.tsx";
import { reviewAnew } from "../../ui/task/seen-diff.ts";
import { Land } from "./actions/land.tsx";
import { Sync } from "./actions/sync.tsx";

/** How the task's landing stands, and after a failure what to do next. */
export function Landing({ task }: { task: TaskDetail }) {
  const { landing, land_failure: failure, base_branch } = task;
  if (landing) {
    return (
      <Notice tone="active" title={`Landing on ${base_branch}: ${PHASE_WORDS[landing.phase]}`} />
    );
  }
  if (failure && hasFailedToLand(task)) {
    if (failure.reason === "canceled") {
      return <Notice tone="plain" title="The landing was stopped" />;
    }
    return (
      <Notice
        tone="bad"
        title={`Not landed: ${reasonWords(failure.reason)}`}
      >
        <Detail text={failure.detail} />
        <NextStep task={task} failure={failure} />
      </Notice>
    );
  }
  if (!isLanded(task)) return null;
  const title = task.landed_sha ? `Landed ${landedWords(task)}` : `Its work is on ${base_branch}`;
  return <Notice tone="good" title={title} />;
}

/** A way on from a failed landing: the label of its button, and its dialog. */
type WayOn = [label: string, dialog: typeof Land, resolve?: true];

const SYNC: WayOn = ["Sync and resolve", Sync, true];

const WAYS_ON: Partial<Record<LandFailure["reason"], WayOn[]>> = {
  suspect_files: [["Choose what lands", Land]],
  merge_conflict: [SYNC, ["Land and resolve", Land, true]],
  check_failed: [SYNC],
};

function NextStep({ task, failure: { reason, hint } }: { task: TaskDetail; failure: LandFailure }) {
  const [open, setOpen] = useState<{ way: WayOn; task: TaskDetail }>();
  if (reason === "diff_changed") {
    return (
      <div>
        <Button onClick={() => reviewAnew(task.id)}>Review the diff again</Button>
      </div>
    );
  }
  const ways = WAYS_ON[reason];
  const [, Dialog, resolve] = open?.way ?? [];
  return (
    <>
      {reason !== "suspect_files" && <Detail text={withControlsNamed(hint, task.id)} />}
      {ways && (
        <div class="row">
          {ways.map((way) => (
            <Button key={way[0]} onClick={() => setOpen({ way, task })}>{way[0]}</Button>
          ))}
        </div>
      )}
      {Dialog && <Dialog task={open!.task} resolve={resolve} onClose={() => setOpen(undefined)} />}
    </>
  );
}
