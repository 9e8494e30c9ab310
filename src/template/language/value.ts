import { didYouMean } from "../../base/suggest.ts";
import { TemplateError } from "../error.ts";
import { checkNesting } from "../limits.ts";

/**
 * What a template computes with, after Go's types: `null` is nil and `number` is float64.
 * Members live in `Map`s, so no name can reach a JavaScript prototype.
 */
export type Value = null | string | boolean | number | Int | List | Dict | Struct;

interface Int {
  kind: "int";
  /** An `id` is a trigger event's. It also takes `%f`, as the floats beside it do. */
  type: "int" | "int64" | "uint8" | "id";
  value: bigint;
}

/** `zero` is the zero value of the element type; nil when elements may be anything. */
interface List {
  kind: "list";
  zero: Value;
  items: readonly Value[];
}

/** `members` is sorted by key, the order in which a map prints and ranges. */
interface Dict {
  kind: "dict";
  zero: Value;
  members: ReadonlyMap<string, Value>;
}

interface Struct {
  kind: "struct";
  type: string;
  members: ReadonlyMap<string, Value>;
}

export function int(value: number | bigint, type: Int["type"] = "int"): Int {
  return { kind: "int", type, value: BigInt(value) };
}

export function list(items: readonly Value[], zero: Value): List {
  return { kind: "list", zero, items };
}

export function dict(entries: Iterable<readonly [string, Value]>, zero: Value): Dict {
  const sorted = [...entries].sort(([a], [b]) => compareText(a, b));
  return { kind: "dict", zero, members: new Map(sorted) };
}

export function struct(type: string, members: Record<string, Value>): Struct {
  return { kind: "struct", type, members: new Map(Object.entries(members)) };
}

export function fromJson(json: unknown, depth = 0): Value {
  checkNesting(depth, "the JSON's arrays and objects");
  if (typeof json === "string" || typeof json === "number" || typeof json === "boolean") {
    return json;
  }
  if (typeof json !== "object" || json === null) return null;
  if (Array.isArray(json)) return list(json.map((item) => fromJson(item, depth + 1)), null);
  return dict(Object.entries(json).map(([key, item]) => [key, fromJson(item, depth + 1)]), null);
}

type Compound = Int | List | Dict | Struct;

export function is<K extends Compound["kind"]>(
  value: Value | undefined,
  kind: K,
): value is Extract<Compound, { kind: K }> {
  return typeof value === "object" && value?.kind === kind;
}

export function typeName(value: Value): string {
  if (value === null) return "nil";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "number") return "float64";
  if (value.kind === "int" || value.kind === "struct") return value.type;
  const element = value.zero === null ? "interface {}" : typeName(value.zero);
  return value.kind === "list" ? `[]${element}` : `map[string]${element}`;
}

export function isTrue(value: Value): boolean {
  if (typeof value !== "object" || value === null) return Boolean(value);
  if (value.kind === "int") return value.value !== 0n;
  if (value.kind === "list") return value.items.length > 0;
  return value.kind === "struct" || value.members.size > 0;
}

/** `owner.name`, where `path` is how the template spells `owner`. */
export function member(owner: Value, name: string, path: () => string): Value {
  const found = is(owner, "struct") || is(owner, "dict") ? owner.members.get(name) : undefined;
  if (found === undefined) throw new TemplateError(missingMember(owner, name, path()));
  return found;
}

export function missingMember(owner: Value, name: string, path: string): string {
  if (is(owner, "dict")) {
    const fix = didYouMean(name, owner.members.keys()) ||
      `; if it may be absent, write (index ${path} "${name}")`;
    return `${path} has no key "${name}"${fix}`;
  }
  if (is(owner, "struct")) {
    const names = [...owner.members.keys()];
    const fix = didYouMean(name, names) || `; it has ${names.join(", ")}`;
    return `${path === "." ? "the context" : path} has no member "${name}"${fix}`;
  }
  const subject = path === "." ? "the dot" : path;
  return `${subject} is of type ${typeName(owner)}, which has no member "${name}"`;
}

/** Orders by UTF-8 bytes. JavaScript's own order differs for characters beyond U+FFFF. */
export function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
