import { chatRef } from "../../../base/chat-id.ts";
import { connect } from "../../../client/discovery.ts";
import { statePhrase } from "../../../display/states.ts";
import { paint } from "../../../display/text.ts";
import type { CliCommand } from "../../command.ts";
import {
  assertInProject,
  type CallerOptions,
  SUBAGENT_PROJECT_FLAG,
} from "../../delegation/caller.ts";
import { chatId, positive } from "../../input/values.ts";
import { JSON_FLAG, printResult } from "../../output/messages.ts";

export default {
  summary: "Show the end of a subagent's newest turn",
  declare: (command) =>
    command
      .argument("<id>", "the subagent's id", chatId)
      .option("--lines <count>", "how many lines (default: 30)", positive)
      .option(...SUBAGENT_PROJECT_FLAG)
      .option(...JSON_FLAG),
  async run(id: number, options: CallerOptions & { lines?: number }) {
    const client = connect();
    await assertInProject(client, id, options);
    const tail = await client.call("subagent_peek", { id, query: { lines: options.lines } });
    printResult(
      options,
      tail,
      paint.bold(`subagent ${chatRef(id)}: ${statePhrase(tail.state)}`),
      ...tail.lines,
    );
  },
} satisfies CliCommand;
