import type { ComponentType } from "preact";
import { useState } from "preact/hooks";
import type { LandFailure } from "../../../contract/tasks/landing.ts";
import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { reasonWords } from "../../../display/states.ts";
import { FIX_THE_LANDING, LAND_FIXES, type LandFix } from "../../../display/task/land-fixes.ts";
import {
  hasFailedToLand,
  isLanded,
  landedWords,
  mergedWords,
  PHASE_WORDS,
} from "../../../display/task/landing.ts";
import { render } from "../../../display/text.ts";
import { api } from "../../api/session.ts";
import { Button } from "../../ui/controls/button.tsx";
import { useDraft } from "../../ui/controls/draft.ts";
import { TextField } from "../../ui/controls/fields.tsx";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Detail, Notice } from "../../ui/feedback/states.tsx";
import { FormDialog } from "../../ui/layout/dialog.tsx";
import { reviewAnew } from "../../ui/task/seen-diff.ts";
import { useStarted } from "./actions/agent-work.tsx";
import type { ActionProps } from "./actions/dialog.ts";
import { Archive } from "./actions/finish.tsx";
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
    const wasStopped = failure.reason === "canceled";
    return (
      <Notice
        tone={wasStopped ? "plain" : "bad"}
        title={wasStopped
          ? "The landing was stopped"
          : `Not landed: ${reasonWords(failure.reason)}`}
      >
        {!wasStopped && <Detail text={failure.detail} />}
        <Fixes task={task} failure={failure} />
      </Notice>
    );
  }
  if (mergedWords(task)) return <Notice tone="good" title={mergedWords(task)} />;
  if (!isLanded(task)) return null;
  const title = task.landed_sha ? `Landed ${landedWords(task)}` : `Its work is on ${base_branch}`;
  return <Notice tone="good" title={title} />;
}

/** Each fix's button, with the dialog that it opens. */
const FIXES: Record<LandFix, [label: string, dialog?: ComponentType<ActionProps>]> = {
  sync: ["Sync and resolve", (props) => <Sync resolve {...props} />],
  resolve: ["Land and resolve", (props) => <Land resolve {...props} />],
  follow_up: ["Have the agent fix it", FixByAgent],
  choose: ["Choose what lands", Land],
  review: ["Review the diff again"],
  archive: ["Archive the task", Archive],
  again: ["Land again", Land],
};

function Fixes({ task, failure: { reason, hint } }: { task: TaskDetail; failure: LandFailure }) {
  const [open, setOpen] = useState<{ fix: LandFix; task: TaskDetail }>();
  const Dialog = open && FIXES[open.fix][1];
  const choose = (fix: LandFix) => fix === "review" ? reviewAnew(task.id) : setOpen({ fix, task });
  // For these the hint is only the first button's command.
  const isPlain = reason === "suspect_files" || reason === "diff_changed";
  return (
    <>
      {!isPlain && <Detail text={withControlsNamed(hint, task.id)} />}
      <div class="row">
        {LAND_FIXES[reason].map((fix) => (
          <Button key={fix} onClick={() => choose(fix)}>{FIXES[fix][0]}</Button>
        ))}
      </div>
      {Dialog && <Dialog task={open.task} openComments={0} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function FixByAgent({ task: { id, land_failure }, onClose }: ActionProps) {
  const draft = useDraft(`fix-landing.${id}`, { prompt: FIX_THE_LANDING });
  const started = useStarted();
  return (
    <FormDialog
      title="Follow up on the failed landing"
      submit="Send to the agent"
      draft={draft}
      onSubmit={() => api.call("task_follow_up", { id, body: draft.values }).then(started)}
      onClose={onClose}
    >
      <TextField autofocus required label="Prompt" rows={3} {...draft.text("prompt")} />
      <p>The agent also gets this:</p>
      <pre class="code-block">{render(land_failure!.detail.trim(), false)}</pre>
    </FormDialog>
  );
}
