import { connect } from "../../../../client/discovery.ts";
import type { CliCommand } from "../../../command.ts";
import { textOrFile } from "../../../input/files.ts";
import * as shared from "../../../input/task-options.ts";
import { each } from "../../../input/values.ts";
import { JSON_FLAG, type JsonOption } from "../../../output/messages.ts";
import { DECISION_FLAG, type DecisionOption } from "../../../shared/seen.ts";
import { printTask, stateLine } from "../../../task/report.ts";

interface Options extends JsonOption, DecisionOption, shared.RestraintOptions {
  branch?: string;
  prompt?: string;
  promptFile?: string;
  run?: string;
  runFile?: string;
  dropLane?: string[];
}

export default {
  summary: "Run a blocked step again, as it is or edited",
  declare(command) {
    command
      .argument(...shared.TASK_ID)
      .option("--prompt <text>", "replace the step's prompt, for this task")
      .option("--prompt-file <file>", "the same from a file; - is standard input")
      .option("--run <command>", "replace the step's command, for this task")
      .option("--run-file <file>", "the same from a file; - is standard input")
      .option("--branch <name>", "give the task another branch name")
      .option("--drop-lane <id>", "go on without this lane (repeatable)", each(String));
    return shared.withRestraints(command).option(...DECISION_FLAG).option(...JSON_FLAG);
  },
  async run(id: number, options: Options) {
    const body = {
      prompt_override: await textOrFile("--prompt", options.prompt, options.promptFile),
      run_override: await textOrFile("--run", options.run, options.runFile),
      branch_override: options.branch,
      drop_lanes: options.dropLane,
      decision: options.decision,
      ...shared.restraints(options),
    };
    const { retried_descendants, ...task } = await connect().call("task_retry", { id, body });
    shared.warnIfCapKept(options, task.max_task_cost_usd);
    const cascaded = retried_descendants > 0;
    printTask(
      options,
      { ...task, ...cascaded && { retried_descendants } },
      stateLine(task),
      cascaded && `${retried_descendants} blocked descendants re-admitted`,
    );
  },
} satisfies CliCommand;
