import { connect } from "../../../../client/discovery.ts";
import type { CliCommand } from "../../../command.ts";
import { advise, printResult } from "../../../output/messages.ts";
import { type FileChoices, withFileChoices } from "../../../shared/file-choices.ts";
import { TREE_FLAG, type TreeOption } from "../../../shared/seen.ts";
import { type TaskOptions, withTask } from "../options.ts";

export default {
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
