import { formatDuration } from "../base/duration.ts";
import {
  reasonWords,
  type State,
  STATE_WORDS,
  statePhrase,
  stateWords,
  type Tone,
} from "./states.ts";
import { paint, type Style, type Text } from "./text.ts";

/** RFC 3339 in the local time zone. */
export function localTime(time: string): string {
  const date = new Date(time);
  const east = -date.getTimezoneOffset();
  const clock = new Date(date.getTime() + east * 60_000).toISOString().slice(0, 19);
  if (east === 0) return `${clock}Z`;
  const offset = new Date(Math.abs(east) * 60_000).toISOString().slice(11, 16);
  return `${clock}${east < 0 ? "-" : "+"}${offset}`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(4)}`;
}

/** An amount that a person chose: `$2`, `$2.50`, `$0.001`. */
export function exactDollars(amount: number): string {
  return `$${amount}`.replace(/\.\d$/, "$&0");
}

export interface Cost {
  cost_usd: number | null;
  cost_incomplete?: boolean;
}

/** Nothing if no cost was reported, which is not zero. */
export function costWords({ cost_usd, cost_incomplete }: Cost): string | undefined {
  if (cost_usd === null) return undefined;
  return dollars(cost_usd) + (cost_incomplete ? " (incomplete)" : "");
}

/** To the cent, for a column. A `+` marks a cost that is incomplete. */
export function briefCost({ cost_usd: usd, cost_incomplete }: Cost): string {
  if (usd === null) return "";
  if (cost_incomplete) return `$${usd.toFixed(2)}+`;
  return usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`;
}

/** The day's spend against its cap; nothing without a cap. */
export function todayWords(day: { spent_today_usd: number; max_daily_cost_usd: number }): string {
  const { spent_today_usd: spent, max_daily_cost_usd: cap } = day;
  return cap ? `$${spent.toFixed(2)} of ${exactDollars(cap)} spent today` : "";
}

export function tokens(input: number | null, output: number | null): string | undefined {
  return input || output ? `${input ?? 0} in / ${output ?? 0} out` : undefined;
}

/** `512B`, `3.4KB`, `1.2GB`, in steps of 1024. */
export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes}B`;
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), 4);
  return `${(bytes / 1024 ** power).toFixed(1)}${"KMGT"[power - 1]}B`;
}

/** A duration with no more digits than a person wants. */
export function roughly(ms: number): string {
  const unit = ms < 1_000 ? 1 : ms < 10_000 ? 100 : 1_000;
  return formatDuration(Math.round(ms / unit) * unit);
}

/** `parts` without the empty ones, between separators. */
export function joined(
  separator: string,
  ...parts: (string | number | false | null | undefined)[]
) {
  return parts.filter(Boolean).join(separator);
}

const TONE_STYLES: Partial<Record<Tone, Style>> = {
  active: "cyan",
  attention: "yellow",
  bad: "red",
  good: "green",
  quiet: "dim",
};

/** `text`, by default the state's words, in the state's colour. */
export function inStateColour(state: State, text: Text = stateWords(state)): Text {
  return inTone(STATE_WORDS[state].tone, text);
}

/** Completes "task 7 is …", in the state's colour and with the reason for a block. */
export function stateInSentence(
  { state, block_reason }: { state: State; block_reason?: string | null },
): Text {
  return [
    inStateColour(state, statePhrase(state)),
    block_reason && `: ${reasonWords(block_reason)}`,
  ];
}

export function inTone(tone: Tone, text: Text): Text {
  const style = TONE_STYLES[tone];
  return style ? paint[style](text) : text;
}
