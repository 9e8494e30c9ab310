import { Option } from "commander";
import { chatRef } from "../../../base/chat-id.ts";
import { connect } from "../../../client/discovery.ts";
import type { Body } from "../../../contract/operations.ts";
import { newestRun } from "../../../display/task/facts.ts";
import { chatForecasts, forecastLines } from "../../../display/task/land-preview.ts";
import { stdout } from "../../../display/terminal.ts";
import { LAND_STRATEGIES } from "../../../task/landing.ts";
import { CHAT_ID } from "../../chat/report.ts";
import { type CliCommand, EXIT } from "../../command.ts";
import { catchInterruption } from "../../live/interruption.ts";
import { advise, JSON_FLAG, type JsonOption, printJson, warn } from "../../output/messages.ts";
import { withFileChoices } from "../../shared/review-options.ts";
import { follow } from "../../task/land.ts";
import { extentOf, PATH_FLAG, printWhole } from "../task/diff.ts";

export const diff = {
  summary: "Show everything that a chat or subagent has changed, committed or not",
  declare: (command) =>
    command
      .argument(...CHAT_ID)
      .option(...PATH_FLAG)
      .option(
        "--stat",
        "only count the lines of each file, and give the tree for `chat land --tree`",
      )
      .option(...JSON_FLAG),
  async run(id: number, options: JsonOption & { path?: string; stat?: boolean }) {
    const client = connect();
    const response = await client.send("chat_diff", { id, query: extentOf(options) });
    await printWhole(client, response, options);
  },
} satisfies CliCommand;

export const land = {
  summary: "Put a chat's work on its base branch, if the result passes the project's check",
  details: [
    "The chat ends. Its work becomes a task that is done at once, one for each repository, and",
    "lands as with `task land`. No agent runs. Exits 0 only if all of it landed.",
  ].join("\n"),
  declare: (command) =>
    withFileChoices(command)
      .argument(...CHAT_ID)
      .addOption(
        new Option("--strategy <how>", "how its commits arrive (default: squash)")
          .choices(LAND_STRATEGIES),
      )
      .option("-m, --message <text>", "of the squash or merge commit (default: the chat's title)")
      .option("--no-check", "do not run the project's check")
      .option("--resolve", "let an agent try any conflict")
      .option(
        "--tree <tree>",
        "refuse if the diff has changed since `chat diff --stat` printed this",
      )
      .option("--archive", "archive the task once it has landed")
      .option("--dry-run", "only say which check would run")
      .option(...JSON_FLAG),
  async run(
    id: number,
    { json, dryRun, ...body }: JsonOption & Body<"chat_land"> & { dryRun?: true },
  ) {
    const client = connect();
    if (dryRun) {
      const all = await client.call("chat_land_preview", { id });
      if (json) printJson(all);
      else stdout.lines(chatForecasts(all, body.check).flatMap(forecastLines));
      return body.check && all.some(({ check }) => check.kind === "fault") ? EXIT.refused : EXIT.ok;
    }
    const { chat } = await client.call("chat_get", { id });
    // Runs are numbered across tasks, and those of an earlier landing are not to be shown again.
    const earlier = chat.handoff_task_id &&
      await client.call("task_get", { id: chat.handoff_task_id });
    const lastRun = (earlier && newestRun(earlier)?.id) || 0;
    const { tasks } = await client.call("chat_land", { id, body });
    const ids = tasks.map((task) => task.id).join(" ");
    using interruption = catchInterruption();
    const watching = { client, json, signal: interruption.signal };
    const results = [];
    try {
      for (const task of tasks) {
        if (!json) stdout.line(`chat ${chatRef(id)} handed off to task ${task.id}`);
        results.push(await follow(watching, { task, lastRun }, body));
      }
    } catch (error) {
      if (!interruption.signal.aborted) throw error;
      warn(`landing goes on; to give it up: vincent task land ${ids} --cancel`);
      return EXIT.interrupted;
    }
    if (json) printJson(results);
    if (!results.every(({ landed }) => landed)) return EXIT.refused;
    if (body.archive) return;
    advise(watching, `Nothing was pushed. Remove its worktree with: vincent task archive ${ids}`);
  },
} satisfies CliCommand;
