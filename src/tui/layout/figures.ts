import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../base/duration.ts";
import { briefCost, type Cost, localTime } from "../../display/format.ts";

/** How long ago, in its largest unit: `40s`, `5m`, `3h`, `12d`. */
export function age(time: string, now: number): string {
  const ms = Math.max(0, now - Date.parse(time));
  const units = [[DAY_MS, "d"], [HOUR_MS, "h"], [MINUTE_MS, "m"]] as const;
  const [size, unit] = units.find(([size]) => ms >= size) ?? [1000, "s"];
  return `${Math.floor(ms / size)}${unit}`;
}

/** A local time: `14:05` within a day of now, else `12-27 14:05`. */
export function clock(time: string, now: number): string {
  const near = Math.abs(Date.parse(time) - now) < DAY_MS;
  return localTime(time).slice(near ? 11 : 5, 16).replace("T", " ");
}

/** For a column, which is left empty where nothing was spent. */
export function money(cost: Cost): string {
  return cost.cost_usd ? briefCost(cost) : "";
}
