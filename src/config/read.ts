import { didYouMean } from "../base/suggest.ts";
import { isAbsent, type MapEntry, type Node, type YamlFault } from "../yaml/tree.ts";
import { KEYS, memberOf, type Section, Setting, USER_NAMED } from "./schema/keys.ts";
import { BadValue } from "./schema/kinds.ts";
import { type Config, settingsIn } from "./settings.ts";

/** The settings in a document, with defaults for what it leaves out, and everything wrong in it. */
export function readConfig(root: Node): { config: Config; faults: YamlFault[] } {
  const reader = new Reader(true);
  return { config: reader.section(KEYS, root, []) as Config, faults: reader.faults };
}

/** What is wrong with a part of the settings, taken by itself. */
export function faultsOfPart(part: Node): YamlFault[] {
  const reader = new Reader(false);
  reader.section(KEYS, part, []);
  return reader.faults;
}

export function unknownKey(key: string, known: string[] = knownKeys()): string {
  const leaf = key.split(".").at(-1)!;
  const elsewhere = known.filter((other) => other.split(".").at(-1) === leaf);
  const misplaced = elsewhere.length === 1 ? `; did you mean "${elsewhere[0]}"?` : "";
  return `unknown key "${key}"${didYouMean(key, known) || misplaced}`;
}

function knownKeys(): string[] {
  const paths = [...settingsIn(new Reader(true).section(KEYS, undefined, []))];
  return [...Object.keys(KEYS), ...paths.map(({ path }) => path.join("."))].filter(
    (key, i, all) => all.indexOf(key) === i,
  );
}

class Reader {
  readonly faults: YamlFault[] = [];

  /** In a whole document, as opposed to a patch, required keys must be there. */
  constructor(private readonly whole: boolean) {}

  section(section: Section, node: Node | undefined, path: string[]): Record<string, unknown> {
    const entries = this.#entries(node, path);
    const given = new Map(entries.map((entry) => [entry.key, entry]));
    const values: Record<string, unknown> = {};
    for (const name of new Set([...Object.keys(section), ...given.keys()])) {
      const member = memberOf(section, name);
      const entry = given.get(name);
      const here = [...path, name];
      if (!member) this.#unknown(section, here, entry!.line);
      else if (member instanceof Setting) values[name] = this.#setting(member, entry?.value, here);
      else values[name] = this.section(member, entry?.value, here);
      if (member && member === section[USER_NAMED]) {
        this.#requireAll(values[name] as object, here, entry!.line, section);
      }
    }
    return values;
  }

  #entries(node: Node | undefined, path: string[]): MapEntry[] {
    if (isAbsent(node)) return [];
    if (node!.kind === "map") return node!.entries;
    const subject = path.join(".") || "the configuration";
    this.faults.push({ line: node!.line, message: `${subject} must be a map of keys to values` });
    return [];
  }

  /** Undefined for a required key that is absent; null for one that is there but wrong. */
  #setting({ kind, fallback }: Setting, node: Node | undefined, path: string[]): unknown {
    if (isAbsent(node)) return fallback;
    try {
      return kind.read(node!);
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      this.faults.push({ line: error.line, message: `${path.join(".")} ${error.message}` });
      return fallback ?? null;
    }
  }

  #unknown(section: Section, path: string[], line: number): void {
    const key = path.join(".");
    const name = path.at(-1)!;
    const sibling = didYouMean(name, Object.keys(section));
    let message = sibling ? `unknown key "${key}"${sibling}` : unknownKey(key);
    if (name.includes(".")) {
      message = `unknown key "${key}"; nest each part of a dotted key under the one before`;
    } else if (section[USER_NAMED] && !sibling) {
      message = `${key} must be named with lowercase letters, digits, ".", "-" and "_"`;
    }
    this.faults.push({ line, message });
  }

  #requireAll(values: object, path: string[], line: number, parent: Section): void {
    const missing = Object.entries(values).filter(([, value]) => value === undefined);
    if (!this.whole || missing.length === 0) return;
    const keys = missing.map(([name]) => [...path, name].join(".")).join(" and ");
    const fix = didYouMean(path.at(-1)!, Object.keys(parent)) ||
      `; give ${Object.keys(values).join(" and ")} together in config.yaml`;
    this.faults.push({ line, message: `${keys} must be set${fix}` });
  }
}
