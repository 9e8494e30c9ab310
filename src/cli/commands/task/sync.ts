import type { Client } from "../../../client/client.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { newestRun } from "../../../display/task/facts.ts";
import { stdout } from "../../../display/terminal.ts";
import { paint } from "../../../display/text.ts";
import { inDependencyOrder } from "../../../task/dependencies.ts";
import { type CliCommand, EXIT } from "../../command.ts";
import { catchInterruption } from "../../live/interruption.ts";
import { printSummary } from "../../live/summary.ts";
import { LiveView } from "../../live/view.ts";
import { JSON_FLAG, type JsonOption, warn } from "../../output/messages.ts";
import { actOnTasks, type Done, TASK_IDS } from "../../task/many.ts";
import { detailJson } from "../../task/report.ts";
import { isStuck } from "../../task/standing.ts";
import { waitFor } from "../../task/wait.ts";

interface Options extends JsonOption {
  resolve?: boolean;
}

export default {
  summary: "Merge the base, and the tasks before it as they are now, into a task and check again",
  details: "What is uncommitted is committed first, and the setup runs again. " +
    "Several go one at a time, each after those that it comes after. " +
    "Exits 1 on a conflict, which changes nothing, and 3 if the task then needs you.",
  declare: (command) =>
    command
      .argument(...TASK_IDS)
      .option("--resolve", "let its agent resolve conflicts, and fix a check that fails")
      .option(...JSON_FLAG),
  run: (ids: number[], options: Options) =>
    actOnTasks(ids, options, {
      order: inDependencyOrder,
      act: (client, id) => sync(client, id, options),
    }),
} satisfies CliCommand;

/** Waits for the task to come to rest, which one that comes after it needs. */
async function sync(client: Client, id: number, { json, resolve }: Options): Promise<Done> {
  const before = await client.call("task_get", { id });
  const lastRun = newestRun(before)?.id;
  const asked = await tellingWhy(
    client,
    before,
    client.call("task_sync", { id, body: { resolve } }),
  );
  const { up_to_date, state, base_branch } = asked;
  asked.warnings?.forEach(warn);
  if (!json) {
    const what = up_to_date ? `task ${id} is up to date with ${base_branch}` : `syncing task ${id}`;
    stdout.line(paint.bold(what));
    if (state !== "queued") return {};
  }
  using interruption = catchInterruption();
  const { signal } = interruption;
  try {
    const task = json
      ? (await waitFor(client, [id], { signal }))[0]!
      : await new LiveView(client, id, lastRun).follow(signal);
    if (!json) await printSummary(client, task, asked.warnings);
    return {
      json: { ...detailJson(task), up_to_date },
      exit: isStuck(task) ? EXIT.needsPerson : EXIT.ok,
    };
  } catch (error) {
    if (!signal.aborted) throw error;
    warn(`the sync goes on; to wait for it: vincent task wait ${id}`);
    return { exit: EXIT.interrupted };
  }
}

const LOOK_EVERY_MS = 1_000;

/** Prints what a request that is slow to be answered waits for, such as a remote. */
async function tellingWhy<T>(client: Client, { id, warnings }: Task, request: Promise<T>) {
  const told = new Set(warnings);
  const looking = setInterval(async () => {
    const now = await client.call("task_get", { id }).catch(() => undefined);
    for (const warning of now?.warnings ?? []) {
      if (!told.has(warning)) warn(warning);
      told.add(warning);
    }
  }, LOOK_EVERY_MS);
  return await request.finally(() => clearInterval(looking));
}
