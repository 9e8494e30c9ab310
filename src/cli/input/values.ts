import { InvalidArgumentError } from "commander";
import { parseChatRef } from "../../base/chat-id.ts";
import { DURATION_SYNTAX, parseDuration } from "../../base/duration.ts";
import { invalid } from "../../base/errors.ts";
import { parseMoment } from "../../base/moment.ts";
import { localZone } from "../../display/stats.ts";

/** Readers for the values of arguments and options. Commander names the offender. */

export function integer(text: string): number {
  if (/^[+-]?\d+$/.test(text) && Number.isSafeInteger(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

export function count(text: string): number {
  if (/^\d+$/.test(text)) return integer(text);
  throw new InvalidArgumentError("It must be a whole number, 0 or more.");
}

export function positive(text: string): number {
  if (/^0*[1-9]\d*$/.test(text)) return integer(text);
  throw new InvalidArgumentError("It must be a whole number, 1 or more.");
}

export function id(text: string): number {
  if (/^0*[1-9]\d*$/.test(text)) return integer(text);
  if (parseChatRef(text)) {
    throw new InvalidArgumentError(`That is a chat's id; see it with: vincent chat show ${text}`);
  }
  throw new InvalidArgumentError("An id is a whole number, 1 or more.");
}

export function chatId(text: string): number {
  const found = parseChatRef(text) ?? parseChatRef(`c${text.replace(/^0+/, "")}`);
  if (found) return found;
  throw new InvalidArgumentError("A chat's id is like c7, or just 7.");
}

export function amount(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be an amount in US dollars, such as 2.50.");
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms !== undefined && ms >= 0) return ms;
  throw new InvalidArgumentError(`It must be ${DURATION_SYNTAX}.`);
}

/** A date, a time or an age, as an RFC 3339 time. One with no zone is in the user's. */
export function moment(text: string): string {
  try {
    return new Date(parseMoment(text, Date.now(), localZone())).toISOString();
  } catch {
    throw new InvalidArgumentError("It must be like 2030-01-31, 2030-01-31T09:00, 30d or 12h.");
  }
}

/** `NAME=VALUE`, split at the first `=`. */
export function pair(text: string): [string, string] {
  const at = text.indexOf("=");
  const name = text.slice(0, Math.max(0, at)).trim();
  if (name === "") throw new InvalidArgumentError("It must have the form NAME=VALUE.");
  return [name, text.slice(at + 1)];
}

/** Gathers the values of a repeated option or a variadic argument. */
export function each<Value>(read: (text: string) => Value) {
  return (text: string, earlier: Value[] = []) => [...earlier, read(text)];
}

/** Refuses unless exactly one of the flags, given with their values, was used. */
export function requireOne(flags: Record<string, unknown>): void {
  if (Object.values(flags).filter((value) => value !== undefined).length === 1) return;
  throw invalid(`give exactly one of ${Object.keys(flags).join(", ")}`);
}
