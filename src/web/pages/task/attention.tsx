import { useState } from "preact/hooks";
import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { currentStepName } from "../../../display/task/facts.ts";
import {
  hasFailedToLand,
  isLanded,
  landedWords,
  PHASE_WORDS,
} from "../../../display/task/landing.ts";
import { render } from "../../../display/text.ts";
import type { LandReason } from "../../../task/landing.ts";
import { needsPerson } from "../../../task/states.ts";
import { href } from "../../shell/router.ts";
import { Button } from "../../ui/controls/button.tsx";
import { Notice } from "../../ui/feedback/states.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { spaced } from "../../ui/task/standing.tsx";
import { Land } from "./actions/finish.tsx";
import { LaneList, useLanes } from "./lanes.tsx";

/** What the task waits for, or what went wrong. */
export function Attention({ task }: { task: TaskDetail }) {
  const { id, state, block_reason, queued_reason, admit_not_before } = task;
  const stuck = useLanes(id).filter((lane) => needsPerson(lane.state));
  if (task.open_chat_id) {
    return (
      <Notice tone="plain" title="A chat has this task's worktree">
        <p>
          <a href={href(`/chats/${task.open_chat_id}`)}>Close the chat</a> to act on the task.
        </p>
      </Notice>
    );
  }
  if (state === "blocked" && block_reason) {
    return (
      <Notice tone="bad" title={`Blocked: ${spaced(block_reason)}`}>
        <Detail text={task.block_detail} />
        <LaneList lanes={stuck} />
      </Notice>
    );
  }
  if (state === "awaiting_gate") {
    const gate = task.steps?.findLast((run) =>
      run.step_type === "manual" && run.state === "running"
    );
    return (
      <Notice
        tone="attention"
        title={`Waiting for your approval: ${gate?.step_name ?? currentStepName(task)}`}
      >
        <Detail text={gate?.result_summary} />
      </Notice>
    );
  }
  if (queued_reason && admit_not_before) {
    const cause = queued_reason === "usage_limit"
      ? "The agent's usage limit is reached"
      : "Backing off after a failure";
    return (
      <Notice
        tone="plain"
        title={
          <>
            {cause}; trying again <Ago time={admit_not_before} />
          </>
        }
      />
    );
  }
  if (state === "awaiting_children" && stuck.length > 0) {
    return (
      <Notice tone="attention" title="Lanes need you">
        <LaneList lanes={stuck} />
      </Notice>
    );
  }
  if (task.pause_requested) {
    return <Notice tone="plain" title="It will pause before its next step" />;
  }
  return <Landing task={task} />;
}

/** For the reasons whose names do not speak for themselves. */
const FAILURE_WORDS: Partial<Record<LandReason, string>> = {
  suspect_files: "some files may not belong in the repository",
  hook_refused: "your pre-commit hook did not accept the uncommitted work",
  diff_changed: "what would land is not the diff that was shown",
};

function Landing({ task }: { task: TaskDetail }) {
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
        title={`Not landed: ${FAILURE_WORDS[failure.reason] ?? spaced(failure.reason)}`}
      >
        <Detail text={failure.detail} />
        {failure.reason === "suspect_files"
          ? <ChooseFiles task={task} />
          : <Detail text={failure.hint} />}
      </Notice>
    );
  }
  return isLanded(task) ? <Notice tone="good" title={`Landed ${landedWords(task)}`} /> : null;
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

function Detail({ text }: { text?: string | null }) {
  return text ? <p class="prose">{render(text.trim(), false)}</p> : null;
}
