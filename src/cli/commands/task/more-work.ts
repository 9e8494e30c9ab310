import { chatRef } from "../../../base/chat-id.ts";
import { connect } from "../../../client/discovery.ts";
import { printOpened } from "../../chat/report.ts";
import type { CliCommand } from "../../command.ts";
import { FILE_FLAG, type FileOptions, readAttachments } from "../../input/attachments.ts";
import { readText } from "../../input/files.ts";
import {
  FIELD_FLAG,
  type FieldOptions,
  fields,
  FRESH_FLAG,
  type FreshOption,
  type RestraintOptions,
  restraints,
  selection,
  type SelectionOptions,
  TASK_ID,
  warnIfCapKept,
  withRestraints,
  withSelection,
} from "../../input/task-options.ts";
import { requireOne } from "../../input/values.ts";
import { JSON_FLAG, type JsonOption } from "../../output/messages.ts";
import { actOnTasks, changed, TASK_IDS } from "../../task/many.ts";
import { stateLine } from "../../task/report.ts";

interface RepairOptions extends JsonOption, FreshOption, SelectionOptions {
  prompt?: string;
  promptFile?: string;
}

export const repair = {
  summary: "Have an agent work on a blocked task's files",
  details: "The task then blocks as before, for you to look at and retry.",
  declare(command) {
    command
      .argument(...TASK_IDS)
      .option("--prompt <text>", "what the agent should do")
      .option("--prompt-file <file>", "the same from a file; - is standard input");
    return withSelection(command).option(...FRESH_FLAG).option(...JSON_FLAG);
  },
  async run(ids: number[], options: RepairOptions) {
    requireOne({ "--prompt": options.prompt, "--prompt-file": options.promptFile });
    const prompt = options.prompt ?? await readText(options.promptFile!);
    const body = { prompt, fresh: options.fresh, ...selection(options) };
    return await actOnTasks(ids, options, {
      async act(client, id) {
        const task = await client.call("task_repair", { id, body });
        return changed(task, stateLine(task));
      },
    });
  },
} satisfies CliCommand;

interface FollowUpOptions
  extends JsonOption, FreshOption, FileOptions, SelectionOptions, RestraintOptions, FieldOptions {
  prompt?: string;
  run?: string;
  workflow?: string;
}

export const followUp = {
  summary: "Do more work in a finished task's worktree",
  declare(command) {
    command
      .argument(...TASK_IDS)
      .option("--prompt <text>", "give an agent this prompt")
      .option("--run <command>", "or run this command")
      .option("--workflow <name>", "or run this workflow")
      .option(...FIELD_FLAG)
      .option(...FILE_FLAG)
      .option(...FRESH_FLAG);
    return withRestraints(withSelection(command)).option(...JSON_FLAG);
  },
  async run(ids: number[], options: FollowUpOptions) {
    const { prompt, run, workflow } = options;
    requireOne({ "--prompt": prompt, "--run": run, "--workflow": workflow });
    const request = {
      prompt,
      run,
      workflow,
      fields: fields(options),
      fresh: options.fresh,
      ...selection(options),
      ...restraints(options),
    };
    const upload = readAttachments(options);
    return await actOnTasks(ids, options, {
      async act(client, id) {
        const body = { ...request, files: await upload(client) };
        const task = await client.call("task_follow_up", { id, body });
        warnIfCapKept(options, task.max_task_cost_usd);
        const held = task.state === "paused";
        return changed(task, [stateLine(task), !held && ": the follow-up is queued"]);
      },
    });
  },
} satisfies CliCommand;

export const chat = {
  summary: "Open a chat with an agent in a stopped task's worktree",
  details: "Until `vincent chat close`, the task can only be cancelled.",
  declare: (command) =>
    withSelection(command.argument(...TASK_ID), "the agent (default: the task's)")
      .option("--title <text>", "the chat's title (default: the task's)")
      .option(...FRESH_FLAG)
      .option(...JSON_FLAG),
  async run(id: number, options: JsonOption & FreshOption & SelectionOptions & { title?: string }) {
    const body = { title: options.title, fresh: options.fresh, ...selection(options) };
    const chat = await connect().call("task_chat", { id, body });
    printOpened(
      options,
      chat,
      `  task ${id} is locked until: vincent chat close ${chatRef(chat.id)}`,
    );
  },
} satisfies CliCommand;
