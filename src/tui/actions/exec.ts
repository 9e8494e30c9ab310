import { runInForeground } from "../../client/foreground.ts";
import { paint } from "../../display/text.ts";
import type { TaskAction } from "./action.ts";

export const shell: TaskAction = {
  name: "exec",
  label: "Open a shell in its worktree",
  applies: (task) => task.state !== "archived" && task.worktree_path !== null,
  prepare: (ui) => async ({ id }) => {
    const entrance = await ui.client.call("task_exec", { id, body: { tty: true } });
    ui.print([paint.dim(`A shell in the worktree of task ${id}; leave it with exit`)]);
    await ui.away(async () => void await runInForeground(entrance));
    return undefined;
  },
};

export const openPort: TaskAction = {
  name: "open_port",
  label: "Open its port in the browser",
  applies: (task) => !!task.port_url,
  prepare: (ui) => ({ port_url }) => {
    ui.browse(port_url!);
    return Promise.resolve(undefined);
  },
};
