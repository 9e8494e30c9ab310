import { chatRef } from "../../base/chat-id.ts";
import { connect } from "../../client/discovery.ts";
import { size } from "../../display/format.ts";
import { gcSummary, landedWords, orphanStatus } from "../../display/maintenance.ts";
import { statePhrase } from "../../display/states.ts";
import { printTable } from "../../display/table.ts";
import { stdout } from "../../display/terminal.ts";
import type { CliCommand } from "../command.ts";
import { advise, JSON_FLAG, type JsonOption, printJson } from "../output/messages.ts";

export default {
  summary: "Remove worktrees, transcripts and pods that belong to no task or chat",
  details: "It changes no task and deletes no branch.",
  declare: (command) =>
    command
      .option("--dry-run", "only show what would go")
      .option("--force", "also remove worktrees that may hold unsaved work")
      .option(...JSON_FLAG),
  async run(options: JsonOption & { dryRun?: boolean; force?: boolean }) {
    const body = { dry_run: options.dryRun, force: options.force };
    const result = await connect().call("gc", { body });
    if (options.json) return printJson(result);
    const { orphans, mismatches } = result;
    if (orphans.length > 0) {
      await printTable(
        ["KIND", "PATH", "SIZE", "STATUS"],
        orphans.map((
          orphan,
        ) => [orphan.kind, orphan.path, size(orphan.bytes), orphanStatus(orphan)]),
      );
    }
    for (const { task_id, state, path } of mismatches) {
      stdout.line(
        `task ${task_id} (${statePhrase(state)}) records a worktree that is gone: ${path}`,
      );
    }
    for (const { chat_id, path } of result.chat_mismatches) {
      stdout.line(`chat ${chatRef(chat_id)} records a worktree that is gone: ${path}`);
    }
    stdout.line(gcSummary(result));
    if (result.landed?.tasks) stdout.line(landedWords(result.landed));
    if (orphans.some(({ skip_reason }) => skip_reason && skip_reason !== "not_a_directory")) {
      advise(options, "Save what you want from the skipped worktrees, then: vincent gc --force");
    }
  },
} satisfies CliCommand;
