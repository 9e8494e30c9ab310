import { TemplateError } from "../error.ts";
import { compareText, is, typeName, type Value } from "./value.ts";

export function equal(a: Value, b: Value): boolean {
  if (a === null || b === null) return a === b;
  if (is(a, "int") && is(b, "int")) return a.value === b.value;
  if (is(a, "struct") && is(b, "struct")) {
    return a.type === b.type &&
      [...a.members].every(([name, value]) => equal(value, b.members.get(name) ?? null));
  }
  if (typeof a !== "object" && typeof a === typeof b) return a === b;
  throw incomparable(a, b);
}

/** Negative when `a` comes first, zero when neither does. */
export function order(a: Value, b: Value): number {
  if (is(a, "int") && is(b, "int")) return Number(a.value - b.value);
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b);
  throw incomparable(a, b);
}

function incomparable(a: Value, b: Value): TemplateError {
  return new TemplateError(`cannot compare ${typeName(a)} with ${typeName(b)}${fix([a, b])}`);
}

function fix(values: Value[]): string {
  if (values.some((value) => typeof value === "string")) {
    return '; compare a string with a string, such as "3" or "true"';
  }
  if (values.some((value) => typeof value === "number")) {
    return "; compare a float with a float, such as 3.0";
  }
  return "";
}
