import { connect } from "../../../client/discovery.ts";
import { stdout } from "../../../display/terminal.ts";
import { converse } from "../../chat/converse.ts";
import { assertNotBlank } from "../../chat/message.ts";
import { openingLine, printOpened } from "../../chat/report.ts";
import type { CliCommand } from "../../command.ts";
import { A_PROJECT, PROJECT_FLAG, resolveProject, withSubfolder } from "../../input/project.ts";
import { selection, type SelectionOptions, withSelection } from "../../input/task-options.ts";
import { JSON_FLAG, type JsonOption } from "../../output/messages.ts";

interface Options extends JsonOption, SelectionOptions {
  project?: string;
  base?: string;
  message?: string;
}

export default {
  summary: "Start a chat in a new worktree",
  declare: (command) =>
    withSelection(command, "the agent (default: the first one installed)")
      .argument("<title>", "what it is about, which also names its branch")
      .option(PROJECT_FLAG, `${A_PROJECT} (default: the current directory's)`)
      .option("--base <branch>", "the branch to start from (default: the project's)")
      .option("--message <text>", "send this at once, as `chat send` does")
      .option(...JSON_FLAG),
  async run(title: string, options: Options) {
    assertNotBlank(options.message);
    const client = connect();
    const project = await resolveProject(client, options.project);
    const chat = await client.call("chat_create", {
      body: { project_id: project.id, title, base_branch: options.base, ...selection(options) },
    });
    if (options.message === undefined) return printOpened(options, chat);
    const message = withSubfolder(options.message, options.project === undefined && project);
    if (!options.json) stdout.line(openingLine(chat));
    return await converse(client, chat.id, message, options, (turn, chat) => ({ ...chat, turn }));
  },
} satisfies CliCommand;
