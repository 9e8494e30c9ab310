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
import { Detail, Notice } from "../../ui/feedback/states.tsx";
import { reviewAnew } from "../../ui/task/seen-diff.ts";
import { Land } from "./actions/finish.tsx";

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
  return isLanded(task) ? <Notice tone="good" title={`Landed ${landedWords(task)}`} /> : null;
}

function NextStep({ task, failure }: { task: TaskDetail; failure: LandFailure }) {
  if (failure.reason === "suspect_files") return <ChooseFiles task={task} />;
  if (failure.reason !== "diff_changed") return <Detail text={failure.hint} />;
  return (
    <div>
      <Button onClick={() => reviewAnew(task.id)}>Review the diff again</Button>
    </div>
  );
}

function ChooseFiles({ task }: { task: TaskDetail }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <div>
      <Button onClick={() => setOpen(true)}>Choose what lands</Button>
      {isOpen && <Land task={task} onClose={() => setOpen(false)} />}
    </div>
  );
}
