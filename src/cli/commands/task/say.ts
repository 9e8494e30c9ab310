import { connect } from "../../../client/discovery.ts";
import { EFFECT_WORDS } from "../../../display/task/messages.ts";
import type { CliCommand } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { advise } from "../../output/messages.ts";
import { messageBody, type SayOptions, withMessage } from "../../shared/say.ts";
import { printTask, stateLine } from "../../task/report.ts";

export default {
  summary: "Tell a task's agent something, whatever the task is doing",
  details:
    "A running agent gets it at its next opportunity, and a queued task in its next prompt. " +
    "A blocked task retries with it, one at a gate revises, and a finished one follows up.",
  declare: (command) => withMessage(command.argument(...TASK_ID)),
  async run(id: number, text: string, options: SayOptions) {
    const client = connect();
    const body = await messageBody(client, text, options);
    const task = await client.call("task_say", { id, body });
    printTask(options, task, [stateLine(task), `: your message ${EFFECT_WORDS[task.effect]}`]);
    const next = task.state === "paused"
      ? "Go on with: vincent task resume"
      : "Wait for it with: vincent task wait";
    if (task.effect !== "chat") advise(options, `${next} ${id}`);
  },
} satisfies CliCommand;
