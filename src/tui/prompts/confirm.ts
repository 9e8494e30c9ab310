import { paint, type Text } from "../../display/text.ts";
import { clip, wrap } from "../layout/fit.ts";
import { ASKING, Cancelled, type Finish, hintLine, keyOf, type Prompt } from "./prompt.ts";

export function confirmLines(question: string, detail: Text, width: number): Text[] {
  return [...wrap(paint.bold(question), width, ASKING), ...detail ? wrap(detail, width, "  ") : []];
}

/** Only `y` agrees, so that a second `enter` does no harm. */
export function confirmPrompt(question: string, detail: Text, finish: Finish<boolean>): Prompt {
  return {
    decides: true,
    draw: ({ width, height }) => [
      ...clip(confirmLines(question, detail, width), height - 1),
      hintLine([["y", "yes"], ["n", "no"]]),
    ],
    hear(input) {
      const key = keyOf(input).toLowerCase();
      if (key === "esc") finish(new Cancelled());
      else if (["y", "n", "enter"].includes(key)) finish(key === "y");
    },
  };
}
