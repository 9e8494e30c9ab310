import { invalid } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import { connect } from "../../client/discovery.ts";
import type { CliCommand } from "../command.ts";
import { JSON_FLAG, type JsonOption, printResult } from "../output/messages.ts";

const get = {
  summary: "Print one setting in force, or all of them",
  declare: (command) =>
    command.argument("[key]", "a dotted key, such as defaults.agent_timeout").option(...JSON_FLAG),
  async run(key: string | undefined, options: JsonOption) {
    const config = await connect().call("config_get");
    const { configEntries } = await import("../../config/text.ts");
    const settings = new Map(configEntries(config));
    if (key === undefined) {
      return printResult(options, config, ...[...settings].map((entry) => entry.join(" = ")));
    }
    const value = settings.get(key);
    if (value !== undefined) return printResult(options, { [key]: value }, value);
    throw invalid(`unknown key "${key}"${didYouMean(key, settings.keys())}`, {
      hint: "List the keys with: vincent config get",
    });
  },
} satisfies CliCommand;

const set = {
  summary: "Change a setting, in config.yaml and in the running daemon",
  declare: (command) =>
    command
      .argument("<key>", "a dotted key, such as max_parallel_tasks")
      .argument(
        "<value>",
        'a list is one argument of words, a map of NAME=VALUE words; "" is empty',
      )
      .option(...JSON_FLAG),
  async run(key: string, value: string, options: JsonOption) {
    const { configEntries, patchFor } = await import("../../config/text.ts");
    const config = await connect().call("config_patch", { body: patchFor(key, value) });
    printResult(
      options,
      config,
      `${key} = ${new Map(configEntries(config)).get(key) ?? ""}`,
      key === "listen" && `${value} is saved, and takes effect when you restart the daemon`,
    );
  },
} satisfies CliCommand;

export default {
  summary: "Read and change the daemon's settings",
  subcommands: { get, set },
} satisfies CliCommand;
