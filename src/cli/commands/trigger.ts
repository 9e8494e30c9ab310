import { conflict, invalid, messageOf } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { connect } from "../../client/discovery.ts";
import { eventLines, judgementLines, pollSummary } from "../../display/judgement.ts";
import { paint } from "../../display/text.ts";
import { type CliCommand, EXIT } from "../command.ts";
import { nameOf, readText } from "../input/files.ts";
import { id } from "../input/values.ts";
import { JSON_FLAG, type JsonOption, printResult } from "../output/messages.ts";
import { add, disable, enable, rm } from "../trigger/changes.ts";
import { ledger, status } from "../trigger/status.ts";

const ls = {
  summary: "List a project's trigger files, with no daemon",
  details: "Exits 1 if it has none.",
  needs: [],
  declare: (command) =>
    command.requiredOption("--project <id>", "the project's id", id).option(...JSON_FLAG),
  async run(options: JsonOption & { project: number }) {
    const { list } = await import("../trigger/files.ts");
    return list(options.project, options);
  },
} satisfies CliCommand;

const validate = {
  summary: "Check a trigger file, with no daemon",
  needs: [],
  declare: (command) =>
    command.argument("<file>", "a file named ID.yaml or ID.yml").option(...JSON_FLAG),
  async run(file: string, options: JsonOption) {
    const { validate } = await import("../trigger/files.ts");
    return validate(file, options);
  },
} satisfies CliCommand;

const test = {
  summary: "Show what a trigger would make of an event",
  details: "Its request is validated as a real one is, but nothing is sent or stored, and the " +
    "trigger need not be armed. Exits 1 if the event would be refused or fail.",
  declare: (command) =>
    command
      .argument("<id>", "the trigger's id")
      .option("--event <file>", "a JSON object, or - for standard input; by default a sample")
      .option(...JSON_FLAG),
  async run(id: string, options: JsonOption & { event?: string }) {
    const given = options.event === undefined ? undefined : await readEvent(options.event);
    const client = connect();
    const event = given ?? (await client.call("trigger_get", { id })).sample ?? {};
    const judgement = await client.call("trigger_test", { id, body: { event } });
    const sample = !given && [paint.bold("sample:"), " ", JSON.stringify(event)];
    printResult(options, judgement, sample, ...judgementLines(judgement));
    return ["refused", "error"].includes(judgement.outcome) ? EXIT.refused : EXIT.ok;
  },
} satisfies CliCommand;

const poll = {
  summary: "Run a trigger's command or listing, and show what it would do",
  details: "Nothing is sent or stored, and the trigger need not be armed.",
  declare: (command) => command.argument("<id>", "the trigger's id").option(...JSON_FLAG),
  async run(id: string, options: JsonOption) {
    const polled = await connect().call("trigger_poll", { id });
    if (polled.error !== undefined) throw conflict(`the poll failed: ${polled.error}`);
    const events = polled.events.flatMap((judgement) => [...eventLines(judgement), ""]);
    printResult(options, polled, ...events, pollSummary(polled));
  },
} satisfies CliCommand;

async function readEvent(file: string): Promise<Record<string, unknown>> {
  const text = await readText(file);
  let event: unknown;
  try {
    event = JSON.parse(text);
  } catch (error) {
    throw invalid(`${nameOf(file)} is not valid JSON: ${messageOf(error)}`);
  }
  if (isRecord(event)) return event;
  throw invalid(`${nameOf(file)} must hold one JSON object`);
}

const apply = {
  summary: "Install the trigger files that a task staged",
  details: "All are written or none. A file that would arm a trigger is always refused.",
  personOnly: true,
  needs: ["write"],
  declare: (command) =>
    command
      .requiredOption("--proposal <task-id>", "the task that staged them", id)
      .requiredOption("--project <id>", "the project that they must belong to", id)
      .option(...JSON_FLAG),
  async run(options: JsonOption & { proposal: number; project: number }) {
    const { apply } = await import("../trigger/files.ts");
    apply(options.proposal, options.project, options);
  },
} satisfies CliCommand;

export default {
  summary: "Watch, try and change triggers, which start work by themselves",
  subcommands: { ls, status, ledger, validate, test, poll, add, enable, disable, rm, apply },
} satisfies CliCommand;
