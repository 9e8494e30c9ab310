import { notFound } from "../../base/errors.ts";
import type { StepRun, Task, TaskDetail } from "../../contract/tasks/tasks.ts";
import { stateInSentence } from "../../display/format.ts";
import { afterDone } from "../../display/task/checked.ts";
import { currentStepName, newestRun, totals } from "../../display/task/facts.ts";
import type { Text } from "../../display/text.ts";
import { type JsonOption, printResult, warn } from "../output/messages.ts";
import { firstLine } from "../../base/text.ts";

/** Scripts find these keys on every task, whichever route it came from. */
const ALWAYS = {
  project_name: "",
  step_name: "",
  cost_usd: null,
  cost_incomplete: false,
  input_tokens: 0,
  output_tokens: 0,
  status_message: null,
  agent: null,
  result_line: null,
};

/** A task that a command has just created or changed. */
export function printTask(options: JsonOption, task: Task, ...lines: Text[]): void {
  task.warnings?.forEach(warn);
  printResult(options, taskJson(task), ...lines);
}

export function taskJson(task: Task) {
  return { ...task, ...ALWAYS, ...task };
}

export function detailJson(task: TaskDetail) {
  const { steps = [] } = task;
  return {
    ...task,
    step_name: currentStepName(task),
    ...totals(steps),
    agent: task.session?.agent ?? null,
    result_line: firstLine(task.final_message),
    status_message: newestRun(task)?.status_message ?? null,
    steps,
  };
}

export function stateLine(task: Task): Text {
  return [`task ${task.id} is now `, stateInSentence(task), afterDone(task)];
}

export function findRun(task: TaskDetail, runId: number): StepRun {
  const run = task.steps?.find((each) => each.id === runId);
  if (run) return run;
  throw notFound(`task ${task.id} has no step run ${runId}`, {
    hint: `Its runs are listed by: vincent task show ${task.id}`,
  });
}
