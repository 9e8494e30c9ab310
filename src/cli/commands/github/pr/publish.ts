import { connect } from "../../../../client/discovery.ts";
import { pullName } from "../../../../display/task/pull.ts";
import type { CliCommand } from "../../../command.ts";
import { advise, printResult } from "../../../output/messages.ts";
import {
  type FileChoices,
  TREE_FLAG,
  type TreeOption,
  withFileChoices,
} from "../../../shared/review-options.ts";
import { type TaskOptions, withTask } from "../options.ts";

interface CreateOptions extends TaskOptions, FileChoices, TreeOption {
  title: string;
  body?: string;
  draft?: boolean;
}

export const create = {
  summary: "Push a task's branch and open a pull request",
  details: [
    "Uncommitted work is committed first, as for a landing. The push is never forced.",
    "If the push works and the opening does not, it prints where to finish, and exits 0.",
  ].join("\n"),
  declare: (command) =>
    withFileChoices(withTask(command))
      .requiredOption("--title <text>", "its title")
      .option("--body <text>", "its description")
      .option("--draft", "open it as a draft")
      .option(...TREE_FLAG),
  async run(options: CreateOptions) {
    const { task: id, title, body, draft, include, exclude, tree } = options;
    const result = await connect().call("task_github_pull_create", {
      id,
      body: { title, body, draft, include, exclude, tree },
    });
    const outcome = result.created
      ? [`opened ${pullName(result.pull)}`, result.pull.url]
      : [`no pull request opened: ${result.message} (${result.reason})`, result.compare_url];
    printResult(options, result, `pushed ${result.branch} to ${result.remote}`, ...outcome);
    if (result.created) advise(options, `Follow it with: vincent github pr checks --task ${id}`);
  },
} satisfies CliCommand;

export const push = {
  summary: "Push a task's newest work to its pull request",
  details: "Uncommitted work is committed first, as for a landing. The push is never forced.",
  declare: (command) => withFileChoices(withTask(command)).option(...TREE_FLAG),
  async run(options: TaskOptions & FileChoices & TreeOption) {
    const { task: id, include, exclude, tree } = options;
    const body = { include, exclude, tree };
    const result = await connect().call("task_github_pull_push", { id, body });
    printResult(options, result, `pushed ${result.branch} to ${result.remote}`);
    advise(options, `Follow it with: vincent github pr checks --task ${id}`);
  },
} satisfies CliCommand;
