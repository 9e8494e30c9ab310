import type { LoopProgress, Task } from "../../contract/tasks/tasks.ts";
import { inStateColour, joined } from "../../display/format.ts";
import { stateWords } from "../../display/states.ts";
import { afterDone } from "../../display/task/checked.ts";
import { colourState, landingWord } from "../../display/task/landing.ts";
import { paint, type Text } from "../../display/text.ts";
import { clock } from "../layout/figures.ts";

export function stateWord(task: Task): string {
  const { state } = task;
  return (state === "done" && landingWord(task)) || stateWords(state);
}

/** A task's state in a word or three: `running loop 4/10`, `queued → 14:05`. */
export function standing(task: Task & { loop?: LoopProgress }, now: number): Text {
  const { state, loop, admit_not_before: until } = task;
  const note = joined(
    " ",
    state === "queued" && until && `→ ${clock(until, now)}`,
    task.pause_requested && "pausing",
    loop?.iteration && `loop ${loop.iteration}/${loop.total ?? loop.max_iterations}`,
  );
  const word = inStateColour(colourState(task), stateWord(task));
  return [word, afterDone(task), note && paint.dim(" ", note)];
}
