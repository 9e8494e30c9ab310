// What a person has to know of finished work, to decide on it.
import { plural } from "../../base/text.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { waitsOnPerson } from "../../task/dependencies.ts";
import { isUndecided } from "../../task/tries.ts";
import { joined } from "../format.ts";
import { reasonWords } from "../states.ts";
import type { Text } from "../text.ts";
import { CHECKED_WORDS } from "./checked.ts";
import { landingWord } from "./landing.ts";
import { sizeWords } from "./patch.ts";
import { isHeldUp, tasksNamed, waitLine, waitWords } from "./waits.ts";

/** `2 files, +10 -3`, `no changes`, or nothing if it has not been measured. */
export function changesWords({ changes }: Task): Text {
  return changes && (changes.files === 0 ? "no changes" : sizeWords(changes));
}

/** `3 commits behind`, or nothing for a task that has all of its base. */
export function behindWords({ changes }: Task): string {
  return changes?.behind && !changes.on_base ? `${plural(changes.behind, "commit")} behind` : "";
}

/** What its state alone does not say: `landed`, `no changes`, `after task 3`. */
export function standingWord(task: Task): string | undefined {
  const { id, state, queued_reason, waits_for, changes, tries } = task;
  if (queued_reason === "dependency") {
    return isHeldUp(task)
      ? waitWords(waits_for.filter(waitsOnPerson).slice(0, 1))
      : `after ${tasksNamed(waits_for.map(({ task_id }) => task_id))}`;
  }
  if ((tries?.picked ?? id) !== id) return "not picked";
  return landingWord(task) ?? (state === "done" && changes?.files === 0 ? "no changes" : undefined);
}

/** It lands by itself in a moment, or as soon as the landings ahead of it have. */
export function isAboutToLand(task: Task): boolean {
  return task.land && task.to_review && !whyNotLanded(task);
}

/** Why a done task that was to land by itself will not, until somebody acts. */
export function whyNotLanded(task: Task): string | undefined {
  if (!task.land || !task.to_review || task.land_due) return undefined;
  if (task.land_failure) return reasonWords(task.land_failure.reason);
  if (task.checked !== "passed") return CHECKED_WORDS[task.checked].label;
  if (isUndecided(task)) return "no try has been picked";
  if (task.open_chat_id || task.attached) return "a chat or an attached session holds it";
  const waits = task.waits_for.filter(waitsOnPerson);
  return waits.length > 0 ? waitWords(waits) : undefined;
}

/** How a task stands to others, as labelled rows. */
export function planFacts(task: Task): [string, string][] {
  const { after, tries, land, id } = task;
  const picked = tries?.picked && (tries.picked === id ? "this one" : `task ${tries.picked}`);
  return [
    ["after", joined("; it ", after.length > 0 && tasksNamed(after), waitLine(task))],
    ["tries", joined("; ", tries && tasksNamed(tries.ids), picked && `${picked} was picked`)],
    ["land", land ? "by itself, once it is done and its check has passed" : ""],
  ];
}
