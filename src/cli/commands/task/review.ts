import { InvalidArgumentError, Option } from "commander";
import { invalid } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import type { Comment } from "../../../contract/tasks/review.ts";
import { indented, paint, type Text } from "../../../display/text.ts";
import type { CliCommand } from "../../command.ts";
import {
  FRESH_FLAG,
  type FreshOption,
  selection,
  type SelectionOptions,
  TASK_ID,
  withSelection,
} from "../../input/task-options.ts";
import { id as commentId } from "../../input/values.ts";
import { advise, JSON_FLAG, type JsonOption, printResult } from "../../output/messages.ts";
import { TREE_FLAG, type TreeOption } from "../../shared/review-options.ts";
import { printTask, stateLine } from "../../task/report.ts";

interface CommentOptions extends JsonOption, TreeOption {
  side?: "new" | "old";
}

interface Place {
  path: string;
  line: number;
}

export const comment = {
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
  async run(id: number, at: Place, text: string, options: CommentOptions) {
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

interface CommentsOptions extends JsonOption {
  edit?: number;
  delete?: number;
  restore?: number;
}

export const comments = {
  summary: "List a task's review comments, or edit, remove or restore one",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .argument("[text]", "the new text, for --edit")
      .addOption(byId("--edit", "change the text of").conflicts(["delete", "restore"]))
      .addOption(byId("--delete", "remove").conflicts("restore"))
      .addOption(byId("--restore", "undo the removal of"))
      .option(...JSON_FLAG),
  async run(id: number, text: string | undefined, options: CommentsOptions) {
    const { edit, restore, delete: n } = options;
    if ((edit === undefined) !== (text === undefined)) {
      throw invalid("--edit and a text go together", {
        hint: `Change a comment with: vincent task comments ${id} --edit COMMENT TEXT`,
      });
    }
    if (edit !== undefined) {
      const body = { body: text! };
      const edited = await connect().call("task_comment_edit", { id, n: edit, body });
      return printResult(options, edited, ...commentLines(edited));
    }
    if (restore !== undefined) {
      const restored = await connect().call("task_comment_restore", { id, n: restore });
      return printResult(options, restored, ...commentLines(restored));
    }
    if (n !== undefined) {
      await connect().call("task_comment_delete", { id, n });
      printResult(options, { id: n, deleted: true }, `comment ${n} deleted`);
      return advise(options, `Undo that with: vincent task comments ${id} --restore ${n}`);
    }
    const comments = await connect().call("task_comment_list", { id });
    printResult(options, comments, ...comments.flatMap(commentLines));
    if (comments.length === 0) {
      advise(options, `No comments. Add one with: vincent task comment ${id} PATH:LINE TEXT`);
    } else if (comments.some(({ state }) => state === "open")) {
      advise(options, `Send the open comments to an agent with: vincent task revise ${id}`);
    }
  },
} satisfies CliCommand;

function byId(flag: string, does: string): Option {
  return new Option(`${flag} <comment>`, `${does} the comment with this id`).argParser(commentId);
}

function commentLines({ id, path, line, side, quote, body, state }: Comment): Text[] {
  const standing = state === "open" ? paint.yellow(state) : paint.dim(state);
  return [
    [`${id}  `, paint.bold(`${path}:${line}`), side === "old" && " (old side)", "  ", standing],
    paint.dim(`  > ${quote}`),
    ...indented(body),
  ];
}

interface ReviseOptions extends JsonOption, FreshOption, SelectionOptions {
  prompt?: string;
}

export const revise = {
  summary: "Send a task's open comments to an agent",
  details: "What it changes must pass the check of the latest agent step, and is committed. " +
    "The task then returns to its gate, or to done.",
  declare(command) {
    command
      .argument(...TASK_ID)
      .option("--prompt <text>", "what to change, besides or without comments");
    return withSelection(command).option(...FRESH_FLAG).option(...JSON_FLAG);
  },
  async run(id: number, options: ReviseOptions) {
    const body = { prompt: options.prompt, fresh: options.fresh, ...selection(options) };
    const task = await connect().call("task_revise", { id, body });
    printTask(options, task, [stateLine(task), ", to be revised"]);
  },
} satisfies CliCommand;
