import { oneLine, paint, render, type Text } from "../../display/text.ts";
import { columns } from "../layout/columns.ts";
import { clip, wrap } from "../layout/fit.ts";
import { clamp, matches, pointer, visible } from "../layout/list.ts";
import { edited, lineOf, textOf, withCaret } from "./line.ts";
import { ASKING, Cancelled, type Finish, hintLine, keyOf, type Prompt } from "./prompt.ts";

export interface Choice<Value> {
  value: Value;
  label: string;
  /** Shown dim beside the label, and searched too. */
  note?: Text;
  /** Why it cannot be chosen. It is listed all the same, so that nobody wonders where it went. */
  fault?: string;
}

export interface PickQuestion<Value> {
  label: string;
  choices: readonly Choice<Value>[];
  /** Where the cursor starts. */
  initial?: Value;
  /** Makes a value of typed text that is no choice. */
  other?(text: string): Value;
}

const MOST_ROWS = 10;
const FAULT_LINES = 3;
const STEPS: Record<string, number> = { up: -1, down: 1, pgup: -MOST_ROWS, pgdown: MOST_ROWS };

/** Typing filters the choices. With `ticked`, `tab` ticks any number of them. */
export function pickPrompt<Value>(
  question: PickQuestion<Value>,
  finish: Finish<Value[]>,
  ticked?: Set<Value>,
): Prompt {
  let line = lineOf("");
  let found = question.choices;
  let cursor = Math.max(0, found.findIndex(({ value }) => value === question.initial));

  function accept() {
    const values = question.choices.map(({ value }) => value);
    if (ticked) finish(values.filter((value) => ticked.has(value)));
    else if (found[cursor] && !found[cursor]!.fault) finish([found[cursor]!.value]);
  }

  return {
    draw({ width, height }) {
      const why = found[cursor]?.fault;
      const refusal = why ? clip(wrap(paint.red(why), width, "  "), FAULT_LINES) : [];
      const room = Math.min(MOST_ROWS, height - 2 - refusal.length);
      const { start, shown, more } = visible(found, cursor, room);
      const rows = shown.map(({ value, label, note }, at) => [
        ticked && (ticked.has(value) ? "[x]" : "[ ]"),
        start + at === cursor ? paint.bold(label) : label,
        paint.dim(note),
      ]);
      return [
        [ASKING, paint.bold(question.label), " ", withCaret(line)],
        ...columns([{}, { min: 34 }, { min: 8 }], rows, width - 2)
          .map((row, at) => [pointer(start + at === cursor), row]),
        ...found.length > 0 ? more : [paint.dim("  Nothing matches")],
        ...refusal,
        hintLine([
          ["type", question.other ? "to filter or name another" : "to filter"],
          !!ticked && ["tab", "tick"],
          ["enter", ticked ? "accept" : "choose"],
          ["esc", "cancel"],
        ]),
      ];
    },
    hear(input) {
      const key = keyOf(input);
      if (key === "esc") return finish(new Cancelled());
      if (key === "enter") return accept();
      if (Object.hasOwn(STEPS, key)) {
        return void (cursor = clamp(cursor + STEPS[key]!, found.length));
      }
      const choice = found[cursor];
      if (ticked && choice && (key === "tab" || (key === "space" && !textOf(line)))) {
        return void (ticked.delete(choice.value) || ticked.add(choice.value));
      }
      const was = textOf(line);
      line = edited(line, "paste" in input ? { paste: oneLine(input.paste) } : input);
      if (textOf(line) === was) return;
      found = search(question, textOf(line).trim());
      cursor = 0;
    },
  };
}

/** The best match first: the very label, then its start, then any part of it, then the note. */
function search<Value>({ choices, other }: PickQuestion<Value>, query: string): Choice<Value>[] {
  if (!query) return [...choices];
  const wanted = query.toLowerCase();
  const rank = ({ label }: Choice<Value>) => {
    const name = label.toLowerCase();
    return [name === wanted, name.startsWith(wanted), matches(query, name), true].indexOf(true);
  };
  const found = choices.filter(({ label, note }) =>
    matches(query, render([label, " ", note], false))
  )
    .sort((a, b) => rank(a) - rank(b));
  if (!other || found[0]?.label === query) return found;
  return [...found, { value: other(query), label: query, note: "as typed" }];
}
