import { Option } from "commander";
import { connect } from "../../../../client/discovery.ts";
import type { MergeMethod, Pull } from "../../../../contract/github/github.ts";
import { pullName, pullState } from "../../../../display/task/pull.ts";
import type { CliCommand } from "../../../command.ts";
import { textOrFile } from "../../../input/files.ts";
import { id, requireOne } from "../../../input/values.ts";
import { printResult } from "../../../output/messages.ts";
import { TREE_FLAG, type TreeOption } from "../../../shared/review-options.ts";
import { type TaskOptions, withTask } from "../options.ts";

export const merge = {
  summary: "Merge a task's pull request",
  details: [
    "Refused while a check runs, if the head is not the commit that you name,",
    "or if the task holds work that the pull request lacks (see `pr push`).",
  ].join("\n"),
  declare: (command) =>
    withTask(command)
      .addOption(
        new Option("--method <method>", "how to merge")
          .choices(["merge", "squash", "rebase"]).makeOptionMandatory(),
      )
      .requiredOption("--head-sha <sha>", "the commit that you reviewed, in full (see `pr show`)")
      .option(...TREE_FLAG),
  async run(options: TaskOptions & TreeOption & { method: MergeMethod; headSha: string }) {
    const body = { method: options.method, head_sha: options.headSha, tree: options.tree };
    const pull = await connect().call("task_github_pull_merge", { id: options.task, body });
    printPull(options, pull, !pull.merged && "GitHub accepted the merge, and may have queued it.");
  },
} satisfies CliCommand;

export const close = {
  summary: "Close a task's pull request without merging it",
  declare: withTask,
  async run(options: TaskOptions) {
    printPull(options, await connect().call("task_github_pull_close", { id: options.task }));
  },
} satisfies CliCommand;

export const reopen = {
  summary: "Reopen a task's pull request",
  declare: withTask,
  async run(options: TaskOptions) {
    printPull(options, await connect().call("task_github_pull_reopen", { id: options.task }));
  },
} satisfies CliCommand;

export const ready = {
  summary: "Mark a task's draft pull request as ready for review",
  declare: withTask,
  async run(options: TaskOptions) {
    printPull(options, await connect().call("task_github_pull_ready", { id: options.task }));
  },
} satisfies CliCommand;

export const comment = {
  summary: "Comment on a task's pull request",
  declare: (command) =>
    withTask(command)
      .option("--body <text>", "the comment")
      .option("--body-file <file>", "the same from a file; - is standard input"),
  async run(options: TaskOptions & { body?: string; bodyFile?: string }) {
    requireOne({ "--body": options.body, "--body-file": options.bodyFile });
    const body = { body: await textOrFile("--body", options.body, options.bodyFile) ?? "" };
    const result = await connect().call("task_github_pull_comment", { id: options.task, body });
    printResult(options, result, result.url);
  },
} satisfies CliCommand;

export const rerun = {
  summary: "Run the failed jobs of an Actions run again",
  declare: (command) =>
    withTask(command).requiredOption("--run-id <id>", "a RUN from `pr checks`", id),
  async run(options: TaskOptions & { runId: number }) {
    const body = { run_id: options.runId };
    const result = await connect().call("task_github_pull_rerun", { id: options.task, body });
    printResult(options, result, `the failed jobs of run ${result.run_id} will run again`);
  },
} satisfies CliCommand;

function printPull(options: TaskOptions, pull: Pull, note?: string | false): void {
  printResult(options, pull, `${pullName(pull)} is ${pullState(pull)}`, note);
}
