import { connect } from "../../../../client/discovery.ts";
import type { CliCommand } from "../../../command.ts";
import { TASK_ID } from "../../../input/task-options.ts";
import { advise, JSON_FLAG, type JsonOption } from "../../../output/messages.ts";
import { DECISION_FLAG, type DecisionOption } from "../../../shared/seen.ts";
import { printTask, stateLine } from "../../../task/report.ts";

/** The command for an action that takes nothing but the task. */
export function plainAction(action: "cancel" | "pause" | "resume", summary: string): CliCommand {
  return {
    summary,
    declare: (command) => command.argument(...TASK_ID).option(...JSON_FLAG),
    async run(id: number, options: JsonOption) {
      const task = await connect().call(`task_${action}`, { id });
      printTask(options, task, stateLine(task));
      if (task.pause_requested) advise(options, "It pauses when its current step has ended.");
    },
  };
}

/** The command for a verdict on the step at which a task waits. */
export function verdict(action: "approve" | "reject" | "skip", summary: string): CliCommand {
  return {
    summary,
    declare: (command) =>
      command.argument(...TASK_ID).option(...DECISION_FLAG).option(...JSON_FLAG),
    async run(id: number, options: JsonOption & DecisionOption) {
      const body = { decision: options.decision };
      const task = await connect().call(`task_${action}`, { id, body });
      printTask(options, task, stateLine(task));
    },
  };
}
