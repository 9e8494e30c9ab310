import { is, typeName, type Value } from "../language/value.ts";
import { joinWithinLimit } from "../limits.ts";
import { type Directive, formatInteger, formatNumber, formatString, pad } from "./scalars.ts";

const PLAIN: Directive = { verb: "v", flags: "" };

/** A value as an action prints it. */
export function show(value: Value): string {
  if (typeof value === "string") return value;
  if (is(value, "int")) return String(value.value);
  return value === null ? "<no value>" : format(value);
}

/** Go's `fmt.Sprint`: a space goes between two values when neither is a string. */
export function print(values: readonly Value[]): string {
  return joinWithinLimit(values, "", (value, at) => {
    const spaced = at > 0 && typeof value !== "string" && typeof values[at - 1] !== "string";
    return (spaced ? " " : "") + format(value);
  });
}

export function println(values: readonly Value[]): string {
  return `${joinWithinLimit(values, " ", (value) => format(value))}\n`;
}

/** A value under one directive. As in Go, a wrong verb is printed rather than refused. */
export function format(value: Value, directive = PLAIN): string {
  const { verb } = directive;
  if (verb === "T") return pad(value === null ? "<nil>" : typeName(value), directive);
  return formatByType(value, directive) ?? `%!${verb}(${describe(value, directive)})`;
}

/** `type=value`, as Go reports an argument that its format has no use for. */
export function describe(value: Value, directive = PLAIN): string {
  if (value === null) return "<nil>";
  return `${typeName(value)}=${format(value, { ...directive, verb: "v" })}`;
}

function formatByType(value: Value, directive: Directive): string | undefined {
  const { verb, flags } = directive;
  if (value === null) return verb === "v" ? pad("<nil>", directive) : undefined;
  if (typeof value === "string") return formatString(value, directive);
  if (typeof value === "number") return formatNumber(value, directive);
  if (typeof value === "boolean") {
    return verb === "v" || verb === "t" ? pad(String(value), directive) : undefined;
  }
  if (value.kind === "int") {
    const isWhole = value.type === "id" && verb === "f";
    const asked = isWhole ? { ...directive, verb: "d", precision: undefined } : directive;
    return formatInteger(value.value, asked);
  }

  const goSyntax = verb === "v" && flags.includes("#");
  const separator = goSyntax ? ", " : " ";
  const part = (item: Value) => item === null ? "<nil>" : format(item, directive);
  const named = goSyntax || (verb === "v" && flags.includes("+"));
  const body = value.kind === "list"
    ? joinWithinLimit(value.items, separator, part)
    : joinWithinLimit(value.members, separator, ([key, item]) => {
      if (value.kind === "dict") return `${part(key)}:${part(item)}`;
      return named ? `${key}:${part(item)}` : part(item);
    });
  if (goSyntax) return `${typeName(value)}{${body}}`;
  return value.kind === "struct"
    ? `{${body}}`
    : value.kind === "list"
    ? `[${body}]`
    : `map[${body}]`;
}
