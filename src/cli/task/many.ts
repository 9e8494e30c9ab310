// Commands that do the same to each of several tasks.
import { invalid, VincentError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { connect } from "../../client/discovery.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { stdout } from "../../display/terminal.ts";
import type { Text } from "../../display/text.ts";
import { EXIT } from "../command.ts";
import { each, id } from "../input/values.ts";
import { type JsonOption, printError, printJson, warn } from "../output/messages.ts";
import { oneByOne } from "../shared/one-by-one.ts";
import { taskJson } from "./report.ts";

export const TASK_IDS = ["<id...>", "the tasks", each(id)] as const;

/** What became of one task. */
export interface Done {
  json?: unknown;
  lines?: Text[];
  exit?: number;
}

export interface Action {
  act(client: Client, id: number): Promise<Done>;
  /** By default they are taken as given. */
  order?(tasks: Task[]): Task[];
  /** Flags that are about one task, with their values. */
  single?: Record<string, unknown>;
}

export function changed(task: Task, ...lines: Text[]): Done {
  task.warnings?.forEach(warn);
  return { json: taskJson(task), lines };
}

/** With one id, a refusal is the command's error, and `--json` prints no list. */
export async function actOnTasks(ids: number[], options: JsonOption, action: Action) {
  if (ids.length > 1) return await actOnEach(ids, options, action);
  const done = await action.act(connect(), ids[0]!);
  if (!options.json) printLines(done);
  else if (done.json) printJson(done.json);
  return done.exit ?? EXIT.ok;
}

/** Goes on past a refusal, and gives the exit code. */
export async function actOnEach(given: number[], { json }: JsonOption, action: Action) {
  const [flag] = Object.entries(action.single ?? {}).find(([, value]) => value !== undefined) ?? [];
  if (flag) throw invalid(`${flag} is about one task`, { hint: "Give that one by itself" });
  const client = connect();
  const results: Done[] = [];
  try {
    const ids = await inOrder(client, [...new Set(given)], action);
    const isWhole = await oneByOne("task", ids, async (id) => {
      const done = await action.act(client, id).catch((error) => refusal(id, error));
      results.push(done);
      if (!json) printLines(done);
    });
    if (!isWhole) return EXIT.interrupted;
  } finally {
    // Should the daemon go away, a script still learns what was done.
    if (json && (results.length > 0 || given.length === 0)) {
      printJson(results.flatMap((done) => done.json ?? []));
    }
  }
  const exits = results.map(({ exit = EXIT.ok }) => exit);
  return exits.includes(EXIT.refused) ? EXIT.refused : Math.max(EXIT.ok, ...exits);
}

/** Those that cannot be read come last, where the action says why. */
async function inOrder(client: Client, ids: number[], { order }: Action): Promise<number[]> {
  if (!order) return ids;
  const tasks: Task[] = [];
  for (const id of ids) {
    await client.call("task_get", { id }).then((task) => tasks.push(task), (error) => {
      if (!(error instanceof VincentError)) throw error;
    });
  }
  return [...new Set([...order(tasks).map(({ id }) => id), ...ids])];
}

function refusal(id: number, error: unknown): Done {
  if (!(error instanceof VincentError)) throw error;
  const { message, hint, code, details } = error;
  printError(
    new RegExp(`\\btask ${id}\\b`, "i").test(message) ? message : `task ${id}: ${message}`,
    hint,
  );
  return { json: { id, error: message, reason: details?.reason ?? code }, exit: EXIT.refused };
}

function printLines({ lines = [] }: Done): void {
  stdout.lines(lines.filter((line) => line !== false && line !== undefined));
}
