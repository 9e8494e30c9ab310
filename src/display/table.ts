import { stdout } from "./terminal.ts";
import { oneLine, paint, render, type Text } from "./text.ts";

/** A table may have a row for each of many thousand files, so it is laid out in parts. */
const BATCH = 500;

/** An upper-case header and aligned rows. An empty cell shows as `-`. */
export async function printTable(header: string[], rows: readonly Text[][]): Promise<void> {
  const filled = rows.map((row) => row.map((cell) => render(cell, false) ? cell : paint.dim("-")));
  const all = [header.map((title) => paint.dim(title)), ...filled];
  const line = await aligner(all);
  for (let at = 0; at < all.length; at += BATCH) stdout.lines(all.slice(at, at + BATCH).map(line));
}

/** Lines whose cells stand in columns two spaces apart. */
export async function align(rows: readonly Text[][]): Promise<Text[]> {
  return rows.map(await aligner(rows));
}

async function aligner(rows: readonly Text[][]): Promise<(row: Text[]) => Text> {
  const padded = (row: Text[]) => row.slice(0, -1).map((cell) => render(flatten(cell), false));
  const measure = await measurer(rows.values().flatMap(padded));
  const widths: number[] = [];
  for (const row of rows) {
    padded(row).forEach((cell, at) => widths[at] = Math.max(widths[at] ?? 0, measure(cell)));
  }
  return (row) => {
    const gaps = padded(row).map((cell, at) => " ".repeat(widths[at]! - measure(cell) + 2));
    return row.map((cell, at) => [flatten(cell), gaps[at]]);
  };
}

/** The width tables take a while to load, and most output is ASCII. */
async function measurer(cells: IteratorObject<string>): Promise<(text: string) => number> {
  if (cells.every((cell) => /^[ -~]*$/.test(cell))) return (text) => text.length;
  return (await import("string-width")).default;
}

function flatten(text: Text): Text {
  if (typeof text === "string") return oneLine(text);
  if (typeof text !== "object" || !text) return text;
  return "style" in text ? { ...text, text: flatten(text.text) } : text.map(flatten);
}

/** `label  value` lines, leaving out those with no value. */
export function labelled(rows: readonly [string, Text][], width: number, indent = ""): Text[] {
  return rows.filter(([, value]) => render(value, false) !== "")
    .map(([label, value]) => [indent, paint.dim(label.padEnd(width)), " ", flatten(value)]);
}
