import { scratchName } from "../../../chats/delegation/scratch-name.ts";
import { connect } from "../../../client/discovery.ts";
import type { CliCommand } from "../../command.ts";
import {
  CALLER_PROJECT_FLAG,
  type CallerOptions,
  callerProjectId,
} from "../../delegation/caller.ts";
import { JSON_FLAG, printJson, printResult } from "../../output/messages.ts";
import { printTable } from "../../../display/table.ts";
import { stderr, stdout } from "../../../display/terminal.ts";

const ls = {
  summary: "List a project's notes",
  aliases: ["list"],
  declare: (command) => command.option(...CALLER_PROJECT_FLAG).option(...JSON_FLAG),
  async run(options: CallerOptions) {
    const client = connect();
    const listing = await client.call("scratch_list", {
      id: await callerProjectId(client, options),
    });
    if (options.json) return printJson(listing);
    if (listing.files.length === 0) return stderr.line(`no files in ${listing.path}`);
    const rows = listing.files.map(({ name, version, size }) => [name, version, String(size)]);
    await printTable(["NAME", "VERSION", "BYTES"], rows);
  },
} satisfies CliCommand;

const read = {
  summary: "Print a note, and its version on standard error",
  declare: (command) =>
    command.argument("<name>", "the note's name", scratchName).option(...CALLER_PROJECT_FLAG)
      .option(...JSON_FLAG),
  async run(name: string, options: CallerOptions) {
    const client = connect();
    const id = await callerProjectId(client, options);
    const file = await client.call("scratch_read", { id, name });
    if (options.json) return printJson(file);
    stderr.line(`version ${file.version}`);
    if (stdout.isTerminal) stdout.lines(file.content.replace(/\n$/, "").split("\n"));
    else stdout.write(file.content);
  },
} satisfies CliCommand;

const write = {
  summary: "Write a note, unless someone else has since you read it",
  declare: (command) =>
    command
      .argument("<name>", "letters, digits, dots, dashes and underscores", scratchName)
      .argument("<content...>", "its text, after --; or - for standard input")
      .requiredOption("--if-version <version>", "the version that you read, or new for a new note")
      .option(...CALLER_PROJECT_FLAG)
      .option(...JSON_FLAG),
  async run(name: string, content: string, options: CallerOptions & { ifVersion: string }) {
    const body = { content, if_version: options.ifVersion };
    const client = connect();
    const id = await callerProjectId(client, options);
    const file = await client.call("scratch_write", { id, name, body });
    printResult(options, file, file.path, `version ${file.version}`);
  },
} satisfies CliCommand;

export default {
  summary: "Share notes, such as a plan, among a project's agents",
  subcommands: { ls, read, write },
} satisfies CliCommand;
