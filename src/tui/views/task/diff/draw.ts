import { plural } from "../../../../base/text.ts";
import { omissionWords, type PatchLine, statCells } from "../../../../display/task/patch.ts";
import { noteText, type ReviewNote } from "../../../../display/task/review-notes.ts";
import { paint, type Text } from "../../../../display/text.ts";
import type { Frame } from "../../../core/frame.ts";
import { fit, widthOf, wrap } from "../../../layout/fit.ts";
import { tallList } from "../../../layout/list.ts";
import { type DiffRow, placeOf } from "./rows.ts";

/** A minified file is one line. */
const MOST_WRAPPED = 6;
const GUTTER = 5;
const UNENDED = "\\ No newline at end of file";
const SIGNS = {
  add: ["+", paint.green],
  del: ["-", paint.red],
  same: [" ", (plain: Text) => plain],
} as const;

export function drawDiff(
  rows: readonly DiffRow[],
  cursor: number,
  notes: readonly ReviewNote[],
  { width, height }: Frame,
): Text[] {
  if (rows.length === 0) return [paint.dim("  No changes")];
  const head = notes.map((note) => [paint.yellow("! "), noteText(note)]);
  const linesAt = (at: number) => rowLines(rows[at]!, width - 2);
  return [...head, ...tallList(rows.length, cursor, height - head.length, linesAt)];
}

function rowLines(row: DiffRow, width: number): Text[] {
  switch (row.kind) {
    case "file": {
      const [, added, removed] = statCells(row.file);
      const figures = [
        "  ",
        row.file.binary ? paint.dim("binary") : [added, " ", removed],
        row.comments > 0 && paint.yellow("  ", plural(row.comments, "comment")),
      ];
      const name = fit(paint.bold(row.path), width - 2 - widthOf(figures));
      return [[paint.dim(row.unfolded ? "▾ " : "▸ "), name, figures]];
    }
    case "hunk":
      return [remark(row.header)];
    case "omitted":
      return [remark(omissionWords(row.file))];
    case "line":
      return [...codeLines(row.line, width), ...row.line.unended ? [remark(UNENDED)] : []];
    case "comment": {
      const { path, line, quote, body, state } = row.comment;
      const bar = [" ".repeat(GUTTER), paint.yellow(" ┃ ")];
      return [
        ...row.unplaced ? [[bar, paint.dim(`${path}:${line}  ${quote.trim()}`)]] : [],
        ...wrap(
          state === "open" ? paint.yellow(body) : paint.dim(body, " (sent)"),
          width,
          bar,
          bar,
        ),
      ];
    }
  }
}

function remark(text: string): Text {
  return paint.dim(" ".repeat(GUTTER + 1), text);
}

function codeLines(line: PatchLine, width: number): Text[] {
  const [sign, colour] = SIGNS[line.kind];
  const margin = [paint.dim(String(placeOf(line).line).padStart(GUTTER)), " ", colour(sign), " "];
  const lines = wrap(colour(line.text.slice(0, width * MOST_WRAPPED)), width, margin);
  if (lines.length <= MOST_WRAPPED) return lines;
  return [
    ...lines.slice(0, MOST_WRAPPED - 1),
    paint.dim(" ".repeat(GUTTER + 3), "… > prints it all"),
  ];
}
