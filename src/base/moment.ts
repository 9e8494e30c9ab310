import { DAY_MS, parseDuration } from "./duration.ts";

/**
 * A date, a time or an age, as a person types it, in milliseconds since 1970. A date is its first
 * moment, and whatever has no zone is in `zone`. Throws a `RangeError` for anything else.
 */
export function parseMoment(text: string, now: number, zone: string): number {
  const age = /^\d+d$/.test(text) ? parseInt(text) * DAY_MS : parseDuration(text);
  if (age !== undefined && age >= 0) return now - Math.round(age);
  if (/^[\d-]{10}([T ][\d:.]+)?$/.test(text)) {
    return Temporal.PlainDateTime.from(text).toZonedDateTime(zone).epochMilliseconds;
  }
  return Temporal.Instant.from(text).epochMilliseconds;
}
