/** What each op means, and how it changes the text. */

import { isMap, isSeq } from "yaml";
import { invalid } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { plural } from "../../base/text.ts";
import { type Data, toData } from "../data.ts";
import { parseYaml } from "../parse.ts";
import * as block from "./block.ts";
import * as flow from "./flow.ts";
import { dataOf, type Fragment, leaf, quoted } from "./fragment.ts";
import {
  type Collection,
  container,
  dataAt,
  descend,
  formatPath,
  isNull,
  keysOf,
  parsePath,
  type Path,
  type Source,
} from "./source.ts";
import { splice } from "./spans.ts";

/** One line of YAML or, with `block`, any text. */
interface Value {
  value?: string;
  block?: boolean;
}

export interface PatchOp extends Value {
  op: "set" | "insert" | "remove" | "move";
  path: string;
  item?: ({ key: string } & Value)[];
  to?: number;
}

export interface Edit {
  /** The collection that changes. */
  at: Path;
  /** Makes the change on that collection's data. */
  change(data: Record<string, Data> & Data[]): void;
  /** Texts that should say as much, the most natural first. */
  texts: string[];
}

export function planEdit(source: Source, op: PatchOp): Edit {
  const path = parsePath(op.path);
  switch (op.op) {
    case "set":
      if (op.value === undefined) throw invalid('"value" is required');
      return set(source, path, leaf(op));
    case "insert":
      return insert(source, path, itemOf(op));
    case "remove":
      return remove(source, path);
    case "move":
      if (op.to === undefined) throw invalid('"to" is required');
      return move(source, path, op.to);
  }
}

function itemOf(op: PatchOp): Fragment {
  if (op.item?.length) {
    return { kind: "map", entries: op.item.map((entry) => [entry.key, leaf(entry)]) };
  }
  if (op.value === undefined) throw invalid('"item" is required, or "value" for a plain item');
  return leaf(op);
}

export function set(source: Source, path: Path, given: Fragment): Edit {
  const { slots, node, missing } = descend(source, path);
  if (missing.some((part) => typeof part === "number")) throw absent(source, path);
  const [key, ...deeper] = missing.map(String);
  if (key !== undefined && isMap(node)) {
    if (deeper.length > 0) assertNotMerged(source, path.slice(0, slots.length + 1));
    const value = nested(deeper, given);
    return {
      at: path.slice(0, slots.length),
      change: (data) => Object.assign(data, { [key]: dataOf(value) }),
      texts: spellings(value).map((each) => styleOf(node).addEntry(source.text, node, key, each)),
    };
  }
  const slot = slots.at(-1);
  if (!slot) throw invalid("the file is empty");
  const value = nested(missing, given);
  return {
    at: path.slice(0, slots.length - 1),
    change: (data) => Object.assign(data, { [path[slots.length - 1]!]: dataOf(value) }),
    texts: spellings(value).map((each) => styleOf(slot.parent).replace(source.text, slot, each)),
  };
}

function insert(source: Source, path: Path, item: Fragment): Edit {
  const [at, index] = [path.slice(0, -1), lastIndex(path)];
  const { node, missing } = descend(source, at);
  if (missing.length > 0 || isNull(node)) {
    if (missing.length > 0) assertNotMerged(source, at);
    if (index > 0) throw absent(source, path);
    return set(source, at, { kind: "list", item });
  }
  const parent = container(node!, index, formatPath(at));
  if (index > parent.items.length) throw absent(source, path);
  const write = (each: Fragment) => styleOf(parent).insert(source.text, { parent, index }, each);
  return {
    at,
    change: (data) => data.splice(index, 0, dataOf(item)),
    texts: spellings(item).map(write),
  };
}

export function remove(source: Source, path: Path): Edit {
  const slot = existing(source, path);
  const { parent, index } = slot;
  const at = path.slice(0, -1);
  if (!parent.flow && parent.items.length === 1 && at.length > 0) {
    return set(source, at, block.emptied(parent));
  }
  return {
    at,
    change: (data) => isSeq(parent) ? data.splice(index, 1) : delete data[String(path.at(-1))],
    texts: [styleOf(parent).remove(source.text, slot)],
  };
}

function move(source: Source, path: Path, to: number): Edit {
  const [at, from] = [path.slice(0, -1), lastIndex(path)];
  const { parent } = existing(source, path);
  existing(source, [...at, to]);
  const reorder = (items: unknown[]) => items.splice(to, 0, ...items.splice(from, 1));
  const spans = parent.items.map((_, index) =>
    styleOf(parent).spanOf(source.text, { parent, index })
  );
  const items = spans.map((span) => source.text.slice(...span));
  reorder(items);
  const text = spans.reduceRight(
    (text, span, index) => splice(text, span, items[index]!),
    source.text,
  );
  return { at, change: reorder, texts: [text] };
}

function styleOf(collection: Collection) {
  return collection.flow ? flow : block;
}

function spellings(value: Fragment): Fragment[] {
  return [value, quoted(value)];
}

export function nested(keys: Path, value: Fragment): Fragment {
  return keys.reduceRight<Fragment>(
    (inner, key) => ({ kind: "map", entries: [[String(key), inner]] }),
    value,
  );
}

function lastIndex(path: Path): number {
  const index = path.at(-1);
  if (typeof index === "number") return index;
  throw invalid("the path must end in an index, as steps[1] does");
}

function existing(source: Source, path: Path) {
  const { slots, missing } = descend(source, path);
  if (missing.length > 0) throw absent(source, path);
  return slots.at(-1)!;
}

/** A collection written here would hide, not extend, the one that a `<<` brings in. */
function assertNotMerged({ text }: Source, path: Path): void {
  const parsed = parseYaml(text);
  if (!parsed.ok || dataAt(toData(parsed.root), path) === undefined) return;
  throw invalid(`${formatPath(path)} comes from a << merge; edit it where that anchor is`);
}

function absent(source: Source, path: Path): Error {
  const { slots, node, missing } = descend(source, path);
  const owner = formatPath(path.slice(0, slots.length));
  if (isSeq(node)) return invalid(`${owner} has only ${plural(node.items.length, "item")}`);
  const suggestion = isMap(node) ? didYouMean(String(missing[0]), keysOf(node)) : "";
  return invalid(`${formatPath(path.slice(0, slots.length + 1))} is not in the file${suggestion}`);
}
