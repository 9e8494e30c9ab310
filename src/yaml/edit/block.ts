/** Edits of collections that are laid out by indentation. Each returns the new text. */

import { isMap, type YAMLMap } from "yaml";
import { blockEntry, blockItem, type Fragment, inBlock } from "./fragment.ts";
import { type Collection, keysOf, type Slot, valueIn } from "./source.ts";
import {
  afterIndicator,
  endOf,
  indentOf,
  isBlockScalar,
  isUnwritten,
  linesOf,
  lineStart,
  nextLine,
  opensLine,
  paragraphOf,
  skip,
  type Span,
  splice,
  startOf,
} from "./spans.ts";

export function replace(text: string, slot: Slot, value: Fragment): string {
  const old = valueSpans(text, slot);
  const { head, body } = inBlock(value, indentOf(text, slot.parent));
  const edited = splice(text, old.body, body);
  const gap = afterIndicator(text, slot);
  if (old.head[0] === gap) return splice(edited, old.head, head && ` ${head}`);
  const hugs = !head && text.slice(gap, old.head[0]).trim() === "";
  return splice(edited, [hugs ? gap : old.head[0], old.head[1]], head);
}

/** A value's two parts, between which the rest of its first line, a comment, is left alone. */
function valueSpans(text: string, slot: Slot): { head: Span; body: Span } {
  const node = valueIn(slot);
  const [gap, end] = [afterIndicator(text, slot), endOf(text, slot)];
  const below = nextLine(text, end);
  if (!node || isUnwritten(node)) return { head: [gap, gap], body: [below, below] };
  const [start] = node.range;
  if (isBlockScalar(node)) {
    return {
      head: [start, skip(text, start, /[|>][\d+-]*/y)],
      body: [nextLine(text, start), below],
    };
  }
  if ("items" in node && !node.flow && opensLine(text, start)) {
    return { head: [gap, gap], body: [lineStart(text, start), below] };
  }
  return { head: [start, end], body: [below, below] };
}

export function addEntry(text: string, parent: YAMLMap.Parsed, key: string, value: Fragment) {
  const keys = keysOf(parent);
  // A setting would be lost to the eye below a long list of steps.
  const index = keys.length - (keys.length > 1 && keys.at(-1) === "steps" ? 2 : 1);
  const [, at] = linesOf(text, { parent, index });
  return splice(text, [at, at], blockEntry(key, value, indentOf(text, parent)));
}

export function insert(text: string, { parent, index }: Slot, item: Fragment): string {
  const at = index < parent.items.length
    ? paragraphOf(text, { parent, index })[0]
    : linesOf(text, { parent, index: index - 1 })[1];
  return splice(text, [at, at], blockItem(item, indentOf(text, parent)));
}

export function remove(text: string, slot: Slot): string {
  const [start, lines] = [startOf(text, slot), linesOf(text, slot)];
  if (opensLine(text, start)) return splice(text, lines, "");
  // The first key of a list item shares its line with the dash, which has to stay.
  return splice(text, [start, skip(text, lines[1], / */y)], "");
}

/** A block cannot be empty, so its last entry gives way to this. */
export function emptied(collection: Collection): Fragment {
  return isMap(collection)
    ? { kind: "line", source: "{}", data: {} }
    : { kind: "line", source: "[]", data: [] };
}

/** What travels with an item when it moves. */
export const spanOf = paragraphOf;
