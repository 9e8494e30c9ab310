import { conflict } from "../../../base/errors.ts";
import { parseRecord } from "../../../base/json.ts";
import type { Judgement } from "../../../contract/triggers.ts";
import { withControls } from "../../../display/controls.ts";
import { eventLines, pollSummary } from "../../../display/judgement.ts";
import { paint } from "../../../display/text.ts";
import type { Ui } from "../../core/view.ts";

export async function pollDry(ui: Ui, id: string): Promise<void> {
  const polled = await ui.client.call("trigger_poll", { id });
  if (polled.error) throw conflict(`the poll failed: ${polled.error}`);
  print(ui, id, polled.events);
  ui.say(`Dry run: ${pollSummary(polled)}`);
}

/**
 * `starts` holds the text that each trigger's prompt starts from, once that is the user's own. A
 * draft belongs to its starting text, and the daemon's sample changes with the file and the clock.
 */
export async function judgeSample(ui: Ui, id: string, starts: Map<string, string>): Promise<void> {
  const sample = JSON.stringify((await ui.client.call("trigger_get", { id })).sample);
  const text = await ui.ask.text({
    label: "Event",
    name: `event for ${id}`,
    initial: starts.getOrInsert(id, sample),
    placeholder: 'JSON, such as {"id": "1"}',
    long: true,
    check: (text) => parseRecord(text) ? undefined : "Give one JSON object",
  });
  if (text === sample) starts.delete(id);
  else starts.set(id, text);
  const judgement = await ui.client.call("trigger_test", {
    id,
    body: { event: parseRecord(text)! },
  });
  print(ui, id, [judgement]);
}

function print(ui: Ui, id: string, judgements: Judgement[]): void {
  ui.print(judgements.flatMap((judgement) => {
    const refusal = judgement.refusal &&
      { ...judgement.refusal, hint: withControls("tui", judgement.refusal.hint ?? "") };
    const [head, ...stages] = eventLines({ ...judgement, refusal });
    return ["", [paint.bold(id), "  ", head], ...stages];
  }));
}
