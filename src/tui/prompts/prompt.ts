import { paint, type Text } from "../../display/text.ts";
import type { Frame } from "../core/frame.ts";
import type { Input } from "../terminal/keys.ts";

/** The user left a prompt with `esc`. It ends the command that asked, without a word. */
export class Cancelled extends Error {
  override name = "Cancelled";
}

export type Finish<Answer> = (answer: Answer | Cancelled) => void;

/** It takes the footer's place, and every key. */
export interface Prompt {
  /** One key settles it, so a key that is held or pressed twice is not heard. */
  readonly decides?: boolean;
  draw(frame: Frame): Text[];
  hear(input: Input): void | Promise<void>;
}

export const ASKING = paint.cyan("? ");

export function hintLine(hints: readonly (readonly [key: string, does: string] | false)[]): Text {
  return hints.filter((hint) => hint !== false)
    .map(([key, does], index) => [index > 0 && "  ", paint.bold(key), " ", paint.dim(does)]);
}

export function keyOf(input: Input): string {
  return "key" in input ? input.key : "";
}
