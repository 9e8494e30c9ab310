import { invalid } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { pauseWords } from "../../../display/task/facts.ts";
import { type CliCommand, POWERS } from "../../command.ts";
import { textOrFile } from "../../input/files.ts";
import {
  FRESH_FLAG,
  type FreshOption,
  type RestraintOptions,
  restraints,
  TASK_ID,
  warnIfCapKept,
  withRestraints,
} from "../../input/task-options.ts";
import { each, integer } from "../../input/values.ts";
import { JSON_FLAG, type JsonOption } from "../../output/messages.ts";
import { answerBody, type AnswerOptions, withAnswer } from "../../shared/answer.ts";
import { DECISION_FLAG, type DecisionOption } from "../../shared/review-options.ts";
import { retryEdited } from "../../task/edit-step.ts";
import { actOnTasks, changed, TASK_IDS } from "../../task/many.ts";
import { printTask, stateLine } from "../../task/report.ts";

/** The command for an action that takes nothing but the tasks. */
export function plainAction(action: "cancel" | "pause" | "resume", summary: string): CliCommand {
  return {
    summary,
    declare: (command) => command.argument(...TASK_IDS).option(...JSON_FLAG),
    run: (ids: number[], options: JsonOption) =>
      actOnTasks(ids, options, {
        order: action === "resume" ? undefined : queuedFirst,
        async act(client, id) {
          const task = await client.call(`task_${action}`, { id });
          const pause = task.pause_requested &&
            `It ${pauseWords(task)}. To withdraw that: vincent task resume ${id}`;
          return changed(task, stateLine(task), pause);
        },
      }),
  };
}

/** Stopping one that runs frees its slot, in which a queued one would start. */
function queuedFirst(tasks: Task[]): Task[] {
  return tasks.toSorted((a, b) => Number(b.state === "queued") - Number(a.state === "queued"));
}

/** The command for a verdict on the step at which a task waits. */
export function verdict(action: "approve" | "reject" | "skip", summary: string): CliCommand {
  return {
    summary,
    declare: (command) =>
      command.argument(...TASK_IDS).option(...DECISION_FLAG).option(...JSON_FLAG),
    run: (ids: number[], { decision, json }: JsonOption & DecisionOption) =>
      actOnTasks(ids, { json }, {
        single: { "--decision": decision },
        async act(client, id) {
          const task = await client.call(`task_${action}`, { id, body: { decision } });
          return changed(task, stateLine(task));
        },
      }),
  };
}

export const answer = {
  summary: "Answer what a task's agent has asked",
  declare: (command) => withAnswer("task", command.argument(...TASK_ID)),
  async run(id: number, options: AnswerOptions) {
    const client = connect();
    const body = await answerBody("task", options, () => client.call("task_get", { id }));
    const task = await client.call("task_answer", { id, body });
    printTask(options, task, stateLine(task));
  },
} satisfies CliCommand;

interface RetryOptions extends JsonOption, FreshOption, DecisionOption, RestraintOptions {
  branch?: string;
  prompt?: string;
  promptFile?: string;
  run?: string;
  runFile?: string;
  check?: string;
  checkFile?: string;
  edit?: boolean;
  editCheck?: boolean;
  step?: string;
  dropLane?: string[];
}

export const retry = {
  summary: "Run a blocked step again, as it is or edited",
  // For the editor.
  needs: POWERS,
  declare(command) {
    command
      .argument(...TASK_IDS)
      .option("--prompt <text>", "replace the step's prompt, for this task")
      .option("--prompt-file <file>", "the same from a file; - is standard input")
      .option("--run <command>", "replace the step's command, for this task")
      .option("--run-file <file>", "the same from a file; - is standard input")
      .option("--check <command>", "replace the step's check, for this task")
      .option("--check-file <file>", "the same from a file; - is standard input")
      .option("--edit", "open the step's prompt or command in your editor")
      .option("--edit-check", "open its check in your editor")
      .option(
        "--step <id>",
        "the member of a group or loop to edit; by default the one that failed",
      )
      .option("--branch <name>", "give the task another branch name")
      .option("--drop-lane <id>", "go on without this lane (repeatable)", each(String))
      .option(...FRESH_FLAG);
    return withRestraints(command).option(...DECISION_FLAG).option(...JSON_FLAG);
  },
  async run(ids: number[], options: RetryOptions) {
    const body = {
      prompt_override: await textOrFile("--prompt", options.prompt, options.promptFile),
      run_override: await textOrFile("--run", options.run, options.runFile),
      check_override: await textOrFile("--check", options.check, options.checkFile),
      step: options.step,
      branch_override: options.branch,
      drop_lanes: options.dropLane,
      fresh: options.fresh,
      decision: options.decision,
      ...restraints(options),
    };
    const { branch, dropLane, decision, edit, editCheck } = options;
    const isGiven = edit
      ? body.prompt_override ?? body.run_override
      : editCheck && body.check_override;
    if (edit && editCheck) throw invalid("give --edit or --edit-check, not both");
    if (isGiven) throw invalid("give the new text or open it in your editor, not both");
    const editing = { "--edit": edit, "--edit-check": editCheck };
    return await actOnTasks(ids, options, {
      single: { "--branch": branch, "--drop-lane": dropLane, "--decision": decision, ...editing },
      async act(client, id) {
        const { retried_descendants, ...task } = edit || editCheck
          ? await retryEdited(client, id, edit ? "body" : "check", body)
          : await client.call("task_retry", { id, body });
        warnIfCapKept(options, task.max_task_cost_usd);
        const cascaded = retried_descendants > 0;
        return changed(
          { ...task, ...cascaded && { retried_descendants } },
          stateLine(task),
          cascaded && `${retried_descendants} blocked descendants re-admitted`,
        );
      },
    });
  },
} satisfies CliCommand;

export const priority = {
  summary: "Set the priority of a queued or paused task",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .argument("<priority>", "a higher one starts sooner; it may be negative", integer)
      .option(...JSON_FLAG),
  async run(id: number, priority: number, options: JsonOption) {
    const task = await connect().call("task_patch", { id, body: { priority } });
    printTask(options, task, `task ${id} now has priority ${task.priority}`);
  },
} satisfies CliCommand;
