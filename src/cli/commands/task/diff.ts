import { Option } from "commander";
import type { Client } from "../../../client/client.ts";
import type { Diff } from "../../../client/diff.ts";
import { connect } from "../../../client/discovery.ts";
import { plural, shellWord } from "../../../base/text.ts";
import { TREE_HEADER } from "../../../contract/routes.ts";
import type { LaneDiffs } from "../../../contract/tasks/tasks.ts";
import { LineSplitter } from "../../../process/transcript/lines.ts";
import type { CliCommand } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { JSON_FLAG, type JsonOption, printJson, warn } from "../../output/messages.ts";
import { labelled, printTable } from "../../../display/table.ts";
import { stdout } from "../../../display/terminal.ts";
import { harmlessJson, paint, type Text } from "../../../display/text.ts";
import { filesIn, fileStats, patchPainter, statCells } from "../../../display/task/patch.ts";
import { noteRows } from "../../../display/task/review-notes.ts";

interface Options extends JsonOption {
  by?: "lane";
  step?: string;
  since?: string;
  path?: string;
  stat?: boolean;
}

type Section = LaneDiffs["sections"][number];

export const PATH_FLAG = [
  "--path <path>",
  "only this file or folder, from the top of the repository",
] as const;

const STAT_HEADER = ["FILE", "ADDED", "REMOVED"];
const MOST_WARNINGS = 5;

export default {
  summary: "Show everything that a task has changed, committed or not",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .addOption(new Option("--by <what>", "split it by the lane that made it").choices(["lane"]))
      .option(
        "--step <step>",
        "only what that step, or the last follow-up, revision or repair, did",
      )
      .option("--since <tree>", "only what has changed since the diff that had this tree")
      .option(...PATH_FLAG)
      .option(
        "--stat",
        "only count the lines of each file, and give the tree for `task land --tree`",
      )
      .option(...JSON_FLAG),
  async run(id: number, options: Options) {
    const client = connect();
    const { by, step, since } = options;
    const query = { by, step, since, ...extentOf(options) };
    const response = await client.send("task_diff", { id, query });
    if (!options.by) return printWhole(client, response, options);
    const { sections, tree }: LaneDiffs = JSON.parse(await client.text(response));
    if (options.stat) return printLaneStats(sections, tree, options);
    if (options.json) printJson(sections.map((section) => ({ ...section, tree })));
    else sections.forEach(printSection);
    warnOfOmissions(id, sections);
  },
} satisfies CliCommand;

/** Counting needs no file's lines. */
export function extentOf({ path, stat }: Options) {
  return { path, abridged: stat };
}

export async function printWhole(client: Client, response: Response, { json, stat }: Options) {
  const tree = response.headers.get(TREE_HEADER)!;
  if (stat) {
    const patch = await client.text(response);
    const files = fileStats(patch);
    if (json) printJson(files.map((file) => ({ ...file, tree })));
    else await printStats(STAT_HEADER, files.map(statCells), { patch, tree });
  } else if (json) {
    await printJsonDiff(client.chunks(response), tree);
  } else if (stdout.isTerminal) {
    await printPainted(client.chunks(response));
  } else {
    for await (const chunk of client.chunks(response)) stdout.write(chunk);
  }
}

/** A long line is printed in pieces, as a file of any size may be one line. */
async function printPainted(chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const [splitter, painted] = [new LineSplitter(), patchPainter()];
  let isContinued = false;
  for await (const chunk of chunks) {
    let shown = "";
    for (const { text, partial } of splitter.push(chunk)) {
      shown += stdout.render(isContinued ? text : painted(text)) + (partial ? "" : "\n");
      isContinued = partial;
    }
    stdout.write(shown);
  }
}

/** What `printJson({ diff, tree })` prints, without holding the diff. */
async function printJsonDiff(chunks: AsyncIterable<Uint8Array>, tree: string): Promise<void> {
  const decoder = new TextDecoder();
  const escaped = (text: string) => harmlessJson(JSON.stringify(text)).slice(1, -1);
  stdout.write('{\n  "diff": "');
  for await (const chunk of chunks) stdout.write(escaped(decoder.decode(chunk, { stream: true })));
  stdout.write(`",\n  "tree": "${escaped(tree)}"\n}\n`);
}

function warnOfOmissions(id: number, sections: Section[]): void {
  const paths = sections.flatMap(({ diff }) =>
    filesIn(diff).filter(({ omitted }) => omitted).map(({ path }) => path).toArray()
  );
  for (const path of paths.slice(0, MOST_WARNINGS)) {
    const command = `vincent task diff ${id} --path ${shellWord(path)}`;
    warn(`${path} is too large to show by lane; see it with: ${command}`);
  }
  const more = paths.length - MOST_WARNINGS;
  if (more > 0) {
    warn(`${plural(more, "more file")} left out; see all with: vincent task diff ${id}`);
  }
}

function printSection({ lane_id, child_task_id, merge_commit, remainder, diff }: Section) {
  stdout.line(paint.yellow(
    remainder
      ? "# remainder (the task's own work)"
      : `# lane ${lane_id} (task ${child_task_id}, merge ${merge_commit.slice(0, 12)})`,
  ));
  if (stdout.isTerminal) stdout.lines(diff.split("\n").slice(0, -1).map(patchPainter()));
  else stdout.write(diff);
}

async function printLaneStats(sections: Section[], tree: string, { json }: Options) {
  const files = sections.flatMap(({ lane_id, child_task_id, remainder, diff }) =>
    fileStats(diff).map((file) => ({ ...file, lane_id, child_task_id, remainder, tree }))
  );
  if (json) return printJson(files);
  const rows = files.map((file) => [file.lane_id, ...statCells(file)]);
  const patch = sections.map(({ diff }) => diff).join("");
  await printStats(["LANE", ...STAT_HEADER], rows, { patch, tree });
}

async function printStats(header: string[], rows: Text[][], { patch, tree }: Omit<Diff, "whole">) {
  if (rows.length === 0) return;
  await printTable(header, rows);
  stdout.lines([
    "",
    ...labelled([...noteRows(patch), ["tree", tree || undefined]], 5),
  ]);
}
