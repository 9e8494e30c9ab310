import { connect } from "../../../client/discovery.ts";
import { lastingEffects, rewoundWords } from "../../../display/task/rewind.ts";
import type { CliCommand } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { requireOne } from "../../input/values.ts";
import { JSON_FLAG, type JsonOption } from "../../output/messages.ts";
import { DECISION_FLAG, type DecisionOption } from "../../shared/review-options.ts";
import { printTask, stateLine } from "../../task/report.ts";

interface Options extends JsonOption, DecisionOption {
  to?: string;
  prompt?: string;
  paused?: boolean;
  undo?: boolean;
}

export default {
  summary: "Put a task's files and branch back to before a step, and run on from there",
  details: "Later runs stay on the record, and what it leaves is saved for --undo. " +
    "Cancel a running task first.",
  declare: (command) =>
    command
      .argument(...TASK_ID)
      .option("--to <step>", "a step's id, or follow-up or revision for the last of those")
      .option("--prompt <text>", "give that step this prompt instead")
      .option("--paused", "wait for `task resume` before running on")
      .option("--undo", "take the last rewind back")
      .option(...DECISION_FLAG)
      .option(...JSON_FLAG),
  async run(id: number, options: Options) {
    const { to, prompt, paused, undo, decision } = options;
    requireOne({ "--to": to, "--undo": undo });
    const task = await connect().call("task_rewind", {
      id,
      body: { to, prompt, paused, undo, decision },
    });
    printTask(
      options,
      task,
      [stateLine(task), `: ${rewoundWords(to)}`],
      lastingEffects(task.commands_run),
    );
  },
} satisfies CliCommand;
