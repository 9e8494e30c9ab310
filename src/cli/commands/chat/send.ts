import { connect } from "../../../client/discovery.ts";
import { converse } from "../../chat/converse.ts";
import { assertNotBlank } from "../../chat/message.ts";
import { CHAT_ID } from "../../chat/report.ts";
import type { CliCommand } from "../../command.ts";
import { JSON_FLAG, type JsonOption } from "../../output/messages.ts";

export default {
  summary: "Send a message, and print the agent's answer",
  details: "It waits through any questions. Interrupting it leaves the turn running.",
  declare: (command) =>
    command
      .argument(...CHAT_ID)
      .argument("<text...>", "what to say; - is standard input")
      .option(...JSON_FLAG),
  run(id: number, message: string, options: JsonOption) {
    assertNotBlank(message);
    return converse(connect(), id, message, options);
  },
} satisfies CliCommand;
