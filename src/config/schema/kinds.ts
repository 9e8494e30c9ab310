import { DURATION_SYNTAX, formatDuration, parseDuration } from "../../base/duration.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { Data } from "../../yaml/data.ts";
import type { Node } from "../../yaml/tree.ts";
import { expandHome } from "../dirs.ts";

/** A type of setting, in each of the forms that it takes: in the file, in JSON, in a terminal. */
export interface Kind<T> {
  /** Throws `BadValue`. */
  read(node: Node): T;
  toJson(value: T): Data;
  /** What `config get` prints. */
  show(value: T): string;
  /** As a person would type it, where `show` says more. */
  showBriefly?(value: T): string;
  /** The JSON for what `config set` was given. Nonsense passes through, for `read` to refuse. */
  fromText(text: string): Data;
  /** Absent for a single value. */
  form?: "list" | "map";
  /** All that it, or an item of it, may be. */
  choices?: readonly string[];
}

/** Its message completes a sentence that starts with the key. */
export class BadValue extends Error {
  constructor(message: string, readonly line: number) {
    super(message);
  }
}

/** Says what is wrong with a value, if anything is. */
export type Rule<T> = (value: T) => string | undefined;

function describe(node: Node): string {
  if (node.kind !== "scalar") return `a ${node.kind}`;
  if (node.value === null) return "empty";
  return typeof node.value === "string" ? JSON.stringify(node.text) : node.text;
}

export function mustBe(expected: string, node: Node, fix = ""): BadValue {
  return new BadValue(`must be ${expected}, not ${describe(node)}${fix}`, node.line);
}

export function withRule<T>(kind: Kind<T>, rule: Rule<T>): Kind<T> {
  return {
    ...kind,
    read(node) {
      const value = kind.read(node);
      const fault = rule(value);
      if (fault !== undefined) throw new BadValue(fault, node.line);
      return value;
    },
  };
}

function scalar<T extends string | number | boolean>(
  expected: string,
  parse: (text: string, value: string | number | boolean) => T | undefined,
): Kind<T> {
  return {
    read(node) {
      const present = node.kind === "scalar" && node.value !== null;
      const value = present ? parse(node.text, node.value!) : undefined;
      if (value === undefined) throw mustBe(expected, node);
      return value;
    },
    toJson: (value) => value,
    show: String,
    fromText: (text) => text,
  };
}

export const text: Kind<string> = withRule(
  scalar("text", (source) => source),
  (value) => value.includes("\0") ? "must not hold a NUL character" : undefined,
);

/** No shell reads the file, so `~/` is expanded here. */
export const path: Kind<string> = { ...text, read: (node) => expandHome(text.read(node)) };

export const boolean: Kind<boolean> = {
  choices: ["true", "false"],
  ...scalar("true or false", (_, value) => typeof value === "boolean" ? value : undefined),
  fromText: (text) =>
    /^(true|t|1)$/i.test(text) ? true : /^(false|f|0)$/i.test(text) ? false : text,
};

function numeric(expected: string, accepts: (value: number) => boolean): Kind<number> {
  return {
    ...scalar(
      expected,
      (_, value) => typeof value === "number" && accepts(value) ? value : undefined,
    ),
    fromText: (text) => text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text,
  };
}

export function integer(min: number): Kind<number> {
  return numeric(`a whole number of at least ${min}`, (n) => Number.isSafeInteger(n) && n >= min);
}

export const dollars = numeric("a number of at least 0", (n) => Number.isFinite(n) && n >= 0);

export function oneOf<const Word extends string>(words: readonly Word[]): Kind<Word> {
  return {
    choices: words,
    read(node) {
      const given = node.kind === "scalar" ? node.text : "";
      const word = words.find((candidate) => candidate === given);
      if (word) return word;
      throw mustBe(`one of ${words.join(", ")}`, node, didYouMean(given, words));
    },
    toJson: (word) => word,
    show: (word) => word,
    fromText: (text) => text,
  };
}

export const duration: Kind<number> = {
  ...scalar(DURATION_SYNTAX, parseDuration),
  toJson: formatDuration,
  show: formatDuration,
  showBriefly: (ms) => formatDuration(ms).replace(/(?<=[hm])0[ms]/g, ""),
};

const SIZE_UNITS = ["B", "KB", "MB", "GB", "TB"];

export const size: Kind<number> = {
  ...scalar("a whole number of bytes, or one with B, KB, MB, GB or TB", (source) => {
    const [, count, unit = "B"] = /^(\d+) *([KMGT]?B)?$/.exec(source.trim().toUpperCase()) ?? [];
    const bytes = Number(count) * 1024 ** SIZE_UNITS.indexOf(unit);
    return Number.isSafeInteger(bytes) ? bytes : undefined;
  }),
  show(bytes) {
    const power = bytes && SIZE_UNITS.findLastIndex((_, i) => bytes % 1024 ** i === 0);
    return `${bytes / 1024 ** power}${SIZE_UNITS[power]}`;
  },
};
