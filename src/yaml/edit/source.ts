import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap, type YAMLSeq } from "yaml";
import { invalid } from "../../base/errors.ts";
import type { Data } from "../data.ts";
import { readSyntax } from "../syntax.ts";
import type { YamlFault } from "../tree.ts";

/** Keys and list indexes, from the top of a document. */
export type Path = readonly (string | number)[];

const SEGMENT = /^([^.[\]]+)((?:\[\d+\])*)$/;

export function parsePath(text: string): Path {
  return text.split(".").flatMap((segment) => {
    const [, key, indexes = ""] = SEGMENT.exec(segment) ?? [];
    if (!key) throw invalid("this is not a path; write one like steps[1].lanes[0].id");
    return [key, ...indexes.match(/\d+/g)?.map(Number) ?? []];
  });
}

export function formatPath(path: Path): string {
  const parts = path.map((part) => typeof part === "number" ? `[${part}]` : `.${part}`);
  return parts.join("").slice(1) || "the document";
}

export function dataAt(data: Data, path: Path): Data | undefined {
  return path.reduce<Data | undefined>(
    (owner, part) => Object.getOwnPropertyDescriptor(owner ?? {}, part)?.value,
    data,
  );
}

export type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

/** A document's text and the nodes that point into it. */
export interface Source {
  text: string;
  root: ParsedNode | null;
}

/** One entry of a mapping, or one item of a list. */
export interface Slot {
  parent: Collection;
  index: number;
}

export function readSource(text: string): Source | YamlFault {
  const syntax = readSyntax(text, true);
  return syntax.ok ? { text, root: syntax.document.contents } : syntax.faults[0]!;
}

export function valueIn({ parent, index }: Slot): ParsedNode | null {
  return isMap(parent) ? parent.items[index]!.value : parent.items[index]!;
}

export function keysOf(map: YAMLMap.Parsed): string[] {
  return map.items.map(({ key }) => isScalar(key) ? key.source : String(key));
}

export function isNull(node: ParsedNode | null): boolean {
  return node === null || (isScalar(node) && node.value === null);
}

/** Follows `path` as far as the document has it: the slots passed, and the node reached. */
export function descend({ root }: Source, path: Path) {
  const slots: Slot[] = [];
  let node = root;
  for (const part of path) {
    if (isNull(node)) break;
    const parent = container(node!, part, formatPath(path.slice(0, slots.length)));
    const index = isMap(parent) ? keysOf(parent).indexOf(String(part)) : Number(part);
    if (index < 0 || index >= parent.items.length) break;
    slots.push({ parent, index });
    node = valueIn({ parent, index });
  }
  return { slots, node, missing: path.slice(slots.length) };
}

/** `node`, which stands at `where`, if it is the kind of collection that holds `part`. */
export function container(node: ParsedNode, part: Path[number], where: string): Collection {
  if (isAlias(node)) {
    throw invalid(`${where} is an alias of &${node.source}; edit it where that anchor is`);
  }
  if (typeof part === "number" ? isSeq(node) : isMap(node)) return node as Collection;
  throw invalid(`${where} is not a ${typeof part === "number" ? "list" : "mapping"}`);
}

/** What a node says. Aliases stay as they are, so that they may follow an edit of their anchor. */
export function meaningOf(node: ParsedNode | null): Data {
  if (isAlias(node)) return { "*": node.source };
  if (isSeq(node)) return node.items.map(meaningOf);
  if (!isMap(node)) return (node?.value ?? null) as Data;
  return Object.fromEntries(keysOf(node).map((key, at) => [key, meaningOf(node.items[at]!.value)]));
}
