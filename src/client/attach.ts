import { stderr } from "../display/terminal.ts";
import { paint } from "../display/text.ts";
import type { Client } from "./client.ts";
import type { Task } from "../contract/tasks/tasks.ts";
import type { Output } from "../contract/operations.ts";
import { runInForeground } from "./foreground.ts";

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

async function openSession(session: Output<"task_attach">) {
  const code = await runInForeground(session);
  if (code !== 0) stderr.line(paint.yellow(`${session.argv[0]} exited with code ${code}`));
}
