import { Option } from "commander";
import { connect } from "../../client/discovery.ts";
import type { Figures, Grouping, Stats } from "../../contract/stats.ts";
import { dollars, roughly, tokens } from "../../display/format.ts";
import { reasonWords } from "../../display/states.ts";
import {
  firstTryWords,
  GROUPINGS,
  groupName,
  localZone,
  partWords,
  percent,
  rangeWords,
  shareWords,
  SPENDERS,
} from "../../display/stats.ts";
import { printTable } from "../../display/table.ts";
import { stdout } from "../../display/terminal.ts";
import { paint, type Text } from "../../display/text.ts";
import type { CliCommand } from "../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../input/project.ts";
import { JSON_FLAG, type JsonOption, printJson } from "../output/messages.ts";

interface Options extends JsonOption {
  since?: string;
  until?: string;
  project?: string;
  by: Grouping;
}

export default {
  summary:
    "Show what agents cost, how often their first try passes its check, and why attempts fail",
  details: "Days are those of your time zone, and 7d is today and the six days before it.",
  declare: (command) =>
    command
      .option("--since <when>", "a date, a time, 7d, 12h or all (default: 30d)")
      .option("--until <when>", "the last date to count, or a time to stop at (default: now)")
      .option(PROJECT_FLAG, `only this project: ${A_PROJECT}`)
      .addOption(
        new Option("--by <what>", "one row for each").choices(Object.keys(GROUPINGS))
          .default("agent"),
      )
      .option(...JSON_FLAG),
  async run({ since, until, by, project, json }: Options) {
    const client = connect();
    const project_id = await optionalProjectId(client, project);
    const query = { since, until, by, project_id, tz: localZone() };
    const stats = await client.call("stats", { query });
    if (json) return printJson(stats);
    await printSpend(stats);
    await printAttempts(stats);
    await printPicks(stats);
    await printSection(
      ["FAILURE", "COUNT"],
      stats.failures.map((each) => [reasonWords(each.reason), each.count]),
    );
  },
} satisfies CliCommand;

async function printSection(header: string[], rows: Text[][]): Promise<void> {
  if (rows.length === 0) return;
  stdout.line("");
  await printTable(header, rows);
}

/** A row for each of the groups, and one for their total if there are several. */
function rowsOf({ by, groups, total }: Stats, cells: (figures: Figures) => Text[]): Text[][] {
  const rows = groups.map((group): Text[] => [groupName(group.name, by), ...cells(group.total)]);
  return groups.length > 1 ? [...rows, [paint.bold("total"), ...cells(total)]] : rows;
}

async function printSpend(stats: Stats): Promise<void> {
  const { spend } = stats.total;
  if (spend.runs === 0) return stdout.line(`no agent has run ${rangeWords(stats)}`);
  stdout.line(`spent ${rangeWords(stats)}: `, paint.bold(shareWords(spend, dollars)));
  await printSection(
    [stats.by, ...SPENDERS, "tokens", "cost"].map((title) => title.toUpperCase()),
    rowsOf(stats, ({ spend }) => [
      ...SPENDERS.map((spender) => partWords(spend[spender], dollars)),
      tokens(spend.input_tokens, spend.output_tokens),
      shareWords(spend, dollars),
    ]),
  );
}

async function printAttempts(stats: Stats): Promise<void> {
  const groups = stats.groups.filter(({ total }) => total.attempts > 0);
  await printSection(
    [stats.by.toUpperCase(), "TASK ATTEMPTS", "FIRST TRY", "MEAN TIME"],
    rowsOf({ ...stats, groups }, (figures) => [
      figures.attempts,
      firstTryWords(figures),
      figures.mean_duration_ms !== null && roughly(figures.mean_duration_ms),
    ]),
  );
  if (groups.length === 0) return;
  stdout.line(paint.dim("attempts count once they end, and first tries only where a check ran"));
}

function printPicks({ by, picks }: Stats): Promise<void> {
  return printSection(
    [by === "project" ? "AGENT" : by.toUpperCase(), "TRIES", "PICKED"],
    picks.map(({ name, tries, wins }) => [
      groupName(name, by),
      tries,
      `${wins} (${percent(wins / tries)})`,
    ]),
  );
}
