import { connect } from "../../../client/discovery.ts";
import { newestRun } from "../../../display/task/facts.ts";
import { stdout } from "../../../display/terminal.ts";
import { paint } from "../../../display/text.ts";
import { type CliCommand, EXIT } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { catchInterruption } from "../../live/interruption.ts";
import { printSummary } from "../../live/summary.ts";
import { LiveView } from "../../live/view.ts";
import { JSON_FLAG, type JsonOption, printJson, warn } from "../../output/messages.ts";
import { detailJson } from "../../task/report.ts";
import { isStuck } from "../../task/standing.ts";
import { waitFor } from "../../task/wait.ts";

export default {
  summary: "Merge the base, and the tasks before it as they are now, into a task and check again",
  details: "What is uncommitted is committed first, and the setup runs again. " +
    "Exits 1 on a conflict, which changes nothing, and 3 if the task then needs you.",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .option("--resolve", "let its agent resolve conflicts, and fix a check that fails")
      .option(...JSON_FLAG),
  async run(id: number, { json, resolve }: JsonOption & { resolve?: boolean }) {
    const client = connect();
    const lastRun = newestRun(await client.call("task_get", { id }))?.id;
    const { up_to_date, state, base_branch } = await client.call("task_sync", {
      id,
      body: { resolve },
    });
    if (!json) {
      const what = up_to_date ? `task ${id} has all of ${base_branch}` : `syncing task ${id}`;
      stdout.line(paint.bold(what));
      if (state !== "queued") return;
    }
    using interruption = catchInterruption();
    const { signal } = interruption;
    try {
      const task = json
        ? (await waitFor(client, [id], { signal }))[0]!
        : await new LiveView(client, id, lastRun).follow(signal);
      if (json) printJson({ ...detailJson(task), up_to_date });
      else await printSummary(client, task);
      return isStuck(task) ? EXIT.needsPerson : EXIT.ok;
    } catch (error) {
      if (!signal.aborted) throw error;
      warn(`the sync goes on; to wait for it: vincent task wait ${id}`);
      return EXIT.interrupted;
    }
  },
} satisfies CliCommand;
