import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type YAMLMap } from "yaml";
import { didYouMean } from "../base/suggest.ts";
import * as limits from "./limits.ts";
import type { MapEntry, Node, ScalarNode, YamlFault } from "./tree.ts";

/** What a node amounts to once every alias under it is written out. */
interface Weight {
  nodes: number;
  text: number;
  depth: number;
}

const CORE_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)$/;

/** Turns the library's nodes into ours. An alias shares its anchor's node, so a bomb costs little. */
export class Expander {
  readonly faults: YamlFault[] = [];
  readonly #anchors = new Map<string, Node>();
  readonly #weights = new Map<Node, Weight>();
  #mergedEntries = 0;
  #overLimit = false;

  constructor(
    private readonly lineAt: (offset: number) => number,
    private readonly bounded: boolean,
  ) {}

  expand(source: ParsedNode | null, nearLine: number): Node {
    if (source === null || this.#overLimit) return nothing(nearLine);
    const line = this.lineAt(source.range[0]);
    if (isAlias(source)) return this.#resolve(source, line);
    // Otherwise `check: ! grep -q secret log` would lose its "!" and mean the opposite.
    if (source.tag && !CORE_TAG.test(source.tag)) {
      this.#refuse(line, 'YAML reads a leading "!" as a tag; put the whole value in quotes');
    }
    const node = this.#convert(source, line);
    this.#weigh(node);
    if (source.anchor) this.#anchors.set(source.anchor, node);
    return node;
  }

  #convert(source: Exclude<ParsedNode, Alias>, line: number): Node {
    if (isScalar(source)) {
      const value = source.value as ScalarNode["value"];
      const text = typeof value === "string" ? value : source.source;
      return { kind: "scalar", line, text, value };
    }
    if (isMap(source)) return { kind: "map", line, entries: this.#entries(source, line) };
    return { kind: "list", line, items: source.items.map((item) => this.expand(item, line)) };
  }

  #resolve({ source: name }: Alias, line: number): Node {
    const anchored = this.#anchors.get(name);
    if (anchored) return anchored;
    // Only the first fault gets a suggestion, as each one compares against every anchor.
    const suggestion = this.faults.length === 0 && didYouMean(name, this.#anchors.keys());
    const fix = suggestion || "; if this is text, put it in quotes";
    // The name is not quoted back: it may be a password that happens to start with a star.
    this.#refuse(line, `a leading "*" makes an alias, but no complete anchor above matches${fix}`);
    return nothing(line);
  }

  /** A mapping's own keys beat merged ones, and an earlier merge beats a later one. */
  #entries(map: YAMLMap.Parsed, mapLine: number): MapEntry[] {
    const entries = new Map<string, MapEntry>();
    const own = new Map<string, number>();
    for (const pair of map.items) {
      const name = this.expand(pair.key, mapLine);
      const line = pair.key ? this.lineAt(pair.key.range[0]) : mapLine;
      const value = this.expand(pair.value, line);
      if (this.#overLimit) break;
      if (name.kind !== "scalar") {
        this.#refuse(line, `a ${name.kind} cannot be a key; if this is text, put it in quotes`);
      } else if (name.text === "<<" && isScalar(pair.key) && pair.key.type === "PLAIN") {
        this.#merge(entries, value, line);
      } else if (own.has(name.text)) {
        const first = `first on line ${own.get(name.text)}`;
        this.#refuse(line, `duplicate key "${name.text}" (${first}); remove or rename one`);
      } else {
        own.set(name.text, line);
        entries.set(name.text, { key: name.text, line, value });
      }
    }
    return [...entries.values()];
  }

  #merge(entries: Map<string, MapEntry>, merged: Node, line: number): void {
    for (const source of merged.kind === "list" ? merged.items : [merged]) {
      if (source.kind !== "map") {
        return this.#refuse(line, '"<<" merges only mappings; write <<: *name or <<: [*a, *b]');
      }
      // Unlike an alias a merge copies, so it is counted before its parent is weighed.
      this.#mergedEntries += source.entries.length;
      if (this.bounded && this.#mergedEntries > limits.MAX_NODES) {
        return this.#giveUp(line, limits.TOO_MANY_NODES);
      }
      for (const entry of source.entries) {
        if (!entries.has(entry.key)) entries.set(entry.key, entry);
      }
    }
  }

  #weigh(node: Node): void {
    const weight: Weight = { nodes: 1, text: 0, depth: 0 };
    const add = (child: Node, key?: string) => {
      const { nodes, text, depth } = this.#weights.get(child) ?? { nodes: 1, text: 0, depth: 0 };
      weight.nodes += nodes + (key === undefined ? 0 : 1);
      weight.text += text + (key?.length ?? 0);
      weight.depth = Math.max(weight.depth, depth);
    };
    if (node.kind === "list") node.items.forEach((item) => add(item));
    if (node.kind === "map") node.entries.forEach(({ key, value }) => add(value, key));
    if (node.kind === "scalar") weight.text = node.text.length;
    else weight.depth++;
    this.#weights.set(node, weight);

    const excess = exceededLimit(weight, this.bounded);
    if (excess !== undefined) this.#giveUp(node.line, excess);
  }

  #giveUp(line: number, message: string): void {
    this.#refuse(line, message);
    this.#overLimit = true;
  }

  #refuse(line: number, message: string): void {
    if (!this.#overLimit) this.faults.push({ line, message });
  }
}

function exceededLimit({ nodes, text, depth }: Weight, bounded: boolean): string | undefined {
  if (depth > limits.MAX_DEPTH) return limits.TOO_DEEP;
  if (bounded && nodes > limits.MAX_NODES) return limits.TOO_MANY_NODES;
  if (bounded && text > limits.MAX_EXPANDED_TEXT) return limits.TOO_MUCH_TEXT;
}

function nothing(line: number): Node {
  return { kind: "scalar", line, text: "", value: null };
}
