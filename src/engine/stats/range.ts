import { invalid } from "../../base/errors.ts";
import { parseMoment } from "../../base/moment.ts";
import type { Query } from "../../contract/operations.ts";
import { dayOf, startOf } from "./calendar.ts";

export const DEFAULT_DAYS = 30;

/** The times that a query covers; `until` is the first that it does not. Every client's come here. */
export function rangeOf(query: Pick<Query<"stats">, "since" | "until">, now: number, zone: string) {
  const today = dayOf(now, zone);
  const read = (name: "since" | "until", text: string) => {
    try {
      return Math.max(0, timeOf(name, text.trim(), { now, today, zone }));
    } catch {
      throw invalid(`${name}: "${text}" is not a date, a time or an age`, {
        hint: "Give one such as 2030-01-31, 2030-01-31T09:00, 7d or 12h",
      });
    }
  };
  const until = query.until ? read("until", query.until) : undefined;
  const since = query.since
    ? read("since", query.since)
    : startOfLast(DEFAULT_DAYS, until === undefined ? today : dayOf(until - 1, zone), zone);
  if (until === undefined || since < until) return { since, until };
  throw invalid("the range ends before it begins", { hint: "Give the earlier date first" });
}

/** The midnight that begins so many whole days, of which `last` is the last. */
export function startOfLast(days: number, last: Temporal.PlainDate, zone: string): number {
  return startOf(last.subtract({ days: days - 1 }), zone);
}

interface Clock {
  now: number;
  today: Temporal.PlainDate;
  zone: string;
}

/** Statistics go by whole days: `7d` is seven of them, and a range includes its last. */
function timeOf(end: "since" | "until", text: string, { now, today, zone }: Clock): number {
  if (text === "all" && end === "since") return 0;
  if (/^0+[a-z]*$/.test(text)) throw new RangeError("an age of nothing");
  if (/^\d+d$/.test(text)) return startOfLast(parseInt(text), today, zone);
  const time = parseMoment(text, now, zone);
  const isLastDay = end === "until" && /^\d{4}-\d\d-\d\d$/.test(text);
  return isLastDay ? startOf(dayOf(time, zone).add({ days: 1 }), zone) : time;
}
