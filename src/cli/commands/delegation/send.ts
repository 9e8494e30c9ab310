import { chatRef } from "../../../base/chat-id.ts";
import { connect } from "../../../client/discovery.ts";
import type { CliCommand } from "../../command.ts";
import {
  assertInProject,
  type CallerOptions,
  SUBAGENT_PROJECT_FLAG,
} from "../../delegation/caller.ts";
import { chatId } from "../../input/values.ts";
import { JSON_FLAG, printResult } from "../../output/messages.ts";

export default {
  summary: "Send a subagent another message",
  details: "It waits its turn if the subagent is busy. The answer comes to `vincent inbox`.",
  declare: (command) =>
    command
      .argument("<id>", "the subagent's id", chatId)
      .argument("<text...>", "the message, after --; or - for standard input")
      .option(...SUBAGENT_PROJECT_FLAG)
      .option(...JSON_FLAG),
  async run(id: number, message: string, options: CallerOptions) {
    const client = connect();
    await assertInProject(client, id, options);
    const chat = await client.call("subagent_send", { id, body: { message } });
    printResult(
      options,
      chat,
      `${chat.queued_messages ? "queued for" : "sent to"} subagent ${chatRef(id)}`,
    );
  },
} satisfies CliCommand;
