import { connect } from "../../../client/discovery.ts";
import { tasksNamed } from "../../../display/task/waits.ts";
import type { CliCommand } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { advise, JSON_FLAG, type JsonOption, printJson } from "../../output/messages.ts";
import { printTries } from "../../task/overview.ts";
import { printTask } from "../../task/report.ts";

export const compare = {
  summary: "Compare the tries of a task's group",
  details: "Those whose check passed come first.",
  declare: (command) => command.argument(...TASK_ID).option(...JSON_FLAG),
  async run(id: number, { json }: JsonOption) {
    const tries = await connect().call("task_compare", { id });
    if (json) printJson(tries);
    else await printTries(tries);
  },
} satisfies CliCommand;

export const pick = {
  summary: "Keep one try, and cancel and archive the others",
  details: "`task diff` still shows their work. What waits for the group goes on from this one.",
  declare: (command) => command.argument(...TASK_ID).option(...JSON_FLAG),
  async run(id: number, options: JsonOption) {
    const task = await connect().call("task_pick", { id });
    const others = tasksNamed(task.tries!.ids.filter((each) => each !== id));
    printTask(options, task, `picked task ${id} over ${others}`);
    if (task.to_review && !task.land) advise(options, `Land it with: vincent task land ${id}`);
  },
} satisfies CliCommand;
