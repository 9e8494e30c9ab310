import { stderr } from "../display/terminal.ts";
import { paint } from "../display/text.ts";
import type { Client } from "./client.ts";
import type { Task } from "../contract/tasks/tasks.ts";
import { conflict } from "../base/errors.ts";
import type { Output } from "../contract/operations.ts";
import { newMarker } from "../process/marker.ts";
import { HOST_PLACE } from "../process/place.ts";
import { userEnvironment } from "../process/self.ts";

/** These are the terminal's own, whatever the task's environment has. */
const OF_TERMINAL = /^(TERM|COLORTERM|TERM_PROGRAM\w*|TMUX\w*|NO_COLOR)$/;

/** Holds a task while the terminal is its agent's own program's. Gives the task as it goes on. */
export async function attach(client: Client, id: number): Promise<Task> {
  const session = await client.call("task_attach", { id });
  stderr.line(paint.dim(`task ${id} is held until you leave ${session.argv[0]}`));
  const fault = await openSession(session).catch((error) => error);
  // The daemon may have been restarted since.
  client.forgetDaemon();
  const held = await client.call("task_get", { id });
  const task = held.attached ? await client.call("task_resume", { id }) : held;
  if (fault) throw fault;
  return task;
}

async function openSession({ argv, cwd, env }: Output<"task_attach">) {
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
  if (code !== 0) stderr.line(paint.yellow(`${argv[0]} exited with code ${code}`));
}
