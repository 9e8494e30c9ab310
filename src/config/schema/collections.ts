import { expandHome } from "../dirs.ts";
import { BadValue, type Kind, mustBe, type Rule, text, withRule } from "./kinds.ts";

function words(text: string, separator = /\s+/): string[] {
  return text.split(separator).filter((word) => word !== "");
}

export function listOf<T extends string>(item: Kind<T>): Kind<T[]> {
  return {
    form: "list",
    choices: item.choices,
    read(node) {
      if (node.kind !== "list") throw mustBe("a list such as [a, b]", node);
      return node.items.map((each, i) => within(`item ${i + 1}`, () => item.read(each)));
    },
    toJson: (items) => items,
    show: (items) => items.join(" "),
    fromText: (text) => words(text),
  };
}

/** A program and its arguments, which are taken literally. */
export function commandOf(word: Kind<string>): Kind<string[]> {
  const list = listOf(word);
  return { ...list, read: (node) => list.read(node).map((each, i) => i ? each : expandHome(each)) };
}

export function distinctListOf<T extends string>(item: Kind<T>): Kind<T[]> {
  return withRule(listOf(item), (items) => {
    const repeated = items.find((each, i) => items.indexOf(each) !== i);
    return repeated && `lists "${repeated}" twice; remove one`;
  });
}

/** Its values may be secrets, so no message quotes one. */
export function textMap(nameRule?: Rule<string>): Kind<Record<string, string>> {
  return {
    form: "map",
    read(node) {
      if (node.kind !== "map") throw new BadValue("must be a map of NAME: VALUE", node.line);
      return Object.fromEntries(node.entries.map(({ key, line, value }, i) => {
        const fault = nameRule?.(key);
        if (fault !== undefined) throw new BadValue(`entry ${i + 1} ${fault}`, line);
        return [key, within(`entry ${key}`, () => text.read(value))];
      }));
    },
    toJson: (map) => map,
    show: (map) => Object.keys(map).sort().map((name) => `${name}=${map[name]}`).join(" "),
    fromText: (text) =>
      Object.fromEntries(
        words(text).map((word) => {
          const [name, ...value] = word.split("=");
          if (value.length === 0) throw new BadValue("takes NAME=VALUE words", 0);
          return [name, value.join("=")];
        }),
      ),
  };
}

export const variableNameRule: Rule<string> = (name) =>
  name.trim() === "" || /[=\0]/.test(name)
    ? 'must have a variable name that is not blank and holds no "="'
    : undefined;

export const variableNames = listOf(withRule(text, variableNameRule));

export const inheritance: Kind<"all" | "none" | string[]> = {
  read(node) {
    if (node.kind === "list") return variableNames.read(node);
    const word = node.kind === "scalar" && node.text.toLowerCase();
    if (word === "all" || word === "none") return word;
    throw mustBe("all, none or a list such as [PATH, HOME]", node);
  },
  toJson: (value) => value,
  show: (value) => Array.isArray(value) ? `[${value.join(" ")}]` : value,
  // Brackets are taken too, so that what `show` prints can be set again.
  fromText: (text) => /^(all|none)$/i.test(text.trim()) ? text.trim() : words(text, /[\s,[\]]+/),
};

function within<T>(part: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof BadValue ? new BadValue(`${part} ${error.message}`, error.line) : error;
  }
}
