import { VincentError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import type { Body } from "../../contract/operations.ts";
import type { Task, TaskDetail } from "../../contract/tasks/tasks.ts";
import { reasonWords } from "../../display/states.ts";
import { newestRun } from "../../display/task/facts.ts";
import { commentForecasts, forecastLines, forecasts } from "../../display/task/land-preview.ts";
import { landedLine } from "../../display/task/landing.ts";
import { stdout } from "../../display/terminal.ts";
import { paint } from "../../display/text.ts";
import { LiveView } from "../live/view.ts";
import { advise, type JsonOption, printError, printJson, warn } from "../output/messages.ts";
import { landingAdvice } from "./attention.ts";
import { untilStopped } from "../shared/one-by-one.ts";
import { waitFor } from "./wait.ts";
import { inDependencyOrder } from "../../task/dependencies.ts";

interface Watching extends JsonOption {
  client: Client;
  signal: AbortSignal;
}

interface Result {
  id: number;
  landed: boolean;
  landed_sha?: string;
  archived?: boolean;
  reason?: string;
  error?: string;
  paths?: string[];
}

/** A task as it was on joining the queue, and the last of its runs from before. */
interface Queued {
  task: Task;
  lastRun: number;
}

/** Queues them all, then follows each in turn. Tells whether every one landed. */
export async function landTasks(watching: Watching, ids: number[], body: Body<"task_land">) {
  const { client, json } = watching;
  const queue: (Queued | Result)[] = [];
  const tasks: TaskDetail[] = [];
  for (const id of new Set(ids)) {
    const found = await client.call("task_get", { id }).catch(refused(id));
    if ("state" in found) tasks.push(found);
    else queue.push(found);
  }
  const byId = new Map(inDependencyOrder(tasks).map((task) => [task.id, task]));
  await untilStopped(watching.signal, "task", [...byId.keys()], async (id) => {
    queue.push(await enqueue(client, byId.get(id)!, body).catch(refused(id)));
  });
  const results: Result[] = [];
  for (const entry of queue) {
    if (!json && "task" in entry && results.length > 0) stdout.line();
    results.push("task" in entry ? await follow(watching, entry, body) : entry);
  }
  if (json) printJson(results);
  const kept = results.find(({ landed, archived }) => landed && !archived);
  if (kept && results.length === 1 && !body.archive) {
    advise(
      watching,
      `Nothing was pushed. Remove its worktree with: vincent task archive ${kept.id}`,
    );
  }
  return results.every(({ landed }) => landed);
}

/** Says what landing each would run, and lands none. */
export async function previewLandings(
  { client, json }: Watching,
  ids: number[],
  { onto, check }: Body<"task_land">,
) {
  const previews = [];
  for (const id of ids) {
    const preview = await client.call("task_land_preview", { id, query: { onto } });
    previews.push({ id, ...preview });
    if (json) continue;
    stdout.line(paint.bold(`task ${id}`));
    stdout.lines(forecasts(preview, check).flatMap(forecastLines).map((line) => ["  ", line]));
  }
  if (json) printJson(previews);
  return check === false || previews.every(({ check }) => check.kind !== "fault");
}

/** Tells whether every one was given up in time. */
export async function cancelLandings({ client, json, signal }: Watching, ids: number[]) {
  const asked: (Task | Result)[] = [];
  // From the back, so that giving one up does not start the next.
  for (const id of ids.toReversed()) {
    asked.unshift(await client.call("task_land_cancel", { id }).catch(refused(id)));
  }
  const results: Result[] = [];
  for (const entry of asked) {
    if (!("state" in entry)) results.push(entry);
    else if (!entry.landing && !entry.land_failure) {
      results.push({ id: entry.id, landed: false, reason: "canceled" });
    } else results.push(resultOf(entry, (await waitFor(client, [entry.id], { signal }))[0]!));
    const { id, landed, reason } = results.at(-1)!;
    if (landed) printError(`task ${id} had already landed`);
    else if (!json && "state" in entry) stdout.line(`task ${id} did not land: ${reason}`);
  }
  if (json) printJson(results);
  return results.every(({ landed }, index) => !landed && "state" in asked[index]!);
}

async function enqueue(client: Client, seen: TaskDetail, body: Body<"task_land">): Promise<Queued> {
  const { id } = seen;
  const task = await client.call("task_land", { id, body }).catch(async (error) => {
    // The landing of the task before it may have let its own `--land` go ahead.
    const now = seen.land && !seen.landing && await client.call("task_get", { id });
    if (now && now.landing) return now;
    throw error;
  });
  task.warnings?.filter((warning) => !seen.warnings?.includes(warning)).forEach(warn);
  return { task, lastRun: newestRun(seen)?.id ?? 0 };
}

export async function follow(watching: Watching, queued: Queued, body: Body<"task_land">) {
  const { client, json, signal } = watching;
  const { id, title } = queued.task;
  if (!json) {
    stdout.line(paint.bold(`landing task ${id}`), `  ${title}`);
    const comments = await client.call("task_comment_list", { id });
    const open = comments.filter(({ state }) => state === "open");
    stdout.lines(commentForecasts(open.length).flatMap(forecastLines));
  }
  const task = json
    ? (await waitFor(client, [id], { signal }))[0]!
    : await new LiveView(client, id, queued.lastRun).follow(signal);
  const result = resultOf(queued.task, task);
  if (result.landed && body.archive) result.archived = await finishArchiving(client, id);
  if (!json) stdout.line();
  if (!result.landed) {
    // The rest has just been shown, with the transcript. A list stays with the line that opens it.
    const [first = ""] = result.error?.split("\n") ?? [];
    const cause = json || first.endsWith(":") ? result.error : first;
    printError(
      `task ${id} did not land (${reasonWords(result.reason)}). ${cause}`,
      task.land_failure ? landingAdvice(id, task.land_failure) : undefined,
    );
  } else if (!json) {
    stdout.line(landedLine(task), result.archived && ", and is archived");
  }
  return result;
}

function resultOf(before: Task, after: TaskDetail): Result {
  const { id, landed_sha, landed_at, land_failure } = after;
  // The lack of a failure proves nothing alone: whatever the task does next clears it.
  const isNew = landed_at && before.landing && landed_at >= before.landing.requested_at;
  if (landed_sha && isNew && !land_failure) return { id, landed: true, landed_sha };
  const { reason = "unknown", detail: error = "", paths } = land_failure ?? {};
  return { id, landed: false, reason, error, paths };
}

/** The daemon archives by itself. Asking too waits for that, and brings the reason if it cannot. */
async function finishArchiving(client: Client, id: number): Promise<boolean> {
  try {
    await client.call("task_archive", { id });
  } catch (error) {
    if (!(error instanceof VincentError)) throw error;
    if (error.details?.state === "archived") return true;
    warn(`task ${id} is not archived: ${error.message}`);
    return false;
  }
  return true;
}

function refused(id: number): (error: unknown) => Result {
  return (error) => {
    if (!(error instanceof VincentError)) throw error;
    printError(error.message, error.hint);
    return { id, landed: false, reason: error.code, error: error.message };
  };
}
