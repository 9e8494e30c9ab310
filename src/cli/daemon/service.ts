import { homeDirectory, paths, resolveDirs } from "../../config/dirs.ts";
import { loadStrictly, readConfigFile } from "../../config/load.ts";
import { isDaemonLockHeld } from "../../config/presence.ts";
import { labelled } from "../../display/table.ts";
import { userEnvironment } from "../../process/self.ts";
import type { ServiceManager, ServiceStatus } from "../../service/manager.ts";
import { lastingProgram, serviceManager } from "../../service/service.ts";
import { type JsonOption, printResult, warn } from "../output/messages.ts";
import { stopDaemon, within } from "./stop.ts";

export async function install(options: JsonOption): Promise<void> {
  const [dirs, env] = [resolveDirs(), userEnvironment()];
  // A daemon that cannot load its settings would be restarted for ever, out of sight.
  const { configFile } = paths(dirs);
  loadStrictly(configFile, readConfigFile(configFile));
  await manager().install({ program: lastingProgram(env), dirs, searchPath: env.PATH ?? "" });
  const found = await manager().status();
  printResult(options, found, `service installed (${state(found)})`, ...rows(found));
}

export async function status(options: JsonOption): Promise<void> {
  const found = await manager().status();
  if (!found.Installed) return printResult(options, found, "no vincent service is installed");
  printResult(options, found, `service is installed and ${state(found)}`, ...rows(found));
}

export async function uninstall(options: JsonOption): Promise<void> {
  await manager().uninstall();
  printResult(options, await manager().status(), "service uninstalled");
}

/** Does `stop`. If that stopped the service's daemon, has the service start the next one. */
export async function restartIfService(stop: () => Promise<unknown>): Promise<void> {
  const wasRunning = (await manager().status()).Running;
  await stop();
  // Its manager may take a moment to see that it has gone.
  if (!wasRunning || !await within(2_000, async () => !(await manager().status()).Running)) return;
  await manager().start();
  await within(10_000, () => isDaemonLockHeld(resolveDirs()));
}

function manager(): ServiceManager {
  const dirs = resolveDirs();
  return serviceManager(Deno.build.os, {
    home: homeDirectory(),
    uid: Deno.uid(),
    env: userEnvironment(),
    daemon: { isRunning: () => isDaemonLockHeld(dirs), stop: () => stopDaemon(dirs) },
    warn,
  });
}

function state({ Running }: ServiceStatus): string {
  return Running ? "running" : "stopped";
}

function rows({ Name, Unit, Detail }: ServiceStatus) {
  return labelled([["name", Name], ["unit", Unit], ["kind", Detail]], 5, "  ");
}
