import { chatRef } from "../../../base/chat-id.ts";
import { notFound, VincentError } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import { TranscriptCursor } from "../../../client/transcript.ts";
import { watch } from "../../../client/watch.ts";
import { chatFacts, turnLines } from "../../../display/chat.ts";
import { inStateColour } from "../../../display/format.ts";
import { labelled, printTable } from "../../../display/table.ts";
import { stderr } from "../../../display/terminal.ts";
import { pendingLines } from "../../chat/converse.ts";
import { CHAT_ID } from "../../chat/report.ts";
import type { CliCommand } from "../../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../../input/project.ts";
import { positive } from "../../input/values.ts";
import {
  advise,
  JSON_FLAG,
  type JsonOption,
  printJson,
  printResult,
  warnIfDisconnected,
} from "../../output/messages.ts";
import {
  printNew,
  reading,
  type TranscriptOptions,
  withTranscript,
} from "../../shared/transcript.ts";

export const list = {
  summary: "List chats, newest first",
  aliases: ["ls"],
  declare: (command) =>
    command
      .option(PROJECT_FLAG, `only this project's: ${A_PROJECT}`)
      .option("--archived", "chats that have ended too")
      .option(...JSON_FLAG),
  async run(options: JsonOption & { project?: string; archived?: boolean }) {
    const client = connect();
    const project_id = await optionalProjectId(client, options.project);
    const query = { project_id, archived: options.archived ? "all" : "false" } as const;
    const { chats } = await client.call("chat_list", { query });
    if (options.json) return printJson(chats);
    const projects = await client.call("project_list");
    await printTable(
      ["ID", "STATE", "PROJECT", "AGENT", "TASK", "BRANCH", "TITLE"],
      chats.map((chat) => [
        chatRef(chat.id),
        inStateColour(chat.state),
        projects.find(({ id }) => id === chat.project_id)?.name,
        chat.agent,
        chat.linked_task_id ?? chat.handoff_task_id,
        chat.branch,
        chat.title,
      ]),
    );
    if (chats.length === 0) advise(options, 'Start one with: vincent chat start "a title"');
  },
} satisfies CliCommand;

export const show = {
  summary: "Show a chat, what it asks, and its turns",
  declare: (command) => command.argument(...CHAT_ID).option(...JSON_FLAG),
  async run(id: number, options: JsonOption) {
    const { chat, turns } = await connect().call("chat_get", { id });
    const paragraphs = [pendingLines(chat), ...turns.map(turnLines)];
    printResult(
      options,
      { chat, turns },
      ...labelled(chatFacts(chat, turns), 9),
      ...paragraphs.flatMap((lines) => lines.length > 0 ? ["", ...lines] : []),
    );
  },
} satisfies CliCommand;

export const transcript = {
  summary: "Print what the agent said and did in a turn",
  declare: (command) =>
    withTranscript(
      "turn",
      command.argument(...CHAT_ID).option("--turn <n>", "which one (default: the last)", positive),
    ),
  async run(id: number, options: TranscriptOptions & { turn?: number }) {
    const client = connect();
    const readTurn = async (seq = 0) => (await client.call("chat_get", { id })).turns.at(seq - 1);
    const turn = await readTurn(options.turn);
    if (!turn) throw notFound(`chat ${chatRef(id)} has no turn ${options.turn ?? "yet"}`);
    const cursor = new TranscriptCursor(client, id, turn, reading(options));
    const print = () => printNew(cursor, options).catch(unlessNeverWritten);
    if (!options.follow) return await print();
    await watch(client, { chatId: id, everyMs: 500, onNotice: warnIfDisconnected }, async () => {
      // The state first: whatever a finished turn wrote is in the file by then.
      const now = await readTurn(turn.seq);
      await print();
      return now?.state === "running" ? undefined : true;
    });
  },
} satisfies CliCommand;

function unlessNeverWritten(error: unknown): void {
  if (!(error instanceof VincentError) || error.details?.reason !== "no_transcript") throw error;
  stderr.line(error.message);
}
