import { chatRef } from "../../../base/chat-id.ts";
import { invalid } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import { stdout } from "../../../display/terminal.ts";
import { converse } from "../../chat/converse.ts";
import { CHAT_ID, openingLine, printOpened, stateLine } from "../../chat/report.ts";
import type { CliCommand } from "../../command.ts";
import { FILE_FLAG, type FileOptions, readAttachments } from "../../input/attachments.ts";
import { A_PROJECT, PROJECT_FLAG, resolveProject, withSubfolder } from "../../input/project.ts";
import { selection, type SelectionOptions, withSelection } from "../../input/task-options.ts";
import { advise, JSON_FLAG, type JsonOption, printResult } from "../../output/messages.ts";
import { answerBody, type AnswerOptions, withAnswer } from "../../shared/answer.ts";
import { messageBody, type SayOptions, withMessage } from "../../shared/say.ts";

interface StartOptions extends JsonOption, FileOptions, SelectionOptions {
  project?: string;
  base?: string;
  message?: string;
}

export const start = {
  summary: "Start a chat in a new worktree",
  declare: (command) =>
    withSelection(command, "the agent (default: the first one installed)")
      .argument("<title>", "what it is about, which also names its branch")
      .option(PROJECT_FLAG, `${A_PROJECT} (default: the current directory's)`)
      .option("--base <branch>", "the branch to start from (default: the project's)")
      .option("--message <text>", "send this at once, as `chat send` does")
      .option(...FILE_FLAG)
      .option(...JSON_FLAG),
  async run(title: string, options: StartOptions) {
    assertNotBlank(options.message);
    if (options.file && options.message === undefined) throw invalid("--file goes with --message");
    const upload = readAttachments(options);
    const client = connect();
    const project = await resolveProject(client, options.project);
    const chat = await client.call("chat_create", {
      body: { project_id: project.id, title, base_branch: options.base, ...selection(options) },
    });
    if (options.message === undefined) return printOpened(options, chat);
    const message = withSubfolder(options.message, options.project === undefined && project);
    if (!options.json) stdout.line(openingLine(chat));
    const body = { message, files: await upload(client) };
    return await converse(client, chat.id, body, options, (turn, chat) => ({ ...chat, turn }));
  },
} satisfies CliCommand;

export const send = {
  summary: "Send a message, and print the agent's answer",
  details: "It waits through any questions. Interrupting it leaves the turn running.",
  declare: (command) =>
    command
      .argument(...CHAT_ID)
      .argument("<text...>", "what to say; - is standard input")
      .option(...FILE_FLAG)
      .option(...JSON_FLAG),
  async run(id: number, message: string, options: JsonOption & FileOptions) {
    assertNotBlank(message);
    const client = connect();
    const files = await readAttachments(options)(client);
    return await converse(client, id, { message, files }, options);
  },
} satisfies CliCommand;

export const say = {
  summary: "Tell the agent something, during a turn too, without waiting for its answer",
  declare: (command) => withMessage(command.argument(...CHAT_ID)),
  async run(id: number, text: string, options: SayOptions) {
    const client = connect();
    const body = await messageBody(client, text, options);
    const message = await client.call("chat_say", { id, body });
    printResult(options, message, `chat ${chatRef(id)} has your message`);
    advise(options, `Follow it with: vincent chat transcript ${chatRef(id)} -f`);
  },
} satisfies CliCommand;

export const answer = {
  summary: "Answer what a chat's agent has asked",
  declare: (command) => withAnswer("chat", command.argument(...CHAT_ID)),
  async run(id: number, options: AnswerOptions) {
    const client = connect();
    const read = async () => (await client.call("chat_get", { id })).chat;
    await client.call("chat_answer", { id, body: await answerBody("chat", options, read) });
    const chat = await read();
    printResult(options, chat, stateLine(chat));
  },
} satisfies CliCommand;

export const cancel = {
  summary: "Stop the running turn; the chat stays open",
  declare: (command) => command.argument(...CHAT_ID).option(...JSON_FLAG),
  async run(id: number, options: JsonOption) {
    const client = connect();
    await client.call("chat_cancel", { id });
    const { chat } = await client.call("chat_get", { id });
    const goesOn = `stopped the turn; chat ${chatRef(id)} has begun the next, which was waiting`;
    printResult(options, chat, chat.state === "running" ? goesOn : stateLine(chat));
  },
} satisfies CliCommand;

export function assertNotBlank(message: string | undefined): void {
  if (message?.trim() === "") throw invalid("the message is blank");
}
