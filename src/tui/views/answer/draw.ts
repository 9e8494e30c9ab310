import { paint, type Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import { clip, wrap } from "../../layout/fit.ts";
import { tallList } from "../../layout/list.ts";
import { type Page, rowCount } from "./pages.ts";

export interface AnswerState {
  name: string;
  title: string;
  /** The step whose agent asks, in a task. */
  step?: string;
  pages: Page[];
  /** The index of the page on show. */
  at: number;
  cursor: number;
  ticked: ReadonlySet<string>;
}

export function drawAnswer(state: AnswerState, { width, height }: Frame): Text[] {
  const { head, question, rows } = parts(state, width);
  const room = height - head.length - 1;
  const rowsHeight = Math.min(rows.flat().length, Math.max(room >> 1, room - question.length));
  return [
    ...head,
    ...clip(question, room - rowsHeight, "; all of it is printed above"),
    "",
    ...tallList(rows.length, state.cursor, rowsHeight, (index) => rows[index]!),
  ];
}

/** The page with nothing left out, however many lines that takes. */
export function wholePage(state: AnswerState, width: number): Text[] {
  const { head, question, rows } = parts(state, width);
  return [...head, ...question, "", ...rows.flat().map((line) => ["  ", line])];
}

function parts({ name, title, step, pages, at, ticked }: AnswerState, width: number) {
  const page = pages[at]!;
  const { heading, text, options, descriptions, takes, ownWords } = page;
  const count = pages.length > 1 && ` ${at + 1} of ${pages.length}`;
  const rows = Array.from({ length: rowCount(page) }, (_, index) => {
    const option = options[index];
    const number = paint.dim(`${index + 1}.`.padEnd(2), " ");
    if (option === undefined) return [[number, ownWords, "…"]];
    const box = takes === "many" && (ticked.has(option) ? "[x] " : "[ ] ");
    const note = descriptions?.[index];
    const label = [option, note && paint.dim("\n", note)];
    return wrap(label, width - 2, [number, box]);
  });
  const asks = [paint.yellow("asks", count), step && ` in ${step}`];
  return {
    head: [[paint.bold(name), " ", asks, "  ", paint.dim(title)], ""],
    question: [...heading ? wrap(paint.bold(heading), width) : [], ...wrap(text, width)],
    rows,
  };
}
