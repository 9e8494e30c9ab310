import { Option } from "commander";
import { connect } from "../../client/discovery.ts";
import type { Figures, Grouping, Stats, TurnSpend } from "../../contract/stats.ts";
import { dollars, joined, localTime, roughly, tokens } from "../../display/format.ts";
import { reasonWords } from "../../display/states.ts";
import { printTable } from "../../display/table.ts";
import { stdout } from "../../display/terminal.ts";
import { paint, type Text } from "../../display/text.ts";
import type { CliCommand } from "../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../input/project.ts";
import { moment } from "../input/values.ts";
import { JSON_FLAG, type JsonOption, printJson } from "../output/messages.ts";

export default {
  summary:
    "Show what agents cost, how often their first try passes its check, and why attempts fail",
  declare: (command) =>
    command
      .option("--since <when>", "a date, a time, or 7d or 12h ago (default: 30 days)", moment)
      .option(PROJECT_FLAG, `only this project: ${A_PROJECT}`)
      .addOption(
        new Option("--by <what>", "one row for each").choices(["agent", "model", "workflow"])
          .default("agent"),
      )
      .option(...JSON_FLAG),
  async run(options: JsonOption & { since?: string; project?: string; by: Grouping }) {
    const client = connect();
    const project_id = await optionalProjectId(client, options.project);
    const tz = Temporal.Now.timeZoneId();
    const stats = await client.call("stats", {
      query: { since: options.since, by: options.by, project_id, tz },
    });
    if (options.json) return printJson(stats);
    await printAttempts(stats);
    await printTurns(stats);
    await printPicks(stats);
    if (stats.failures.length === 0) return;
    stdout.line("");
    await printTable(
      ["FAILURE", "COUNT"],
      stats.failures.map((each) => [reasonWords(each.reason), each.count]),
    );
  },
} satisfies CliCommand;

async function printAttempts({ since, by, groups, total }: Stats): Promise<void> {
  if (groups.length === 0) return stdout.line(`no task has run an agent since ${localTime(since)}`);
  stdout.line(`agent attempts since ${localTime(since)}`);
  const rows = groups.map((group) => row(group.name || "(agent's default)", group.total));
  if (groups.length > 1) rows.push(row(paint.bold("total"), total));
  await printTable(
    [by.toUpperCase(), "ATTEMPTS", "FIRST TRY", "MEAN TIME", "TOKENS", "COST"],
    rows,
  );
  stdout.line(paint.dim("first tries count only where a check ran"));
}

function row(name: Text, figures: Figures): Text[] {
  const { first_try_rate: rate, mean_duration_ms: time } = figures;
  const passes = `${figures.first_try_passes}/${figures.first_tries}`;
  return [
    name,
    figures.attempts,
    rate !== null && `${Math.round(rate * 100)}% (${passes})`,
    time !== null && roughly(time),
    tokens(figures.input_tokens, figures.output_tokens),
    cost(figures),
  ];
}

async function printTurns(stats: Stats): Promise<void> {
  const rows = (["chats", "subagents"] as const).flatMap((kind) => {
    const { turns, input_tokens, output_tokens } = stats[kind];
    return turns > 0 ? [[kind, turns, tokens(input_tokens, output_tokens), cost(stats[kind])]] : [];
  });
  if (rows.length === 0) return;
  stdout.line("");
  await printTable(["BESIDES TASKS", "TURNS", "TOKENS", "COST"], rows);
}

async function printPicks({ by, picks }: Stats): Promise<void> {
  if (picks.length === 0) return;
  stdout.line("");
  await printTable(
    [by.toUpperCase(), "TRIES", "PICKED"],
    picks.map(({ name, tries, wins }) => [
      name || "(agent's default)",
      tries,
      `${wins} (${Math.round(wins / tries * 100)}%)`,
    ]),
  );
}

function cost({ cost_usd, cost_unknown }: Figures | TurnSpend): string {
  if (cost_usd === null) return "unknown";
  return joined(" ", dollars(cost_usd), cost_unknown && `+ ${cost_unknown} unknown`);
}
