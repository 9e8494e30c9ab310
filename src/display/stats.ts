// The words and choices that every client's statistics share.
import type { Figures, Grouping, Share, Stats } from "../contract/stats.ts";
import { joined, localTime } from "./format.ts";

/** Each is a `since` of the API. */
export const RANGES = {
  "7d": "7 days",
  "30d": "30 days",
  "90d": "90 days",
  "365d": "Year",
  all: "All",
};

export const GROUPINGS: Record<Grouping, string> = {
  agent: "Agent",
  model: "Model",
  workflow: "Workflow",
  project: "Project",
};

export const SPENDERS = ["tasks", "chats", "subagents"] as const;

/** The zone in which this client's user counts days. */
export function localZone(): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  if (timeZone && timeZone !== "Etc/Unknown") return timeZone;
  // `TZ=EST5` and an empty `TZ` give an offset that has no name.
  return /GMT([+-]\d{4})/.exec(new Date().toString())![1]!;
}

export function groupName(name: string, by: Grouping): string {
  return name || (by === "workflow" ? "Chats and subagents" : "Agent's default");
}

/** `since 2030-01-25`, or `from 2030-01-25 to 2030-01-31` with both days included. */
export function rangeWords({ since, until }: Pick<Stats, "since" | "until">): string {
  const first = Date.parse(since) > 0 && dayOrTime(since, 0);
  if (!until) return first ? `since ${first}` : "in all";
  return joined(" ", first ? `from ${first}` : "up", `to ${dayOrTime(until, -1000)}`);
}

/** A midnight is named by the day that lies `toDayMs` from it. */
function dayOrTime(time: string, toDayMs: number): string {
  const local = localTime(time);
  if (!local.includes("T00:00:00")) return local.slice(0, 16).replace("T", " ");
  return localTime(new Date(Date.parse(time) + toDayMs).toISOString()).slice(0, 10);
}

export function cents(usd: number): string {
  if (usd > 0 && usd < 0.005) return "<$0.01";
  return usd.toLocaleString("en-US", { style: "currency", currency: "USD" });
}

/** `$1.75 + 1 unknown`; nothing where no agent ran. */
export function shareWords({ runs, cost_usd, cost_unknown }: Share, format = cents): string {
  if (cost_usd === null) return runs > 0 ? "unknown" : "";
  return joined(" ", format(cost_usd), cost_unknown && `+ ${cost_unknown} unknown`);
}

/** A share beside its whole, which says how many runs are of unknown cost. */
export function partWords(share: Share, format = cents): string {
  return shareWords({ ...share, cost_unknown: 0 }, format);
}

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

/** `50% (1/2)`; nothing without a checked first try. */
export function firstTryWords({ first_try_rate: rate, ...tries }: Figures): string {
  return rate === null ? "" : `${percent(rate)} (${tries.first_try_passes}/${tries.first_tries})`;
}
