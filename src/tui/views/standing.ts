import type { LoopProgress, Task } from "../../contract/tasks/tasks.ts";
import { inStateColour, joined } from "../../display/format.ts";
import { stateWords } from "../../display/states.ts";
import { afterDone } from "../../display/task/checked.ts";
import { colourState, landingWord } from "../../display/task/landing.ts";
import { paint, type Text } from "../../display/text.ts";
import { clock } from "../layout/figures.ts";

export function stateWord(task: Task): string {
  const { state } = task;
  if (isPassedOver(task)) return "not picked";
  return (state === "done" && landingWord(task)) || stateWords(state);
}

export function isPassedOver({ id, tries }: Task): boolean {
  return (tries?.picked ?? id) !== id;
}

export function hasNoChanges(task: Task): boolean {
  return task.state === "done" && task.changes?.files === 0 && !landingWord(task);
}

/** `after 4, 5` */
export function afterWords({ waits_for }: Task): string {
  return `after ${waits_for.map(({ task_id }) => task_id).join(", ")}`;
}

/** A task's state in a word or three: `running loop 4/10`, `queued → 14:05`. */
export function standing(task: Task & { loop?: LoopProgress }, now: number): Text {
  const { state, loop, admit_not_before: until } = task;
  const note = joined(
    " ",
    state === "queued" && until && `→ ${clock(until, now)}`,
    task.queued_reason === "dependency" && afterWords(task),
    task.pause_requested && "pausing",
    loop?.iteration && `loop ${loop.iteration}/${loop.total ?? loop.max_iterations}`,
  );
  const outcome = hasNoChanges(task) ? paint.dim(", no changes") : afterDone(task);
  const word = inStateColour(colourState(task), stateWord(task));
  return [word, outcome, note && paint.dim(" ", note)];
}
