import { invalid } from "../base/errors.ts";
import { installedExecutable, selfCommand } from "../process/self.ts";
import { which } from "../process/which.ts";
import { launchd } from "./launchd.ts";
import type { ServiceManager, Session } from "./manager.ts";
import { systemd } from "./systemd.ts";
import { taskScheduler } from "./task-scheduler.ts";

const MANAGERS: Record<string, ((session: Session) => ServiceManager) | undefined> = {
  linux: systemd,
  darwin: launchd,
  windows: taskScheduler,
};

export function serviceManager(os: string, session: Session): ServiceManager {
  const manager = MANAGERS[os];
  if (manager) return manager(session);
  throw invalid(`vincent knows no service manager on ${os}`, {
    hint: "Have your system run `vincent daemon` at login",
  });
}

/** How to start vincent at every login from now on. */
export function lastingProgram(env: Record<string, string>): string[] {
  const executable = installedExecutable();
  if (!executable) return selfCommand([]).argv;
  // A package manager's link on PATH outlives the versioned directory that it points into.
  const onPath = which("vincent", env);
  return [onPath && Deno.realPathSync(onPath) === executable ? onPath : executable];
}
