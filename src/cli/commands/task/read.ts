import { Option } from "commander";
import { conflict } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import { TranscriptCursor } from "../../../client/transcript.ts";
import { watch } from "../../../client/watch.ts";
import type { StepRun, Task, TaskDetail } from "../../../contract/tasks/tasks.ts";
import { briefCost, inStateColour, stateInSentence } from "../../../display/format.ts";
import { statePhrase, stateWords } from "../../../display/states.ts";
import { printTable } from "../../../display/table.ts";
import { afterDone } from "../../../display/task/checked.ts";
import { position } from "../../../display/task/facts.ts";
import { colourState, isMerged, landingWord } from "../../../display/task/landing.ts";
import { describeRun } from "../../../display/task/run-detail.ts";
import { stderr, stdout } from "../../../display/terminal.ts";
import { paint, type Text } from "../../../display/text.ts";
import { TASK_STATES, type TaskState } from "../../../task/states.ts";
import { type CliCommand, EXIT } from "../../command.ts";
import { A_PROJECT, optionalProjectId, PROJECT_FLAG } from "../../input/project.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { count, duration, each, id } from "../../input/values.ts";
import {
  advise,
  JSON_FLAG,
  type JsonOption,
  printError,
  printJson,
  printResult,
  warnIfDisconnected,
} from "../../output/messages.ts";
import {
  printNew,
  reading,
  type TranscriptOptions,
  withTranscript,
} from "../../shared/transcript.ts";
import { printDetail } from "../../task/detail.ts";
import { detailJson, findRun } from "../../task/report.ts";
import { exitCode, isAtRest } from "../../task/standing.ts";
import { waitFor } from "../../task/wait.ts";
import { standingWord, whyNotLanded } from "../../../display/task/review.ts";
import { isHeldUp, waitLine } from "../../../display/task/waits.ts";
import { printToReview } from "../../task/overview.ts";

interface LsOptions extends JsonOption {
  project?: string;
  state?: TaskState;
  archived?: boolean;
  limit?: number;
  parent?: number;
  includeChildren?: boolean;
  toReview?: boolean;
}

const PAGE = 30;

export const ls = {
  summary: "List tasks, newest first",
  declare: (command) =>
    command
      .option(PROJECT_FLAG, `only this project's: ${A_PROJECT}`)
      .addOption(
        new Option("--state <state>", "only those in this state, lanes too").choices(TASK_STATES),
      )
      .addOption(
        new Option("--to-review", "only those that are done, with changes, and not landed")
          .conflicts(["state", "archived", "parent", "includeChildren"]),
      )
      .option("--archived", "archived tasks too")
      .option("--limit <n>", `at most this many; 0 for all (default on a terminal: ${PAGE})`, count)
      .option("--parent <id>", "only the lanes of this task", id)
      .option("--include-children", "lanes too")
      .option(...JSON_FLAG),
  async run(options: LsOptions) {
    const client = connect();
    // What is to be reviewed is listed in the order of landing, which a page would cut short.
    const isPaged = stdout.isTerminal && !options.json && !options.toReview &&
      options.limit === undefined;
    const tasks = await client.call("task_list", {
      query: {
        project_id: await optionalProjectId(client, options.project),
        state: options.state,
        archived: options.archived ? "all" : undefined,
        limit: isPaged ? PAGE + 1 : options.limit,
        parent_id: options.parent,
        include_children: options.includeChildren || options.state !== undefined,
        to_review: options.toReview,
      },
    });
    if (options.json) return printJson(tasks);
    if (options.toReview) return await printToReview(tasks, options);
    await printTable(
      ["ID", "STATE", "PROJECT", "WORKFLOW", "STEP", "COST", "BRANCH", "TITLE"],
      (isPaged ? tasks.slice(0, PAGE) : tasks).map((task) => [
        task.id,
        stateCell(task),
        task.project_name,
        task.workflow,
        position(task),
        briefCost(task.tree_cost),
        task.branch_name,
        [task.title, task.parent_task_id && paint.dim(` (lane of task ${task.parent_task_id})`)],
      ]),
    );
    if (isPaged && tasks.length > PAGE) {
      stdout.line(paint.dim(`These are the newest ${PAGE}. For all of them, add: --limit 0`));
    }
    if (tasks.length === 0) advise(options, 'Start one with: vincent do "what you want done"');
  },
} satisfies CliCommand;

