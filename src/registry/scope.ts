import { basename } from "node:path";
import { asDuplicate, type Parsed, parseWorkflow, type Rules } from "../workflow/parse.ts";
import { type Entry, type Home, toEntry } from "./entry.ts";
import type { Source } from "./sources.ts";

interface Version {
  source: Source;
  parsed: Parsed;
}

interface Slot extends Version {
  /** The latest version that was valid, which may be this one. */
  good?: Version;
}

export type Scope = Pick<WorkflowScope, "entries" | "update" | "find" | "lastGood">;

/** Each is parsed when it is first asked for, as all of them would take a fifth of a start. */
export class BuiltinScope implements Scope {
  readonly #scopes = new Map<string, WorkflowScope>();
  #given?: { sources: readonly Source[]; rules: Rules };

  get entries(): Entry[] {
    return this.#given?.sources.flatMap(({ stem }) => this.find(stem) ?? []) ?? [];
  }

  update(sources: readonly Source[], rules: Rules): undefined {
    this.#given = { sources, rules };
  }

  find(name: string): Entry | undefined {
    const source = this.#given?.sources.find(({ stem }) => stem === name);
    if (!source) return undefined;
    const scope = this.#scopes.get(name) ??
      new WorkflowScope({ scope: "builtin", projectId: null });
    this.#scopes.set(name, scope);
    scope.update([source], this.#given!.rules);
    return scope.find(name);
  }

  lastGood(): undefined {}
}

/** The workflows of one scope. */
export class WorkflowScope {
  /** In file order, so the first entry with a name is the one that owns it. */
  entries: readonly Entry[] = [];
  #slots = new Map<string, Slot>();
  #rulesKey = "";

  constructor(private home: Home) {}

  /** Reads the files again. Returns the entries that differ, or nothing if all is as it was. */
  update(sources: readonly Source[], rules: Rules): Entry[] | undefined {
    const rulesKey = JSON.stringify(rules);
    const sameRules = rulesKey === this.#rulesKey;
    const before = this.#slots;
    const slots = sources.map((source) => {
      const old = before.get(keyOf(source));
      return old && sameRules && sameContent(old.source, source) ? old : load(source, rules, old);
    });
    const kept = slots.filter((slot) => slot === before.get(keyOf(slot.source)));
    if (kept.length === slots.length && kept.length === before.size) return undefined;

    const known = new Set(this.entries.map(fingerprint));
    this.#rulesKey = rulesKey;
    this.#slots = new Map(slots.map((slot) => [keyOf(slot.source), slot]));
    this.entries = this.#list(slots);
    const fresh = this.entries.filter((entry) => !known.has(fingerprint(entry)));
    return fresh.length > 0 || known.size !== this.entries.length ? fresh : undefined;
  }

  find(name: string): Entry | undefined {
    return this.entries.find((entry) => entry.name === name);
  }

  /** The last valid version of an invalid entry's file, if it had the same name then. */
  lastGood({ name, file }: Entry): Entry | undefined {
    const good = this.#slots.get(file ?? name)?.good;
    if (good?.parsed.name !== name) return undefined;
    return toEntry(this.home, name, good.source, good.parsed);
  }

  #list(slots: readonly Slot[]): Entry[] {
    const owners = new Map<string, string>();
    return slots.map(({ source, parsed, good }) => {
      // A slip that hides the name must not let a lower scope's workflow take this one's place.
      const name = parsed.name ?? good?.parsed.name ?? source.stem;
      const owner = owners.get(name);
      if (!owner) owners.set(name, basename(keyOf(source)));
      return toEntry(this.home, name, source, owner ? asDuplicate(parsed, owner) : parsed);
    });
  }
}

function load(source: Source, rules: Rules, old: Slot | undefined): Slot {
  const version = parse(source, rules);
  if (version.parsed.workflow) return { ...version, good: version };
  // The rules may have changed since, and what they forbid now must not start.
  const good = old?.good && parse(old.good.source, rules);
  return { ...version, good: good?.parsed.workflow && good };
}

function parse(source: Source, rules: Rules): Version {
  if (source.fault) return { source, parsed: { errors: [source.fault], warnings: [] } };
  return { source, parsed: parseWorkflow(source.text, rules) };
}

function keyOf(source: Source): string {
  return source.file ?? source.stem;
}

function sameContent(a: Source, b: Source): boolean {
  return a.hash === b.hash && a.fault?.message === b.fault?.message;
}

function fingerprint({ file, origin, errors, warnings }: Entry): string {
  return JSON.stringify([file, origin.digest, errors, warnings]);
}
