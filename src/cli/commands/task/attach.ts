import { conflict } from "../../../base/errors.ts";
import { connect } from "../../../client/discovery.ts";
import type { Output } from "../../../contract/operations.ts";
import { stderr, stdout } from "../../../display/terminal.ts";
import { paint } from "../../../display/text.ts";
import { newMarker } from "../../../process/marker.ts";
import { HOST_PLACE } from "../../../process/place.ts";
import { userEnvironment } from "../../../process/self.ts";
import { type CliCommand, POWERS } from "../../command.ts";
import { TASK_ID } from "../../input/task-options.ts";
import { warn } from "../../output/messages.ts";
import { stateLine } from "../../task/report.ts";

/** These are the terminal's own, whatever the task's environment has. */
const OF_TERMINAL = /^(TERM|COLORTERM|TERM_PROGRAM\w*|TMUX\w*|NO_COLOR)$/;

export default {
  summary: "Open the agent's own program on the task's session, in its worktree",
  details: "The task is held, and an agent at work is interrupted. When you leave, its check " +
    "runs if files have changed, and it goes on.",
  needs: POWERS,
  declare: (command) => command.argument(...TASK_ID),
  async run(id: number) {
    const client = connect();
    const session = await client.call("task_attach", { id });
    stderr.line(paint.dim(`task ${id} is held until you leave ${session.argv[0]}`));
    try {
      await open(session);
    } finally {
      // The daemon may have been restarted since.
      client.forgetDaemon();
      const task = await client.call("task_get", { id });
      stdout.line(stateLine(task.attached ? await client.call("task_resume", { id }) : task));
    }
  },
} satisfies CliCommand;

async function open({ argv, cwd, env }: Output<"task_attach">) {
  const terminal = Object.entries(userEnvironment()).filter(([name]) => OF_TERMINAL.test(name));
  const given = Object.entries(env).filter(([name]) => !OF_TERMINAL.test(name));
  const whole = Object.fromEntries([...given, ...terminal]);
  const found = HOST_PLACE.command({ argv, cwd, env: whole, marker: newMarker() });
  if (found.kind !== "command") throw conflict(`cannot open the session: ${found.message}`);
  const child = new Deno.Command(found.file, { ...found, clearEnv: true }).spawn();
  // Ctrl-C is for the program. If the terminal closes, the task must still be let go.
  using listeners = new DisposableStack();
  const listen = (signal: Deno.Signal, listener: () => void) => {
    Deno.addSignalListener(signal, listener);
    listeners.defer(() => Deno.removeSignalListener(signal, listener));
  };
  listen("SIGINT", () => {});
  if (Deno.build.os !== "windows") {
    for (const signal of ["SIGHUP", "SIGTERM"] as const) listen(signal, () => child.kill(signal));
  }
  const { code } = await child.status;
  if (code !== 0) warn(`${argv[0]} exited with code ${code}`);
}
