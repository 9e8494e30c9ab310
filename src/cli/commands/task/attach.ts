import { connect } from "../../../client/discovery.ts";
import { stdout } from "../../../display/terminal.ts";
import { type CliCommand, POWERS } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { stateLine } from "../../task/report.ts";

export default {
  summary: "Open the agent's own program on the task's session, in its worktree",
  details: "The task is held, and an agent at work is interrupted. When you leave, its check " +
    "runs if files have changed, and it goes on.",
  needs: POWERS,
  declare: (command) => command.argument(...TASK_ID),
  async run(id: number) {
    const { attach } = await import("../../../client/attach.ts");
    stdout.line(stateLine(await attach(connect(), id)));
  },
} satisfies CliCommand;
