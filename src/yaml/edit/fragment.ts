/** New content for a document, and the ways to spell it. */

import { isMap } from "yaml";
import { invalid } from "../../base/errors.ts";
import type { Data } from "../data.ts";
import { meaningOf, readSource } from "./source.ts";

export type Fragment =
  | { kind: "line"; source: string; data: Data }
  | { kind: "text"; data: string }
  | { kind: "map"; entries: (readonly [string, Fragment])[] }
  | { kind: "list"; item: Fragment };

/** A value in a block: what follows its `:` or `-`, and the whole lines below that. */
interface Spelling {
  head: string;
  body: string;
}

const STEP = 2;

export function leaf({ value = "", block }: { value?: string; block?: boolean }): Fragment {
  if (block) return { kind: "text", data: value.replace(/\r\n?/g, "\n") };
  if (/[\r\n]/.test(value)) throw invalid('a value is one line; for more, set "block": true');
  const parsed = readSource(`value: ${value}\n`);
  if ("message" in parsed) throw invalid(`the value is not YAML: ${parsed.message}`);
  const data = isMap(parsed.root) ? meaningOf(parsed.root.items[0]!.value) : null;
  return { kind: "line", source: value.trim(), data };
}

export function dataOf(fragment: Fragment): Data {
  if (fragment.kind === "list") return [dataOf(fragment.item)];
  if (fragment.kind !== "map") return fragment.data;
  return Object.fromEntries(fragment.entries.map(([key, value]) => [key, dataOf(value)]));
}

/** The same content with each value as JSON, which reads the same wherever it stands. */
export function quoted(fragment: Fragment): Fragment {
  if (fragment.kind === "list") return { ...fragment, item: quoted(fragment.item) };
  if (fragment.kind === "map") {
    return { ...fragment, entries: fragment.entries.map(([key, value]) => [key, quoted(value)]) };
  }
  return { kind: "line", source: JSON.stringify(fragment.data), data: fragment.data };
}

export function inFlow(fragment: Fragment): string {
  switch (fragment.kind) {
    case "line":
      return fragment.source || "null";
    case "text":
      return JSON.stringify(fragment.data);
    case "list":
      return `[${inFlow(fragment.item)}]`;
    case "map":
      return `{${fragment.entries.map(([key, value]) => flowEntry(key, value)).join(", ")}}`;
  }
}

export function flowEntry(key: string, value: Fragment): string {
  return `${spellKey(key)}: ${inFlow(value)}`;
}

/** As the value of a key or dash that stands at column `indent`. */
export function inBlock(fragment: Fragment, indent: number): Spelling {
  const inner = indent + STEP;
  switch (fragment.kind) {
    case "line":
      return { head: fragment.source, body: "" };
    case "text":
      return literal(fragment.data, inner);
    case "list":
      return { head: "", body: blockItem(fragment.item, inner) };
    case "map": {
      const entries = fragment.entries.map(([key, value]) => blockEntry(key, value, inner));
      return { head: "", body: entries.join("") };
    }
  }
}

export function blockEntry(key: string, value: Fragment, indent: number): string {
  return lines(`${spellKey(key)}:`, inBlock(value, indent), indent);
}

export function blockItem(item: Fragment, indent: number): string {
  const { head, body } = inBlock(item, indent);
  if (item.kind !== "map") return lines("-", { head, body }, indent);
  return `${" ".repeat(indent)}- ${body.trimStart()}`;
}

function lines(indicator: string, { head, body }: Spelling, indent: number): string {
  return `${" ".repeat(indent)}${indicator}${head && " "}${head}\n${body}`;
}

function literal(text: string, indent: number): Spelling {
  if (text.trim() === "" || /[^\P{Cc}\n\t]/u.test(text)) {
    return { head: JSON.stringify(text), body: "" };
  }
  const margin = /^\s/.test(text) ? STEP : "";
  const chomping = text.endsWith("\n\n") ? "+" : text.endsWith("\n") ? "" : "-";
  const rows = text.replace(/\n$/, "").split("\n");
  const body = rows.map((row) => `${row && " ".repeat(indent)}${row}\n`).join("");
  return { head: `|${margin}${chomping}`, body };
}

function spellKey(key: string): string {
  return /^\w[\w.-]*$/.test(key) ? key : JSON.stringify(key);
}
