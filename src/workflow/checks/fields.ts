import { RE2JS } from "re2js";
import { messageOf } from "../../base/errors.ts";
import { valueFault } from "../fields.ts";
import type { Report } from "../language/report.ts";
import type { Field } from "../model.ts";

const TOO_MUCH = "the patterns of this workflow pass the limit of 10,000 characters, or of " +
  "100,000 once counts such as {1000} are written out; simplify them";

/** Checks one workflow's patterns. RE2 matches in linear time, but compiling can take seconds. */
class PatternCheck {
  #characters = 10_000;
  #instructions = 100_000;

  faultOf(pattern: string): string | undefined {
    this.#characters -= pattern.length;
    if (this.#characters < 0 || this.#instructions < 0) return TOO_MUCH;
    try {
      this.#instructions -= RE2JS.compile(pattern).programSize();
    } catch (error) {
      return `${messageOf(error)}; patterns use RE2 syntax, with no look-around or back-references`;
    }
    return this.#instructions < 0 ? TOO_MUCH : undefined;
  }
}

export function checkFields(fields: readonly Field[], report: Report): void {
  const names = new Set<string>();
  const patterns = new PatternCheck();
  for (const [index, field] of fields.entries()) {
    const path = `fields[${index}]`;
    if (names.has(field.name)) {
      report.error(`${path}.name`, `duplicate field name "${field.name}"; rename or remove it`);
    }
    names.add(field.name);
    if (!report.rejected(`${path}.type`)) checkField(field, path, patterns, report);
  }
}

function checkField(field: Field, path: string, patterns: PatternCheck, report: Report): void {
  for (
    const [key, type] of [["pattern", "string"], ["values", "enum"], ["multiple", "enum"]] as const
  ) {
    if (!field[key] || field.type === type) continue;
    report.reject(
      `${path}.${key}`,
      `${key} is only for ${type} fields; remove it, or change the type from ${field.type}`,
    );
  }
  if (field.type === "enum" && !field.values) {
    report.reject(`${path}.values`, '"values" is required on an enum: list its choices');
  }
  const broken = field.pattern && patterns.faultOf(field.pattern);
  if (broken) report.reject(`${path}.pattern`, broken);

  const judge = field.type === "enum" ? "values" : "pattern";
  if (!field.default?.trim() || report.rejected(`${path}.${judge}`)) return;
  const fault = valueFault(field, field.default);
  if (fault) report.error(`${path}.default`, `the default must suit its field, but ${fault}`);
}
