import { oneLine, paint, type Text } from "../../display/text.ts";
import { widthOf, wrap } from "../layout/fit.ts";
import { visible } from "../layout/list.ts";
import { toSpans } from "../layout/spans.ts";
import { edited, type Line, lineOf, textOf, withCaret } from "./line.ts";
import { ASKING, Cancelled, type Finish, hintLine, keyOf, type Prompt } from "./prompt.ts";

export interface TextQuestion {
  label: string;
  initial?: string;
  /** Tells its draft from others of the same subject (see `Questions.about`). Default: the label. */
  name?: string;
  /** The field of the request that it fills. If the daemon refuses that, it is asked again. */
  field?: string;
  /** Shown dim while nothing is typed. */
  placeholder?: string;
  /** It may hold several lines, and `ctrl+g` opens it in `$EDITOR`. */
  long?: boolean;
  /** Blank is refused. */
  required?: boolean;
  /** Says what is wrong with an answer, which then stays to be fixed. */
  check?(text: string): string | undefined;
  /** Hears each change. */
  typed?(text: string): void;
}

const MOST_LINES = 8;

export function textPrompt(
  question: TextQuestion,
  finish: Finish<string>,
  edit: (text: string) => Promise<string>,
  { kept, refusal }: { kept?: string; refusal?: string },
): Prompt {
  const { label, initial = "", placeholder, long } = question;
  let line = lineOf(kept ?? initial);
  let isRestored = kept !== undefined;
  let fault = refusal;

  function change(to: Line) {
    line = to;
    fault = undefined;
    question.typed?.(textOf(line));
  }

  function submit() {
    const text = textOf(line);
    fault = question.required && !text.trim() ? "This needs an answer" : question.check?.(text);
    if (!fault) finish(text);
  }

  return {
    draw({ width, height }) {
      const head: Text = [ASKING, paint.bold(label), " "];
      const body = [withCaret(line), !textOf(line) && paint.dim(placeholder)];
      const isBeside = widthOf(head) < width / 2;
      // One column is left for the caret after a full line.
      const lines = wrap(body, width - 1, isBeside ? head : "  ");
      const caret = lines.findIndex((each) => toSpans(each).some((span) => span.caret));
      const { shown, more } = visible(lines, caret, Math.min(MOST_LINES, height - 3));
      return [
        ...isBeside ? [] : wrap(paint.bold(label), width, ASKING),
        ...shown,
        ...more,
        ...fault ? wrap(paint.red(fault), width, "  ") : [],
        hintLine([
          ["enter", "accept"],
          !!long && ["ctrl+g", "editor"],
          isRestored && ["ctrl+x", "discard"],
          ["esc", "cancel"],
        ]),
      ];
    },
    hear(input) {
      const key = keyOf(input);
      if (key === "esc") return finish(new Cancelled());
      if (key === "enter") return submit();
      if (isRestored && key === "ctrl+x") {
        isRestored = false;
        return change(lineOf(initial));
      }
      if (long && key === "ctrl+g") {
        return edit(textOf(line)).then((text) => change(lineOf(text.trimEnd())));
      }
      if (long && key === "alt+enter") input = { paste: "\n" };
      if (!long && "paste" in input) input = { paste: oneLine(input.paste) };
      change(edited(line, input));
    },
  };
}
