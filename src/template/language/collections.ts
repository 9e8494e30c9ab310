import { TemplateError } from "../error.ts";
import { int, is, list, typeName, type Value } from "./value.ts";

// Go measures, indexes and slices a string by its UTF-8 bytes.
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function length(value: Value): Value {
  if (typeof value === "string") return int(encoder.encode(value).length);
  if (is(value, "list")) return int(value.items.length);
  if (is(value, "dict")) return int(value.members.size);
  throw new TemplateError(`len takes a string, a list or a map, not ${typeName(value)}`);
}

export function index(owner: Value, key: Value): Value {
  if (is(owner, "dict")) {
    if (typeof key === "string") return owner.members.get(key) ?? owner.zero;
    throw new TemplateError(`a map's key is a string, not ${typeName(key)}`);
  }
  if (is(owner, "list")) return owner.items[position(key, owner.items.length, false)]!;
  if (typeof owner === "string") {
    const bytes = encoder.encode(owner);
    return int(bytes[position(key, bytes.length, false)]!, "uint8");
  }
  const fix = is(owner, "struct") ? '; use a dot, as in (index .Steps "plan").Result' : "";
  throw new TemplateError(`cannot index ${typeName(owner)}${fix}`);
}

export function slice(value: Value, bounds: readonly Value[]): Value {
  if (is(value, "list")) {
    return list(value.items.slice(...extent(bounds, value.items.length)), value.zero);
  }
  if (typeof value !== "string") {
    throw new TemplateError(`slice takes a string or a list, not ${typeName(value)}`);
  }
  if (bounds.length > 2) throw new TemplateError("slice takes at most two indexes for a string");
  const bytes = encoder.encode(value);
  return decoder.decode(bytes.subarray(...extent(bounds, bytes.length)));
}

function extent(bounds: readonly Value[], size: number): [number, number] {
  const [start = 0, end = size, capacity = size] = bounds.map((at) => position(at, size, true));
  if (start > end || end > capacity) throw new TemplateError("slice's indexes are out of order");
  return [start, end];
}

function position(key: Value, size: number, mayBeEnd: boolean): number {
  if (!is(key, "int")) throw new TemplateError(`an index is an integer, not ${typeName(key)}`);
  if (key.value >= 0 && key.value < size + Number(mayBeEnd)) return Number(key.value);
  const fix = mayBeEnd ? '; to shorten a string of any length, use printf "%.40s"' : "";
  throw new TemplateError(`index ${key.value} is out of range for a length of ${size}${fix}`);
}

/** The keys and elements that `range` visits. */
export function* elements(value: Value, variables: number): Generator<[Value, Value]> {
  if (is(value, "dict")) {
    yield* value.members;
  } else if (is(value, "list")) {
    for (const [at, item] of value.items.entries()) yield [int(at), item];
  } else if (is(value, "int")) {
    if (variables > 1) throw new TemplateError("a range over an integer takes one variable");
    for (let at = 0; at < value.value; at++) yield [null, int(at, value.type)];
  } else if (value !== null) {
    throw new TemplateError(`range takes a list, a map or an integer, not ${typeName(value)}`);
  }
}
