import { Option } from "commander";
import { connect } from "../../client/discovery.ts";
import type { Outcome } from "../../contract/triggers.ts";
import { inTone, localTime } from "../../display/format.ts";
import { printTable } from "../../display/table.ts";
import { stderr } from "../../display/terminal.ts";
import { faultOf, healthOf, OUTCOMES, reasonFor, wiring } from "../../display/trigger.ts";
import type { CliCommand } from "../command.ts";
import { id, positive } from "../input/values.ts";
import { JSON_FLAG, type JsonOption, printJson } from "../output/messages.ts";

export const status = {
  summary: "Show whether each trigger is armed, and what is wrong with it",
  declare: (command) => command.option(...JSON_FLAG),
  async run(options: JsonOption) {
    const listing = await connect().call("trigger_list");
    if (options.json) return printJson(listing);
    if (listing.triggers.length === 0) return stderr.line(`There is no trigger in ${listing.dir}`);
    await printTable(
      ["ID", "STATE", "PROJECT", "SOURCE → ACTION", "FIRED", "FAULT"],
      listing.triggers.map((row) => {
        const { tone, label } = healthOf(row);
        const fired = row.poll.last_fire_at && localTime(row.poll.last_fire_at);
        const state = inTone(tone, label.toLowerCase());
        return [row.id, state, row.project_id, wiring(row), fired, faultOf(row)];
      }),
    );
    if (!listing.enabled) {
      stderr.line(
        "Triggers are switched off. Switch them on with: vincent config set triggers.enabled true",
      );
    }
  },
} satisfies CliCommand;

interface LedgerOptions extends JsonOption {
  outcome?: Outcome;
  limit?: number;
  before?: number;
}

export const ledger = {
  summary: "List what became of a trigger's events, newest first",
  details: "Repeats of an event with the same outcome are counted on one row.",
  declare: (command) =>
    command
      .argument("<id>", "the trigger's id")
      .addOption(new Option("--outcome <outcome>", "only these").choices(Object.keys(OUTCOMES)))
      .option("--limit <count>", "at most this many rows, up to 1000; by default 100", positive)
      .option("--before <row>", "only rows older than this one", id)
      .option(...JSON_FLAG),
  async run(id: string, { json, ...query }: LedgerOptions) {
    const client = connect();
    const page = await client.call("trigger_deliveries", { id, query });
    // A deleted trigger keeps its ledger, but a mistyped id should not pass for a quiet one.
    if (page.deliveries.length === 0) await client.call("trigger_get", { id });
    if (json) return printJson(page);
    await printTable(
      ["ROW", "OUTCOME", "TIMES", "LAST", "TASK", "EVENT", "WHY"],
      page.deliveries.map((row) => {
        const { tone, label } = OUTCOMES[row.outcome];
        const outcome = inTone(tone, label.toLowerCase());
        const last = localTime(row.last_at);
        return [row.id, outcome, row.count, last, row.task_id, row.event_id, reasonFor(row)];
      }),
    );
    if (page.next_before) stderr.line(`For older rows, add: --before ${page.next_before}`);
  },
} satisfies CliCommand;
