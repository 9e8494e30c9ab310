import { plural } from "../../../base/text.ts";
import type { Figures, Share, Stats } from "../../../contract/stats.ts";
import { joined, roughly } from "../../../display/format.ts";
import { cents, partWords, percent, SPENDERS } from "../../../display/stats.ts";

/** Something that is charted over time. */
export interface Measure {
  name: string;
  /** Null where agents ran, but they do not tell. */
  of(figures: Figures): number | null;
  /** Some runs have a share in it that nobody knows. */
  isShort?(figures: Figures): boolean;
  format(value: number): string;
  /** What stands for null. */
  otherwise: string;
  note(figures: Figures): string;
  /** Spend adds up, and is bars split by spender; means and rates do not, and are dots. */
  mark: "bar" | "dot";
  /** The top of its scale, if that does not depend on the figures. */
  top?: number;
}

/** `4 attempts, 1 of unknown cost`. */
export function spendNote({ runs, cost_unknown }: Share, noun: string): string {
  return plural(runs, noun) + (cost_unknown > 0 ? `, ${cost_unknown} of unknown cost` : "");
}

/** `tasks $6.90, chats $10.35, 1 run of unknown cost`. */
function splitNote({ spend }: Figures): string {
  return joined(
    ", ",
    ...SPENDERS.map((spender) => spend[spender].runs && `${spender} ${partWords(spend[spender])}`),
    spend.cost_unknown && `${plural(spend.cost_unknown, "run")} of unknown cost`,
  );
}

export const MEASURES: Measure[] = [{
  name: "Spend",
  of: ({ spend }) => spend.cost_usd,
  isShort: ({ spend }) => spend.cost_unknown > 0,
  format: cents,
  otherwise: "Unknown",
  note: splitNote,
  mark: "bar",
}, {
  name: "First-try pass rate",
  of: (figures) => figures.first_try_rate,
  format: percent,
  otherwise: "None checked",
  note: ({ first_try_passes, first_tries }) =>
    first_tries > 0 ? `${first_try_passes} of ${first_tries} checked first tries` : "",
  mark: "dot",
  top: 1,
}, {
  name: "Mean duration",
  of: (figures) => figures.mean_duration_ms,
  format: roughly,
  otherwise: "None",
  note: () => "per attempt at a task",
  mark: "dot",
}];

export function wordsOf(measure: Measure, figures: Figures): string {
  const value = measure.of(figures);
  return value === null ? measure.otherwise : measure.format(value);
}

/** One scale for all of `accounts`, so that their charts can be compared by eye. */
export function topOf(measure: Measure, accounts: Pick<Stats, "series">[]): number {
  const points = accounts.flatMap(({ series }) => series);
  return measure.top ?? points.reduce((top, point) => Math.max(top, measure.of(point) ?? 0), 0);
}

/** A period is a date in the reader's zone already, so it must not be shifted again. */
export function periodName(period: string, unit: Stats["unit"]): string {
  return new Date(period).toLocaleDateString("en-US", {
    timeZone: "UTC",
    month: "short",
    day: unit === "month" ? undefined : "numeric",
    year: unit === "day" ? undefined : "numeric",
  });
}
