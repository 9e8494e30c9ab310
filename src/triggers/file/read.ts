import { eventTemplateFault } from "../../template/event.ts";
import type { Report } from "../../workflow/language/report.ts";
import { describe, readScalar, type ScalarValue } from "../../workflow/language/scalars.ts";
import { quoted, series, suggestion } from "../../workflow/language/wording.ts";
import { isAbsent, keyPath, type MapEntry, type Node } from "../../yaml/tree.ts";
import { type Key, type Keys, TOP_LEVEL, type Variant } from "./keys.ts";

type Draft = Record<string, unknown>;

const EMPTY: Node = { kind: "map", line: 1, entries: [] };

/** Reads YAML by the key tables. A value that cannot be read is reported and left out. */
export function readTrigger(root: Node, report: Report): Draft {
  report.locate("", root.line);
  return new Reader(report).record(isAbsent(root) ? EMPTY : root, "", TOP_LEVEL, "a trigger");
}

class Reader {
  constructor(private readonly report: Report) {}

  record(node: Node, path: string, keys: Keys, noun: string): Draft {
    const entries = this.#entries(node, path);
    const names = Object.keys(keys);
    for (const { key } of entries.filter(({ key }) => !names.includes(key))) {
      const advice = suggestion(key, names, `${noun} takes ${names.join(", ")}`);
      this.report.error(keyPath(path, key), `unknown key ${quoted(key)}${advice}`);
    }
    const draft: Draft = {};
    for (const [name, key] of Object.entries(keys)) {
      const given = entries.find((entry) => entry.key === name)?.value;
      const at = keyPath(path, name);
      if (given && !isEmpty(given)) draft[name] = this.#value(given, at, key);
      else if (!key.required) draft[name] = key.otherwise;
      else this.report.reject(at, `"${name}" is required: ${requirement(key)}`);
    }
    return draft;
  }

  #value(node: Node, path: string, key: Key): unknown {
    switch (key.kind) {
      case "source":
      case "action":
        return this.#variant(node, path, key.variants);
      case "limits":
      case "signature":
        return this.record(node, path, key.keys, key.kind);
      case "list":
        return this.#list(node, path);
      case "map":
        return this.#byName(node, path, (value, at) => this.#template(value, at));
      case "match":
        return this.#byName(node, path, (value, at) => this.#choices(value, at));
      case "template":
        return this.#template(node, path);
      case "project":
        return this.#scalar(node, path, { kind: "int", min: 1 });
      case "number":
        return this.#amount(node, path);
      default:
        return this.#scalar(node, path, key);
    }
  }

  #variant(node: Node, path: string, variants: Record<string, Variant>): Draft | undefined {
    const type: Key = { kind: "enum", values: Object.keys(variants), required: true, help: "" };
    const entries = this.#entries(node, path).filter(({ key }) => key === "type");
    const named = this.record({ kind: "map", line: node.line, entries }, path, { type }, path).type;
    if (typeof named !== "string") return undefined;
    return this.record(node, path, { type, ...variants[named]!.keys }, `this ${named} ${path}`);
  }

  #list(node: Node, path: string): unknown[] | undefined {
    if (node.kind !== "list") {
      return this.report.reject(path, `expected a list such as [a, b], not ${describe(node)}`);
    }
    return node.items.map((item, i) => this.#scalar(item, `${path}[${i}]`, { kind: "string" }));
  }

  #byName(node: Node, path: string, read: (value: Node, path: string) => unknown): Draft {
    return Object.fromEntries(
      this.#entries(node, path).map(({ key, value }) => [key, read(value, keyPath(path, key))]),
    );
  }

  #choices(node: Node, path: string): string[] | undefined {
    const items = node.kind === "list" ? node.items : [node];
    const texts = items.flatMap((item) =>
      item.kind === "scalar" && item.value !== null ? [String(item.value)] : []
    );
    if (texts.length > 0 && texts.length === items.length) return texts;
    const nested = node.kind === "map" ? "; reach inside an object with a dotted path" : "";
    return this.report.reject(path, `expected a value, or a list of one or more${nested}`);
  }

  #template(node: Node, path: string): unknown {
    const source = this.#scalar(node, path, { kind: "template" });
    const fault = typeof source === "string" && eventTemplateFault(source);
    if (fault) this.report.reject(path, fault);
    return source;
  }

  #amount(node: Node, path: string): number | undefined {
    const value = node.kind === "scalar" && node.value;
    if (typeof value === "number" && value >= 0 && value < Infinity) return value;
    return this.report.reject(path, `expected a number, 0 or more, not ${describe(node)}`);
  }

  #scalar(node: Node, path: string, wanted: ScalarValue): unknown {
    const { value, fault } = readScalar(node, wanted);
    if (fault) this.report.reject(path, fault);
    return value;
  }

  #entries(node: Node, path: string): MapEntry[] {
    if (node.kind !== "map") {
      this.report.reject(path, `expected "key: value" lines, not ${describe(node)}`);
      return [];
    }
    for (const { key, line } of node.entries) this.report.locate(keyPath(path, key), line);
    return node.entries;
  }
}

function requirement(key: Key): string {
  if (key.kind === "enum") return series(key.values, "or");
  return key.help.replace(/^./, (first) => first.toLowerCase());
}

function isEmpty(node: Node): boolean {
  if (node.kind === "list") return node.items.length === 0;
  return node.kind === "scalar" && (node.value === null || node.text.trim() === "");
}
