import type { TaskDetail } from "../../../contract/tasks/tasks.ts";
import { blockAdvice } from "../../../display/controls.ts";
import { reasonWords } from "../../../display/states.ts";
import { currentStepName } from "../../../display/task/facts.ts";
import { needsPerson } from "../../../task/states.ts";
import { href } from "../../shell/router.ts";
import { withControlsNamed } from "../../ui/feedback/controls-named.ts";
import { Detail, Notice } from "../../ui/feedback/states.tsx";
import { Ago } from "../../ui/layout/time.tsx";
import { Landing } from "./landing.tsx";
import { LaneList, useLanes } from "./lanes.tsx";

/** What the task waits for, or what went wrong. */
export function Attention({ task }: { task: TaskDetail }) {
  const { id, state, block_reason, queued_reason, admit_not_before } = task;
  const stuck = useLanes(id).filter((lane) => needsPerson(lane.state));
  if (task.attached) {
    return (
      <Notice tone="attention" title="It is held while you are in its agent's own program">
        <p>It goes on when you leave that. If the program is gone already, resume the task.</p>
      </Notice>
    );
  }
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
      <Notice tone="bad" title={`Blocked: ${reasonWords(block_reason)}`}>
        <Detail text={blockAdvice("web", task.block_detail ?? "", task.id)} />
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
    return (
      <Notice
        tone="plain"
        title={
          <>
            On hold: {reasonWords(queued_reason)}; trying again <Ago time={admit_not_before} />
          </>
        }
      >
        {task.queued_detail && (
          <p class="prose">{withControlsNamed(task.queued_detail, task.id)}</p>
        )}
      </Notice>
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
