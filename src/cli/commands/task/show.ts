import { connect } from "../../../client/discovery.ts";
import type { CliCommand } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { id } from "../../input/values.ts";
import { JSON_FLAG, type JsonOption, printJson } from "../../output/messages.ts";
import { stdout } from "../../../display/terminal.ts";
import { printDetail } from "../../task/detail.ts";
import { detailJson, findRun } from "../../task/report.ts";
import { describeRun } from "../../../display/task/run-detail.ts";

export default {
  summary: "Show a task, its attempts and what it waits for",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .option("--step <run>", "show one attempt in full, by its number under RUN", id)
      .option(...JSON_FLAG),
  async run(id: number, { json, step }: JsonOption & { step?: number }) {
    const client = connect();
    const task = await client.call("task_get", { id });
    if (step === undefined) return json ? printJson(detailJson(task)) : printDetail(client, task);
    const run = findRun(task, step);
    if (json) printJson(run);
    else stdout.lines(describeRun(task, run));
  },
} satisfies CliCommand;
