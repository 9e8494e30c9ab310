/** Edits of collections in brackets or braces. Each returns the new text. */

import type { YAMLMap } from "yaml";
import { flowEntry, type Fragment, inFlow } from "./fragment.ts";
import { type Slot, valueIn } from "./source.ts";
import {
  endOf,
  isUnwritten,
  lineStart,
  opensLine,
  skip,
  type Span,
  splice,
  startOf,
} from "./spans.ts";

export function replace(text: string, slot: Slot, value: Fragment): string {
  const [node, end] = [valueIn(slot), endOf(text, slot)];
  if (!isUnwritten(node)) return splice(text, [node!.range[0], end], inFlow(value));
  return splice(text, [end, end], `${node ? "" : ":"} ${inFlow(value)}`);
}

export function addEntry(text: string, parent: YAMLMap.Parsed, key: string, value: Fragment) {
  return place(text, { parent, index: parent.items.length }, flowEntry(key, value));
}

export function insert(text: string, slot: Slot, item: Fragment): string {
  return place(text, slot, inFlow(item));
}

function place(text: string, { parent, index }: Slot, source: string): string {
  const count = parent.items.length;
  if (count === 0) return splice(text, [parent.range[0] + 1, parent.range[0] + 1], source);
  const [start, end] = spanOf(text, { parent, index: Math.min(index, count - 1) });
  const gap = opensLine(text, start) ? `\n${text.slice(lineStart(text, start), start)}` : " ";
  return index < count
    ? splice(text, [start, start], `${source},${gap}`)
    : splice(text, [end, end], `,${gap}${source}`);
}

export function remove(text: string, slot: Slot): string {
  const { parent, index } = slot;
  const [start, end] = spanOf(text, slot);
  const comma = skip(text, end, /\s*,/y);
  const previous = index > 0 ? endOf(text, { parent, index: index - 1 }) : start;
  const isLast = comma === end && /^\s*,\s*$/.test(text.slice(previous, start));
  if (isLast) return splice(text, [previous, end], "");
  const after = skip(text, comma, / */y);
  const wholeLines = opensLine(text, start) && text[after] === "\n";
  return splice(text, wholeLines ? [lineStart(text, start), after + 1] : [start, after], "");
}

/** What travels with an item when it moves. */
export function spanOf(text: string, slot: Slot): Span {
  return [startOf(text, slot), endOf(text, slot)];
}
