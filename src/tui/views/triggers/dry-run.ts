import { conflict } from "../../../base/errors.ts";
import { isRecord } from "../../../base/json.ts";
import { plural } from "../../../base/text.ts";
import type { Judgement } from "../../../contract/triggers.ts";
import { joined } from "../../../display/format.ts";
import { judgementLines } from "../../../display/judgement.ts";
import { paint } from "../../../display/text.ts";
import type { Ui } from "../../core/view.ts";

export async function pollDry(ui: Ui, id: string): Promise<void> {
  const { events, error, seed, truncated, refused } = await ui.client.call("trigger_poll", { id });
  if (error) throw conflict(`the poll failed: ${error}`);
  print(ui, id, events);
  const fired = events.filter(({ outcome }) => outcome === "fired").length;
  ui.say(joined(
    " ",
    events.length === 0
      ? "Dry run: no new events."
      : `Dry run: ${fired} of ${plural(events.length, "event")} would fire.`,
    truncated && `${truncated} more were over the limit.`,
    refused && `${plural(refused, "line")} held no event.`,
    seed && "Its first real poll only takes note of what is there.",
  ));
}

export async function judgeSample(ui: Ui, id: string): Promise<void> {
  const text = await ui.ask.text({
    label: "Event",
    name: `event for ${id}`,
    placeholder: 'JSON, such as {"id": "1"}',
    long: true,
    check: (text) => objectIn(text) ? undefined : "Give one JSON object",
  });
  const judgement = await ui.client.call("trigger_test", { id, body: { event: objectIn(text)! } });
  print(ui, id, [judgement]);
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function print(ui: Ui, id: string, judgements: Judgement[]): void {
  ui.print(judgements.flatMap((judgement) => [
    "",
    [paint.bold(id), paint.dim("  event "), judgement.event_id],
    ...judgementLines(judgement).map((line) => ["  ", line]),
  ]));
}
