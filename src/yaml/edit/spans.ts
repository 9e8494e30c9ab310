/** Where things stand in a text whose every line ends in LF. */

import { isMap, isScalar, type ParsedNode, type Scalar } from "yaml";
import { type Collection, type Slot, valueIn } from "./source.ts";

export type Span = readonly [start: number, end: number];

export function splice(text: string, [start, end]: Span, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

export function nextLine(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1;
}

/** The end of what the sticky `pattern` matches at `offset`, or `offset` if it does not. */
export function skip(text: string, offset: number, pattern: RegExp): number {
  pattern.lastIndex = offset;
  return offset + (pattern.exec(text)?.[0].length ?? 0);
}

export function opensLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === "";
}

export function isBlockScalar(node: ParsedNode | null): node is Scalar.Parsed {
  return isScalar(node) && (node.type === "BLOCK_LITERAL" || node.type === "BLOCK_FOLDED");
}

export function isUnwritten(node: ParsedNode | null): boolean {
  return node === null || node.range[0] === node.range[1];
}

/** The column of a block collection's keys or dashes. */
export function indentOf(text: string, parent: Collection): number {
  const start = startOf(text, { parent, index: 0 });
  return start - lineStart(text, start);
}

/** A slot's first character: its dash, or else its key or value with any anchor before that. */
export function startOf(text: string, { parent, index }: Slot): number {
  if (isMap(parent) || parent.flow) {
    const [start] = (isMap(parent) ? parent.items[index]!.key : parent.items[index]!).range;
    const lead = text.slice(lineStart(text, start), start);
    return start - (/(?<=^|[\s,[{])([&!][^\s,[\]{}]* +)+$/.exec(lead)?.[0].length ?? 0);
  }
  if (index === 0) return parent.range[0];
  // Only blanks and comments lie between one item and the next dash.
  return skip(text, lastOffset(text, parent.items[index - 1]!), /(\s|#.*)*/y);
}

/** Just after a slot's `:` or `-`, and after any anchor or tag that follows on that line. */
export function afterIndicator(text: string, slot: Slot): number {
  const { parent, index } = slot;
  const from = isMap(parent) ? parent.items[index]!.key.range[1] : startOf(text, slot);
  return skip(text, from, /[ \t]*[:-]([ \t]+[&!][^\s,[\]{}]*)*/y);
}

/** Where a slot's own text ends. */
export function endOf(text: string, slot: Slot): number {
  const value = valueIn(slot);
  return isUnwritten(value) ? afterIndicator(text, slot) : lastOffset(text, value!);
}

/** A block's range also takes in the blank lines and comments that follow it; this does not. */
function lastOffset(text: string, node: ParsedNode): number {
  if ("items" in node && !node.flow) {
    return endOf(text, { parent: node, index: node.items.length - 1 });
  }
  if (!isBlockScalar(node)) return node.range[1];
  // Blank lines at its end may be part of the value; count them from the break before them.
  const tail = `\n${node.source}`.replace(/\n$/, "").slice(`\n${node.source}`.trimEnd().length);
  let end = text.indexOf("\n", text.slice(0, node.range[1]).trimEnd().length);
  for (const _ of tail.matchAll(/\n/g)) end = text.indexOf("\n", end + 1);
  return end < 0 ? text.length - 1 : end;
}

/** The lines of a slot in a block, with the comments that are indented under it. */
export function linesOf(text: string, slot: Slot): Span {
  const inner = new RegExp(`( {${indentOf(text, slot.parent) + 1},}#.*\n)*`, "y");
  const end = skip(text, nextLine(text, endOf(text, slot)), inner);
  return [lineStart(text, startOf(text, slot)), end];
}

/** The same, with the comments that stand directly above it. */
export function paragraphOf(text: string, slot: Slot): Span {
  const { parent, index } = slot;
  const floor = index === 0 ? 0 : linesOf(text, { parent, index: index - 1 })[1];
  let [start, end] = linesOf(text, slot);
  while (start > floor) {
    const above = lineStart(text, start - 1);
    if (!/^ *#/.test(text.slice(above, start))) break;
    start = above;
  }
  return [start, end];
}
