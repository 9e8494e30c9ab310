import { plural } from "../../../base/text.ts";
import type { Figures, Stats, TurnSpend } from "../../../contract/stats.ts";
import { roughly } from "../../../display/format.ts";

/** Something that is charted over time. */
export interface Measure {
  name: string;
  /** Null where attempts were made, but they do not tell. */
  of(figures: Figures): number | null;
  /** Some attempts have a share in it that nobody knows. */
  isShort?(figures: Figures): boolean;
  format(value: number): string;
  /** What stands for null. */
  otherwise: string;
  note(figures: Figures): string;
  /** Amounts add up, and are bars; means and rates do not, and are dots. */
  mark: "bar" | "dot";
  /** The top of its scale, if that does not depend on the figures. */
  top?: number;
}

function money(usd: number): string {
  if (usd > 0 && usd < 0.005) return "<$0.01";
  return usd.toLocaleString("en-US", { style: "currency", currency: "USD" });
}

export function spendOf({ cost_usd }: Figures | TurnSpend): string {
  return cost_usd === null ? "Unknown" : money(cost_usd);
}

/** `4 attempts, 1 of unknown cost`. */
export function spendNote(count: number, noun: string, unknown: number): string {
  return plural(count, noun) + (unknown > 0 ? `, ${unknown} of unknown cost` : "");
}

export const MEASURES: Measure[] = [{
  name: "Spend",
  of: (figures) => figures.cost_usd,
  isShort: (figures) => figures.cost_unknown > 0,
  format: money,
  otherwise: "Unknown",
  note: ({ attempts, cost_unknown }) => spendNote(attempts, "attempt", cost_unknown),
  mark: "bar",
}, {
  name: "First-try pass rate",
  of: (figures) => figures.first_try_rate,
  format: (rate) => `${Math.round(rate * 100)}%`,
  otherwise: "None checked",
  note: ({ first_try_passes, first_tries }) =>
    `${first_try_passes} of ${first_tries} checked first tries`,
  mark: "dot",
  top: 1,
}, {
  name: "Mean duration",
  of: (figures) => figures.mean_duration_ms,
  format: roughly,
  otherwise: "None",
  note: () => "per attempt",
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
