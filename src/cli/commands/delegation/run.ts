import { chatRef } from "../../../base/chat-id.ts";
import { connect } from "../../../client/discovery.ts";
import { stdout } from "../../../display/terminal.ts";
import type { CliCommand } from "../../command.ts";
import {
  CALLER_PROJECT_FLAG,
  type CallerOptions,
  callerProjectId,
  coordinator,
} from "../../delegation/caller.ts";
import { A_PROJECT, resolveProject, withSubfolder } from "../../input/project.ts";
import { chatId, each } from "../../input/values.ts";
import { advise, JSON_FLAG, printResult } from "../../output/messages.ts";

interface Options extends CallerOptions {
  title: string;
  model?: string;
  archiveOnCompletion?: boolean;
  peer?: number;
  with?: string[];
}

export default {
  summary: "Hand work to a subagent, in a worktree of its own",
  details: [
    "Prints the subagent's id at once; its report comes to `vincent inbox`.",
    "A subagent is a chat, so every `vincent chat` command takes that id.",
  ].join("\n"),
  declare: (command) =>
    command
      .argument("<agent>", "such as claude or codex, or auto for the first one installed")
      .argument("<prompt...>", "the whole job, after --; or - for standard input")
      .requiredOption("--title <title>", "a few words that name the work and its branch")
      .option("--model <model>", "the agent's model")
      .option("--archive-on-completion", "archive it once its report is delivered")
      .option("--peer <id>", "work in that subagent's worktree, leaving git alone", chatId)
      .option("--with <project>", `add a repository, by ${A_PROJECT} (repeatable)`, each(String))
      .option(...CALLER_PROJECT_FLAG)
      .option(...JSON_FLAG),
  async run(agent: string, prompt: string, options: Options) {
    const client = connect();
    const project = await client.call("project_get", {
      id: await callerProjectId(client, options),
    });
    const others = await Promise.all((options.with ?? []).map((to) => resolveProject(client, to)));
    const chat = await client.call("subagent_run", {
      body: {
        project_id: project.id,
        coordinator: coordinator(),
        agent,
        title: options.title,
        prompt: withSubfolder(prompt, options.project === undefined && project),
        model: options.model,
        archive_on_completion: options.archiveOnCompletion,
        peer_of: options.peer,
        with_projects: options.with && others.map((project) => project.id),
      },
    });
    // A script may put what it reads in a URL, or compare it with a report's chat_id.
    printResult(options, chat, stdout.isTerminal ? chatRef(chat.id) : chat.id);
    advise(options, "Get its report with: vincent inbox --wait");
  },
} satisfies CliCommand;
