import { Buffer } from "node:buffer";
import { delay } from "../base/timer.ts";
import { scheduledTask } from "./definitions.ts";
import { type ServiceManager, type Session, Tool } from "./manager.ts";

const NAME = "vincent";
const START_MS = 10_000;
const POLL_MS = 100;

export function taskScheduler(session: Session): ServiceManager {
  const { env, daemon } = session;
  const schtasks = new Tool(session, ["schtasks"], advise);
  const isInstalled = async () => {
    const query = await schtasks.try("/Query", "/TN", NAME);
    return query.ok || isDenial(query.complaint);
  };
  return {
    async install(registration) {
      const user = [env.USERDOMAIN, env.USERNAME].filter(Boolean).join("\\");
      const definition = `\ufeff${scheduledTask(registration, user)}`;
      const file = await Deno.makeTempFile({ prefix: "vincent-task-", suffix: ".xml" });
      try {
        await Deno.writeFile(file, Buffer.from(definition, "utf16le"));
        await schtasks.must("/Create", "/TN", NAME, "/XML", file, "/F");
      } finally {
        await Deno.remove(file);
      }
      if (daemon.isRunning()) return;
      await schtasks.must("/Run", "/TN", NAME);
      const deadline = Date.now() + START_MS;
      while (Date.now() < deadline && !daemon.isRunning()) await delay(POLL_MS);
    },
    start: () => schtasks.must("/Run", "/TN", NAME),
    async status() {
      const Installed = await isInstalled();
      // schtasks gives a task's state only in the user's language.
      const Running = Installed && daemon.isRunning();
      return { Installed, Running, Name: NAME, Unit: `\\${NAME}`, Detail: "Scheduled Task" };
    },
    async uninstall() {
      if (!await isInstalled()) return;
      // /End gives the daemon no chance to end its steps, so it is for one that would not stop.
      await daemon.stop().catch(() => {});
      await schtasks.try("/End", "/TN", NAME);
      await schtasks.must("/Delete", "/TN", NAME, "/F");
    },
  };
}

function isDenial(complaint: string): boolean {
  return /access is denied/i.test(complaint);
}

function advise(complaint: string): string | undefined {
  if (!isDenial(complaint)) return undefined;
  return "A task that was installed from an elevated prompt belongs to Administrators. " +
    "Run `vincent service uninstall` in an elevated prompt, and install from a normal one.";
}
