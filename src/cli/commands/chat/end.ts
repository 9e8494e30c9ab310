import { chatRef } from "../../../base/chat-id.ts";
import { connect } from "../../../client/discovery.ts";
import { branchLines } from "../../../display/task/facts.ts";
import { CHAT_ID, stateLine } from "../../chat/report.ts";
import type { CliCommand } from "../../command.ts";
import { readAttachments } from "../../input/attachments.ts";
import {
  FRESH_FLAG,
  type FreshOption,
  type RestraintOptions,
  restraints,
  selection,
  type SelectionOptions,
  withRestraints,
  withSelection,
} from "../../input/task-options.ts";
import { advise, JSON_FLAG, type JsonOption, printResult, warn } from "../../output/messages.ts";
import { withWork, workOf, type WorkOptions } from "../../shared/new-task.ts";
import { DELETE_BRANCH_FLAG, deleteCommand, suggestForce } from "../../shared/removal.ts";

interface HandoffOptions
  extends JsonOption, FreshOption, WorkOptions, SelectionOptions, RestraintOptions {
  title: string;
}

export const handoff = {
  summary: "Make a task of a chat's worktree and branch, as they are",
  details: "The task's first agent continues the conversation, if it is the chat's.",
  declare(command) {
    withWork(
      command.argument(...CHAT_ID).requiredOption("--title <text>", "what to do, in one line"),
    );
    return withRestraints(withSelection(command)).option(...FRESH_FLAG).option(...JSON_FLAG);
  },
  async run(id: number, options: HandoffOptions) {
    const client = connect();
    const body = {
      title: options.title,
      fresh: options.fresh,
      files: await readAttachments(options)(client),
      ...await workOf(options),
      ...selection(options),
      ...restraints(options),
    };
    const { task, chat } = await client.call("chat_handoff", { id, body });
    task.warnings?.forEach(warn);
    const facts = `${task.title} (${task.workflow}, branch ${task.branch_name})`;
    printResult(
      options,
      { task, chat },
      `chat ${chatRef(id)} handed off to task ${task.id}: ${facts}`,
    );
    advise(options, `See it with: vincent task show ${task.id}`);
  },
} satisfies CliCommand;

export const close = {
  summary: "End a task's chat, which unlocks the task",
  details: "A running turn is stopped. The files stay as they are.",
  declare: (command) => command.argument(...CHAT_ID).option(...JSON_FLAG),
  async run(id: number, options: JsonOption) {
    const chat = await connect().call("chat_close", { id });
    printResult(options, chat, [stateLine(chat), `; task ${chat.linked_task_id} is unlocked`]);
  },
} satisfies CliCommand;

export const archive = {
  summary: "End a chat and remove its worktree",
  details: "Its turns and transcripts stay, and so does its branch if that holds a commit.",
  declare: (command) =>
    command
      .argument(...CHAT_ID)
      .option(...DELETE_BRANCH_FLAG)
      .option("--force", "discard changes and commits that only the worktree has")
      .option(...JSON_FLAG),
  async run(id: number, options: JsonOption & { force?: boolean; deleteBranch?: boolean }) {
    const body = { force: options.force, delete_branch: options.deleteBranch };
    const chat = await connect().call("chat_archive", { id, body })
      .catch(suggestForce("chat", id));
    chat.warnings?.forEach(warn);
    printResult(options, chat, stateLine(chat), ...branchLines(chat.branch_outcome));
  },
} satisfies CliCommand;

export const remove = deleteCommand({
  noun: "chat",
  summary: "Delete archived or closed chats, with their transcripts",
  async archivedBefore(client, archived_before) {
    const { chats } = await client.call("chat_list", {
      query: { state: ["archived", "closed"], archived_before },
    });
    return chats.map((chat) => chat.id);
  },
  ownsBranch: async (client, id) => !(await client.call("chat_get", { id })).chat.linked_task_id,
});
