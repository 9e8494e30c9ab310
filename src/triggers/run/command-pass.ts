import { GitHubError } from "../../github/errors.ts";
import { TemplateError } from "../../template/error.ts";
import type { CommandSource, TriggerEvent } from "../file/model.ts";
import { Rendering } from "../judge/render.ts";
import { type Feed, pollCommand } from "../sources/command.ts";
import type { Armed } from "./armed.ts";

/**
 * `backlog` holds the lines judged since the cursor last moved. They are passed over, or a score of
 * refused requests at the head of a feed would use up every pass.
 */
export function commandPass(armed: Armed, source: CommandSource, backlog: Set<string>) {
  return armed.pass(async () => {
    const { engine, trigger, signal } = armed;
    const cursor = armed.cursor<string>();
    const poll = { trigger: trigger.id, argv: source.command, cursor: cursor ?? "", signal };
    const feed = await pollCommand(engine, poll);
    if (signal.aborted) return;
    if (cursor === undefined) return engine.store.transaction(() => seed(armed, feed));
    if (engine.store.triggerStates.hasUnseededNumbers(trigger.id)) {
      const events = feed.events.filter(({ data }) => typeof data.id === "number");
      engine.store.transaction(() => seed(armed, { ...feed, events, cursor }));
    }

    const fresh = feed.events.filter(({ line }) => !backlog.has(line)).map((event) => ({ event }));
    try {
      if (!await armed.deliverBatch(fresh, ({ event }) => backlog.add(event.line))) return;
    } catch (error) {
      // Unless GitHub was at fault, the last line noted may be one whose commit failed.
      if (!(error instanceof GitHubError)) backlog.clear();
      throw error;
    }
    backlog.clear();
    if (feed.cursor !== undefined) armed.advance(feed.cursor);
  });
}

function seed(armed: Armed, { events, cursor = "" }: Feed): void {
  const { ledger } = armed.engine.store;
  const trigger_id = armed.trigger.id;
  for (const event of events) {
    const dedupe_key = keyOf(armed, event);
    if (dedupe_key === undefined || ledger.isUsed(trigger_id, dedupe_key)) continue;
    ledger.record({ trigger_id, event_id: event.id, dedupe_key, outcome: "seeded" });
  }
  armed.seed(cursor);
}

function keyOf({ trigger, engine }: Armed, event: TriggerEvent): string | undefined {
  try {
    return new Rendering(trigger, event).dedupeKey();
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const fields = { trigger: trigger.id, event: event.id, error: error.message };
    engine.log.warn("cannot seed an event", fields);
  }
}
