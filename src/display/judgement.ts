import { plural } from "../base/text.ts";
import type { Output } from "../contract/operations.ts";
import type { Judgement } from "../contract/triggers.ts";
import { joined } from "./format.ts";
import { oneLine, paint, type Text } from "./text.ts";

/** A line for each stage, with a dash for one that the event did not reach. */
export function judgementLines(judgement: Judgement): Text[] {
  const { matched, match_miss, if_rendered, dedupe_key, would_dedupe, action } = judgement;
  const stages = {
    match: matched ? "yes" : `no (${match_miss})`,
    if: if_rendered,
    dedupe: dedupe_key && `${dedupe_key} (${would_dedupe ? "already used" : "new"})`,
    action: action && `${action.type} ${action.method} ${action.path}`,
    body: action?.body && JSON.stringify(action.body),
    outcome: [judgement.outcome, remark(judgement)].filter(Boolean).join(" — "),
    ...judgement.refusal?.hint && { hint: judgement.refusal.hint },
  };
  return Object.entries(stages).map(([name, text = "-"]) => [
    paint.bold(`${name}:`),
    " ",
    oneLine(text),
  ]);
}

/** The same under the event's id, for one of several. */
export function eventLines(judgement: Judgement): Text[] {
  const stages = judgementLines(judgement).map((line) => ["  ", line]);
  return [[paint.dim("event "), oneLine(judgement.event_id)], ...stages];
}

function remark(judgement: Judgement): string | undefined {
  const { error, in_flight, overrun, outcome, would_skip, would_queue, would_cancel } = judgement;
  if (error) return error;
  if (in_flight) return `overrun is ${overrun}, and task ${in_flight.join(", ")} is unfinished`;
  if (would_skip || would_queue || would_cancel) {
    return `overrun is ${overrun}, and an earlier event comes first`;
  }
  return outcome === "fired" ? "a dry run, so nothing was sent" : undefined;
}

/** What a dry poll found, in a few sentences. */
export function pollSummary({ events, seed, truncated, refused }: Output<"trigger_poll">): string {
  const count = (outcome: string) => events.filter((each) => each.outcome === outcome).length;
  const failing = count("refused") + count("error");
  return joined(
    " ",
    events.length === 0
      ? "No new events."
      : `${count("fired")} of ${plural(events.length, "event")} would fire.`,
    failing && `${failing} would be refused or fail.`,
    truncated && `${truncated} more ${seed ? "were not judged" : "would wait for a later poll"}.`,
    refused && `${plural(refused, "line")} held no event.`,
    seed && "The first real poll only notes what is there, and fires nothing.",
  );
}
