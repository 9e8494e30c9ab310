import type { Spend } from "../../contract/records.ts";

const FIGURES = [
  "input_tokens",
  "output_tokens",
  "cache_read_tokens",
  "cache_write_tokens",
  "cost_usd",
] as const;

/** Removes the dust that adding binary fractions of a dollar leaves. */
export function rounded(value: number): number {
  return Math.round(value * 1e10) / 1e10;
}

/** A figure that no part reports stays unreported. */
export function sumSpend(parts: readonly Spend[]): Spend {
  const sum: Spend = {};
  for (const part of parts) {
    for (const figure of FIGURES) {
      const value = part[figure];
      if (value !== undefined) sum[figure] = rounded((sum[figure] ?? 0) + value);
    }
  }
  return sum;
}

/** This run's share of a session's running total. A total that fell has started afresh. */
export function shareOf(total: number | undefined, before?: number | null): number | undefined {
  if (total === undefined || !before) return total;
  const share = rounded(total - before);
  return share < 0 ? total : share;
}
