import { connect } from "../../client/discovery.ts";
import { dangersOf, faultOf } from "../../display/trigger.ts";
import type { CliCommand } from "../command.ts";
import { A_PROJECT, PROJECT_FLAG, resolveProject } from "../input/project.ts";
import { advise, JSON_FLAG, type JsonOption, printResult, warn } from "../output/messages.ts";

const declare: CliCommand["declare"] = (command) =>
  command.argument("<id>", "the trigger's id").option(...JSON_FLAG);

async function setEnabled(id: string, enabled: boolean) {
  const client = connect();
  const { version } = await client.call("trigger_get", { id });
  const ops = [{ op: "set" as const, path: "enabled", value: String(enabled) }];
  await client.call("trigger_patch", { id, body: { version, ops } });
  return await client.call("trigger_get", { id });
}

interface AddOptions extends JsonOption {
  project?: string;
  every?: string;
  workflow?: string;
  title?: string;
}

export const add = {
  summary: "Write a disabled trigger that polls a command",
  details: "Put -- before a command that has flags. For another source, edit the file.",
  declare: (command) =>
    command
      .argument("<id>", "the trigger's id, and its file's name")
      .argument("<program...>", "a program and its arguments, which prints one JSON object a line")
      .option(PROJECT_FLAG, `if not the one here: ${A_PROJECT}`)
      .option("--every <duration>", "how often to poll; by default 5m")
      .option("--workflow <name>", "the workflow of its tasks")
      .option("--title <template>", "their title; by default the event's id")
      .option(...JSON_FLAG),
  async run(id: string, command: string[], options: AddOptions) {
    const client = connect();
    const { every: poll_interval, workflow, title } = options;
    const { id: project_id } = await resolveProject(client, options.project);
    const body = { id, project_id, command, poll_interval, workflow, title };
    const written = await client.call("trigger_create", { body });
    printResult(options, written, written.file);
    advise(options, `Try it with: vincent trigger poll ${id}`);
  },
} satisfies CliCommand;

export const enable = {
  summary: "Set enabled: true in a trigger's file",
  declare,
  async run(id: string, options: JsonOption) {
    const trigger = await setEnabled(id, true);
    const { top_level } = await connect().call("trigger_schema");
    printResult(
      options,
      trigger,
      `Enabled ${id}`,
      ...dangersOf(top_level, {}, trigger.definition!),
    );
    const fault = trigger.disarmed_reason ?? faultOf(trigger);
    if (fault) warn(fault);
  },
} satisfies CliCommand;

export const disable = {
  summary: "Set enabled: false in a trigger's file",
  details: "It drops the events that wait, and will not catch up on those that it misses.",
  declare,
  async run(id: string, options: JsonOption) {
    printResult(options, await setEnabled(id, false), `Disabled ${id}`);
  },
} satisfies CliCommand;

export const rm = {
  summary: "Delete a trigger's file",
  details: "Its tasks and its ledger stay.",
  declare,
  async run(id: string, options: JsonOption) {
    const client = connect();
    const { version, file } = await client.call("trigger_get", { id });
    await client.call("trigger_delete", { id, query: { version } });
    printResult(options, { id, file }, `Deleted ${file}`);
  },
} satisfies CliCommand;
