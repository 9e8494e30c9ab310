import { TemplateError } from "./error.ts";
import { FUNCTIONS } from "./language/functions.ts";
import { parse } from "./language/parser.ts";
import { joinPieces, renderPieces } from "./language/render.ts";
import { dict, fromJson, int, is, list, struct, type Value } from "./language/value.ts";

interface Event {
  id: string;
  data: Record<string, unknown>;
}

/**
 * Renders a trigger's template over `.Event`. JSON knows only floats, so `integers` says that its
 * whole numbers stand for integers. Throws `TemplateError`.
 */
export function renderEvent(source: string, event: Event, integers: boolean): string {
  const value = withExactId(fromJson(event.data), event);
  const data = struct("Trigger", { Event: integers ? withIntegers(value) : value });
  return joinPieces(renderPieces(source, data, FUNCTIONS));
}

/** Why a trigger's template does not compile, if it does not. */
export function eventTemplateFault(source: string): string | undefined {
  try {
    parse(source, FUNCTIONS);
  } catch (error) {
    if (error instanceof TemplateError) return error.message;
    throw error;
  }
}

/** A number that is the event's id prints digit for digit, never as `1.2e+07`. */
function withExactId(value: Value, { id, data }: Event): Value {
  if (!is(value, "dict") || !/^\d+$/.test(id) || Number(id) !== data.id) return value;
  return dict(new Map(value.members).set("id", int(BigInt(id), "id")), null);
}

function withIntegers(value: Value): Value {
  if (typeof value === "number") return Number.isSafeInteger(value) ? int(value) : value;
  if (is(value, "list")) return list(value.items.map(withIntegers), null);
  if (!is(value, "dict")) return value;
  return dict([...value.members].map(([key, member]) => [key, withIntegers(member)]), null);
}