function stateCell(task: Task) {
  const word = standingWord(task);
  const state = stateWords(task.state) + (word ? ` (${word})` : "");
  return [inStateColour(colourState(task), state), afterDone(task)];
}

export const show = {
  summary: "Show a task, its attempts and what it waits for",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .option("--step <run>", "show one attempt in full, by its number under RUN", id)
      .option(...JSON_FLAG),
  async run(id: number, { json, step }: JsonOption & { step?: number }) {
    const client = connect();
    const task = await client.call("task_get", { id, query: { measure: true } });
    if (step === undefined) return json ? printJson(detailJson(task)) : printDetail(client, task);
    const run = findRun(task, step);
    if (json) printJson(run);
    else stdout.lines(describeRun(task, run));
  },
} satisfies CliCommand;

export const path = {
  summary: "Print the path of a task's worktree",
  details: 'To go there: cd "$(vincent task path 7)"',
  declare: (command) => command.argument(...TASK_ID).option(...JSON_FLAG),
  async run(id: number, options: JsonOption) {
    const { worktree_path: path, state } = await connect().call("task_get", { id });
    if (!path || state === "archived") {
      throw conflict(`task ${id} has no worktree: it is ${statePhrase(state)}`, {
        hint: "A task has one from when it first runs until it is archived",
      });
    }
    printResult(options, { id, path }, path);
  },
} satisfies CliCommand;

export const wait = {
  summary: "Wait until tasks have finished or need a person",
  details: "Exits 0 if all are done, 3 if any needs a person, 4 if any was aborted, 5 on timeout.",
  declare: (command) =>
    command
      .argument("<id...>", "the tasks", each(id))
      .option("--timeout <duration>", "give up after this long, such as 30m", duration)
      .option(...JSON_FLAG),
  async run(ids: number[], options: JsonOption & { timeout?: number }) {
    const tasks = await waitFor(connect(), [...new Set(ids)], options);
    printResult(options, tasks.map(detailJson), ...tasks.map(standingLine));
    if (tasks.every(isAtRest)) return exitCode(tasks);
    printError("timed out waiting");
    return EXIT.timeout;
  },
} satisfies CliCommand;

function standingLine(task: Task): Text {
  const why = whyNotLanded(task);
  const outcome = why ? `not landed: ${why}` : isMerged(task) && landingWord(task);
  const remark = isHeldUp(task) ? waitLine(task) : outcome;
  return [`task ${task.id} is `, stateInSentence(task), afterDone(task), remark && ` (${remark})`];
}

export const transcript = {
  summary: "Print what an attempt said and did",
  declare: (command) =>
    withTranscript(
      "attempt",
      command
        .argument(...TASK_ID)
        .option("--step <run>", "which attempt (default: the running one, else the last)", id),
    ),
  async run(id: number, options: TranscriptOptions & { step?: number }) {
    const client = connect();
    const task = await client.call("task_get", { id });
    const run = options.step === undefined ? defaultRun(task) : findRun(task, options.step);
    if (!run?.transcript_path) {
      const subject = run ? `run ${run.id} (${run.step_id}) of task ${id}` : `task ${id}`;
      return stderr.line(`${subject} has no transcript`);
    }
    const cursor = new TranscriptCursor(client, id, run, reading(options));
    if (!options.follow) return printNew(cursor, options);
    await watch(client, { taskId: id, everyMs: 500, onNotice: warnIfDisconnected }, async () => {
      // The state first: whatever a finished attempt wrote is in the file by then.
      const now = (await client.call("task_steps", { id })).find((each) => each.id === run.id);
      await printNew(cursor, options);
      return now?.state === "running" ? undefined : true;
    });
  },
} satisfies CliCommand;

/** Gates and decisions are runs too, but leave nothing to read. */
function defaultRun({ steps = [] }: TaskDetail): StepRun | undefined {
  const runs = steps.filter((run) => run.transcript_path).sort((a, b) => b.id - a.id);
  return runs.find((run) => run.state === "running") ?? runs[0];
}
