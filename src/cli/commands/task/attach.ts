import { connect } from "../../../client/discovery.ts";
import { stderr, stdout } from "../../../display/terminal.ts";
import { paint } from "../../../display/text.ts";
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
    const { openSession } = await import("../../task/interactive.ts");
    const client = connect();
    const session = await client.call("task_attach", { id });
    stderr.line(paint.dim(`task ${id} is held until you leave ${session.argv[0]}`));
    try {
      await openSession(session);
    } finally {
      // The daemon may have been restarted since.
      client.forgetDaemon();
      const task = await client.call("task_get", { id });
      stdout.line(stateLine(task.attached ? await client.call("task_resume", { id }) : task));
    }
  },
} satisfies CliCommand;
