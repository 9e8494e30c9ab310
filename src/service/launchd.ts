import { join } from "node:path";
import { delay } from "../base/timer.ts";
import { entryAt } from "../disk/lookup.ts";
import { withDefinition } from "./definition-file.ts";
import { launchAgent, LAUNCHD_LABEL, LAUNCHD_STOP_SECONDS } from "./definitions.ts";
import { HELD_ELSEWHERE, type ServiceManager, type Session, Tool } from "./manager.ts";

const UNLOAD_MS = (LAUNCHD_STOP_SECONDS + 5) * 1000;
const POLL_MS = 200;

export function launchd(session: Session): ServiceManager {
  const file = join(session.home, "Library/LaunchAgents", `${LAUNCHD_LABEL}.plist`);
  const domain = `gui/${session.uid}`;
  const target = `${domain}/${LAUNCHD_LABEL}`;
  const launchctl = new Tool(session, ["launchctl"]);

  /** `bootout` returns before the job is gone, and until it is, `bootstrap` fails. */
  async function unload(): Promise<void> {
    if (!(await launchctl.try("bootout", target)).ok) return;
    const deadline = Date.now() + UNLOAD_MS;
    while (Date.now() < deadline && (await launchctl.try("print", target)).ok) await delay(POLL_MS);
  }

  return {
    install: (registration) =>
      withDefinition(file, launchAgent(registration), async () => {
        await unload();
        const isHeld = session.daemon.isRunning();
        await launchctl.must("bootstrap", domain, file);
        await launchctl.must("kickstart", target);
        if (isHeld) session.warn(HELD_ELSEWHERE);
      }),
    start: () => launchctl.must("kickstart", target),
    async status() {
      const Installed = await entryAt(file) !== undefined;
      const job = Installed ? await launchctl.try("print", target) : undefined;
      const Running = job?.ok === true && /^\s*state = running$/m.test(job.text);
      return { Installed, Running, Name: LAUNCHD_LABEL, Unit: file, Detail: "launchd user agent" };
    },
    async uninstall() {
      await unload();
      if (await entryAt(file)) await Deno.remove(file);
    },
  };
}
