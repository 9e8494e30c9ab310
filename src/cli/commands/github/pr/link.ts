import { connect } from "../../../../client/discovery.ts";
import { pullName } from "../../../../display/task/pull.ts";
import type { CliCommand } from "../../../command.ts";
import { positive } from "../../../input/values.ts";
import { printResult } from "../../../output/messages.ts";
import { type TaskOptions, withTask } from "../options.ts";
import { notLinked } from "./read.ts";

export const link = {
  summary: "Link a task to a pull request",
  declare: (command) => withTask(command.argument("<number>", "the pull request", positive)),
  async run(number: number, options: TaskOptions) {
    const id = options.task;
    const task = await connect().call("task_github_pull_link", { id, body: { number } });
    printResult(options, task, `task ${id} linked to ${pullName(task.github_pull!)}`);
  },
} satisfies CliCommand;

export const unlink = {
  summary: "Unlink a task's pull request, and stop linking it automatically",
  declare: withTask,
  async run(options: TaskOptions) {
    const id = options.task;
    const client = connect();
    const { github_pull } = await client.call("task_get", { id });
    if (!github_pull || github_pull.suppressed) throw notLinked(id);
    const task = await client.call("task_github_pull_unlink", { id });
    printResult(options, task, `task ${id} unlinked from ${pullName(github_pull)}`);
  },
} satisfies CliCommand;
