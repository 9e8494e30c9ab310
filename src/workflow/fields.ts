import { RE2JS } from "re2js";
import { invalid } from "../base/errors.ts";
import { formatFindings } from "./finding.ts";
import { choiceFault, quoted, series } from "./language/wording.ts";
import type { Field, Finding } from "./model.ts";

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/;

/** The fields that a new task stores: those given, with defaults filled in and choices ordered. */
export function applyFields(
  declared: readonly Field[],
  given: Record<string, string>,
): Record<string, string> {
  const values = new Map(Object.entries(given));
  const faults: Finding[] = [];
  for (const field of declared) {
    let value = values.get(field.name) ?? (field.required ? field.default : undefined);
    if (value !== undefined && field.multiple) value = orderChoices(value, field.values);
    if (value !== undefined) values.set(field.name, value);
    const message = value?.trim() ? valueFault(field, value) : absenceFault(field, given);
    if (message) faults.push({ path: `fields.${field.name}`, message });
  }
  if (faults.length > 0) throw invalid(formatFindings(faults), { field: faults[0]!.path });
  return Object.fromEntries(values);
}

/** Comma-separated choices, each once, in declared order. Unknown ones are kept, at the end. */
export function orderChoices(text: string, declared: readonly string[] = []): string {
  const picked = new Set(splitChoices(text));
  return [...new Set([...declared.filter((choice) => picked.has(choice)), ...picked])].join(",");
}

/** Why `field` does not accept `value`, if it does not. */
export function valueFault(field: Field, value: string): string | undefined {
  const unless = (ok: boolean, what: string) => ok ? undefined : `${quoted(value)} ${what}`;
  switch (field.type) {
    case "string":
      if (!field.pattern) return undefined;
      return unless(
        RE2JS.compile(field.pattern).matcher(value).find(),
        `does not match the pattern ${field.pattern}`,
      );
    case "integer":
      return unless(INTEGER.test(value), "is not an integer, such as 42") ??
        unless(BigInt.asIntN(64, BigInt(value)) === BigInt(value), "is too large for an integer");
    case "number":
      return unless(DECIMAL.test(value) && isFinite(Number(value)), "is not a number, such as 2.5");
    case "boolean":
      return choiceFault(value, ["true", "false"]);
    case "enum":
      return (field.multiple ? splitChoices(value) : [value])
        .values().map((choice) => choiceFault(choice, field.values ?? [])).find(Boolean);
  }
}

function absenceFault(field: Field, given: Record<string, string>): string | undefined {
  if (!field.required) return undefined;
  const recased = Object.keys(given).find((key) =>
    key !== field.name && key.toLowerCase() === field.name
  );
  const hint = recased
    ? `letter case matters, so rename ${quoted(recased)}`
    : `give it ${field.values ? `one of ${series(field.values, "or")}` : "a value"}`;
  return `this field is required; ${hint}`;
}

function splitChoices(text: string): string[] {
  return text.split(",").map((choice) => choice.trim()).filter(Boolean);
}
