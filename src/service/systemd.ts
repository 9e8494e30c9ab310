import { join } from "node:path";
import { entryAt } from "../disk/lookup.ts";
import { withDefinition } from "./definition-file.ts";
import { systemdUnit } from "./definitions.ts";
import { HELD_ELSEWHERE, type ServiceManager, type Session, Tool } from "./manager.ts";

const NAME = "vincent.service";

export function systemd(session: Session): ServiceManager {
  const file = join(session.home, ".config/systemd/user", NAME);
  const systemctl = new Tool(session, ["systemctl", "--user"], advise);
  const isActive = async () => (await systemctl.try("is-active", NAME)).ok;
  return {
    async install(registration) {
      const unit = systemdUnit(registration);
      await withDefinition(file, unit, async (previous) => {
        const wasActive = previous !== undefined && await isActive();
        const isHeld = !wasActive && session.daemon.isRunning();
        await systemctl.must("daemon-reload");
        await systemctl.must("enable", "--now", NAME);
        // Enabling leaves a running service on its old definition.
        if (wasActive && previous !== unit) await systemctl.must("restart", NAME);
        if (isHeld) session.warn(HELD_ELSEWHERE);
      });
      const linger = await new Tool(session, ["loginctl"]).try("enable-linger");
      if (linger.ok) return;
      session.warn(
        `the daemon will stop when you log out (${linger.complaint}). ` +
          'To keep it running: sudo loginctl enable-linger "$USER"',
      );
    },
    start: () => systemctl.must("start", NAME),
    async status() {
      const Installed = await entryAt(file) !== undefined;
      const Running = Installed && await isActive();
      return { Installed, Running, Name: NAME, Unit: file, Detail: "systemd user unit" };
    },
    async uninstall() {
      if (!await entryAt(file)) return;
      await systemctl.must("disable", "--now", NAME);
      await Deno.remove(file);
      await systemctl.must("daemon-reload");
    },
  };
}

function advise(complaint: string): string | undefined {
  if (!/\bbus\b|not found on PATH|not been booted/i.test(complaint)) return undefined;
  return "This needs a login session with systemd, which su, sudo and containers lack. " +
    "To run the daemon without the service: vincent daemon start";
}
