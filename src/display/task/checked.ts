import type { Task } from "../../contract/tasks/tasks.ts";
import type { Checked } from "../../task/checked.ts";
import { inTone } from "../format.ts";
import type { Tone } from "../states.ts";
import type { Text } from "../text.ts";

export const CHECKED_WORDS: Record<Checked, { label: string; tone: Tone }> = {
  passed: { label: "check passed", tone: "good" },
  failed: { label: "check failed", tone: "bad" },
  none: { label: "unchecked", tone: "attention" },
  stale: { label: "check stale", tone: "attention" },
};

type Known = Pick<Task, "checked" | "check_detail">;

/** `check passed` */
export function checkedWord({ checked }: Known): Text {
  const { label, tone } = CHECKED_WORDS[checked];
  return inTone(tone, label);
}

/** `, check passed` for a task that is done, as "done" alone says nothing of its work. */
export function afterDone(task: Task): Text {
  return task.state === "done" && [", ", checkedWord(task)];
}

/** Which check it was, or why there was none. */
export function checkDetail({ checked, check_detail }: Known): string {
  if (checked === "stale") return `the files have changed since ${check_detail} ran`;
  return check_detail ?? "";
}

/** `check passed: npm test` */
export function checkedLine(task: Known): Text {
  const detail = checkDetail(task);
  return [checkedWord(task), detail && `: ${detail}`];
}

/** `passed: npm test`, for a row that is labelled "checked". */
export function checkedFact(task: Known): Text {
  const detail = checkDetail(task);
  return [inTone(CHECKED_WORDS[task.checked].tone, task.checked), detail && `: ${detail}`];
}
