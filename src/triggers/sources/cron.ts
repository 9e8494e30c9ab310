import { quoted } from "../../workflow/language/wording.ts";

/** The values of each field, highest first. */
export interface Cron {
  minutes: number[];
  hours: number[];
  days: number[];
  months: number[];
  weekdays: number[];
  /** Neither day field begins with a star, so a date need match only one, as in Vixie cron. */
  eitherDay: boolean;
}

type Fault = { fault: string };

const FIELDS = [
  ["minute", 0, 59],
  ["hour", 0, 23],
  ["day", 1, 31],
  ["month", 1, 12],
  ["weekday", 0, 7],
] as const;

const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const TERM = /^(?:\*|(\d+)(?:-(\d+))?)(?:\/(\d+))?$/;

export function parseCron(text: string): Cron | Fault {
  const words = text.trim().split(/\s+/);
  if (words.length !== FIELDS.length) {
    return { fault: 'expected five fields (minute hour day month weekday), as in "30 2 * * 1-5"' };
  }
  const fields: number[][] = [];
  for (const [index, [name, min, max]] of FIELDS.entries()) {
    const values = expand(words[index]!, min, max);
    if (!values) {
      const rule = `*, n or low-high, within ${min}-${max} and with an optional /step`;
      return { fault: `the ${name} ${quoted(words[index]!)} must be a comma list of ${rule}` };
    }
    fields.push(values);
  }
  const [minutes = [], hours = [], days = [], months = [], weekdays = []] = fields;
  const eitherDay = !words[2]!.startsWith("*") && !words[4]!.startsWith("*");
  if (!eitherDay && months.every((month) => LONGEST_MONTHS[month - 1]! < days.at(-1)!)) {
    return { fault: "this never occurs: none of those months has such a day" };
  }
  return { minutes, hours, days, months, weekdays, eitherDay };
}

function expand(field: string, min: number, max: number): number[] | undefined {
  const values = new Set<number>();
  for (const term of field.split(",")) {
    const [matched, first, last, stride] = TERM.exec(term) ?? [];
    const step = stride ?? "1";
    // With a step, a lone number is where to start.
    const [low, high] = [Number(first ?? min), Number(last ?? (stride ? max : first ?? max))];
    if (!matched || low < min || high > max || low > high || Number(step) === 0) return undefined;
    for (let value = low; value <= high; value += Number(step)) values.add(value);
  }
  return [...values].sort((a, b) => b - a);
}

/** The last wall-clock time that `cron` names up to `limit`, looking back as far as `firstDay`. */
export function lastWallTime(
  cron: Cron,
  limit: Temporal.PlainDateTime,
  firstDay: Temporal.PlainDate,
): Temporal.PlainDateTime | undefined {
  let lastMinute = limit.hour * 60 + limit.minute;
  let date = limit.toPlainDate();
  for (; Temporal.PlainDate.compare(date, firstDay) >= 0; date = date.subtract({ days: 1 })) {
    if (!cron.months.includes(date.month)) date = date.with({ day: 1 });
    for (const hour of fallsOn(cron, date) ? cron.hours : []) {
      const minute = cron.minutes.find((minute) => hour * 60 + minute <= lastMinute);
      if (minute !== undefined) return date.toPlainDateTime({ hour, minute });
    }
    lastMinute = Infinity;
  }
}

function fallsOn(cron: Cron, date: Temporal.PlainDate): boolean {
  const byDay = cron.days.includes(date.day);
  const byWeekday = cron.weekdays.some((weekday) => weekday % 7 === date.dayOfWeek % 7);
  return cron.months.includes(date.month) &&
    (cron.eitherDay ? byDay || byWeekday : byDay && byWeekday);
}
