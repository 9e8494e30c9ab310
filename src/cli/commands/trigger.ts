import { invalid, messageOf } from "../../base/errors.ts";
import { isRecord } from "../../base/json.ts";
import { connect } from "../../client/discovery.ts";
import { judgementLines } from "../../display/judgement.ts";
import { type CliCommand, EXIT } from "../command.ts";
import { nameOf, readText } from "../input/files.ts";
import { id } from "../input/values.ts";
import { JSON_FLAG, type JsonOption, printResult } from "../output/messages.ts";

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
  declare: (command) => command.argument("<file>", "a file named ID.yaml").option(...JSON_FLAG),
  async run(file: string, options: JsonOption) {
    const { validate } = await import("../trigger/files.ts");
    return validate(file, options);
  },
} satisfies CliCommand;

const test = {
  summary: "Show what a trigger would make of an event",
  details: "Nothing is sent or stored, and the trigger need not be armed.",
  declare: (command) =>
    command
      .argument("<id>", "the trigger's id")
      .requiredOption("--event <file>", "a JSON object, or - for standard input")
      .option(...JSON_FLAG),
  async run(id: string, options: JsonOption & { event: string }) {
    const event = await readEvent(options.event);
    const judgement = await connect().call("trigger_test", { id, body: { event } });
    printResult(options, judgement, ...judgementLines(judgement));
    return judgement.outcome === "error" ? EXIT.refused : EXIT.ok;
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
  summary: "Check, try and install triggers, which start work by themselves",
  subcommands: { ls, validate, test, apply },
} satisfies CliCommand;
