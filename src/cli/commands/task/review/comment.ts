import { InvalidArgumentError, Option } from "commander";
import { connect } from "../../../../client/discovery.ts";
import type { CliCommand } from "../../../command.ts";
import { TASK_ID } from "../../../input/task-options.ts";
import { advise, JSON_FLAG, type JsonOption, printResult } from "../../../output/messages.ts";
import { paint } from "../../../../display/text.ts";
import { TREE_FLAG, type TreeOption } from "../../../shared/seen.ts";

interface Options extends JsonOption, TreeOption {
  side?: "new" | "old";
}

interface Place {
  path: string;
  line: number;
}

export default {
  summary: "Comment on a line of a task's diff",
  details: "The comments wait until `vincent task revise` sends them to an agent.",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .argument("<path:line>", "the file, from the top of the repository, and its line", place)
      .argument("<text>", "what should change")
      .addOption(
        new Option("--side <side>", "old is the file before the task (default: new)")
          .choices(["new", "old"]),
      )
      .option(...TREE_FLAG)
      .option(...JSON_FLAG),
  async run(id: number, at: Place, text: string, options: Options) {
    const body = { ...at, side: options.side, tree: options.tree, body: text };
    const comment = await connect().call("task_comment_create", { id, body });
    printResult(
      options,
      comment,
      `comment ${comment.id} on ${comment.path}:${comment.line}`,
      paint.dim(`  > ${comment.quote}`),
    );
    advise(options, `Send the open comments to an agent with: vincent task revise ${id}`);
  },
} satisfies CliCommand;

function place(text: string): Place {
  const [, path, line] = /^(.+):0*([1-9]\d{0,14})$/s.exec(text) ?? [];
  if (path) return { path, line: Number(line) };
  throw new InvalidArgumentError("It must be a path and a line, such as src/cart.ts:12.");
}
