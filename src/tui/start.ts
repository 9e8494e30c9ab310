import type { Client } from "../client/client.ts";
import { paint } from "../display/text.ts";
import { App } from "./core/app.ts";
import { Memory } from "./core/memory.ts";
import { fetchSettings } from "./core/settings.ts";
import type { Here, Ui } from "./core/view.ts";
import { globals } from "./globals.ts";
import type { Device } from "./terminal/device.ts";
import { SCREENS } from "./views/registry.ts";
import { TaskView } from "./views/task/view.ts";

const WARNING = [
  paint.yellow("Agents run full-auto. "),
  "They can run any command, and they spend your money. Each works in a worktree of its own, ",
  "but by default it can also touch your other files.",
];

interface Options {
  client: Client;
  device: Device;
  /** Where `tui.json` is. */
  memoryFile: string;
  here: Here;
}

/** Opens the board. `ended` resolves once the user has quit and the terminal is restored. */
export async function startTui({ memoryFile, ...parts }: Options) {
  const memory = new Memory(memoryFile);
  const settings = await fetchSettings(parts.client);
  const taskView = (ui: Ui, id: number) => new TaskView(ui, id);
  const app = new App({ ...parts, memory, settings, globals, taskView });
  const ended = app.run(async () => {
    if (!memory.read().warned) {
      const question = app.ask.yesOrNo("Before you start: is this understood?", WARNING);
      if (!await question.catch(() => false)) {
        app.print([paint.dim("Not opened. Run vincent again, and press y to go on.")]);
        return app.quit();
      }
      memory.keep({ warned: true });
    }
    await app.open(new SCREENS[0].View(app));
  });
  return { app, ended };
}
