import type { EditableStep } from "../../contract/tasks/tasks.ts";

/** One text that a retry can replace. */
export interface EditablePart {
  key: "prompt_override" | "run_override" | "check_override";
  noun: "prompt" | "command" | "check" | "project's check";
  text: string;
  /** What to call it in an editor, which colours by the extension. */
  file: string;
}

export function bodyOf({ id, type, text }: EditableStep): EditablePart {
  return type === "agent"
    ? { key: "prompt_override", noun: "prompt", text, file: `${id}.md` }
    : { key: "run_override", noun: "command", text, file: `${id}.sh` };
}

export function checkOf({ id, check: text, check_of }: EditableStep): EditablePart | undefined {
  const noun = check_of === "project" ? "project's check" : "check";
  return text === undefined ? text : { key: "check_override", noun, text, file: `${id}-check.sh` };
}

export function partsOf(step: EditableStep): EditablePart[] {
  const check = checkOf(step);
  return check ? [bodyOf(step), check] : [bodyOf(step)];
}
