import { Agents } from "../../agents/agents.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import { childEnvironment } from "../../config/environment.ts";
import { loadConfig, readConfigFile } from "../../config/load.ts";
import { discoveryFault, isDaemonLockHeld, readDaemonInfo } from "../../config/presence.ts";
import type { Config } from "../../config/settings.ts";
import type { Report } from "../../contract/maintenance/doctor.ts";
import { GitHub } from "../../github/github.ts";
import { userEnvironment } from "../../process/self.ts";
import { currentRoot } from "../../workspaces/roots.ts";
import { backupStatus } from "../backup/status.ts";
import { updateReport } from "../update/report.ts";
import { examineStorage } from "./files.ts";
import { examineIdleDatabase, examineTasks } from "./records.ts";
import { compileReport } from "./report.ts";

/** The report for when no daemon answers. It changes nothing in the installation. */
export async function localReport(dirs: Dirs): Promise<Report> {
  const config = settingsOrDefaults(paths(dirs).configFile);
  const unheard = () => {};
  const log = { debug: unheard, info: unheard, warn: unheard, error: unheard };
  await using agents = new Agents({
    settings: () => config.agents,
    env: () => childEnvironment(config.environment, userEnvironment()),
    log,
  });
  const github = new GitHub({ env: userEnvironment, log });
  return await compileReport({ dirs, config, agents, github, probe: true }, {
    daemon: silentDaemon(dirs),
    database: examineIdleDatabase(paths(dirs).database),
    update: updateReport(config.update),
    backup: backupStatus(dirs, config.backup),
    storage: examineStorage([currentRoot(dirs, config), dirs.data]),
    tasks: examineTasks(),
  });
}

/** The `paths` group tells what is wrong with the file. */
function settingsOrDefaults(file: string): Config {
  try {
    return loadConfig(file, readConfigFile(file)).config;
  } catch {
    return loadConfig(file, new Uint8Array()).config;
  }
}

function silentDaemon(dirs: Dirs): Report["daemon"] {
  const info = readDaemonInfo(dirs);
  if (!isDaemonLockHeld(dirs)) {
    const detail = info && `stale daemon.json from pid ${info.pid}`;
    return { status: "not_running", started_at: null, uptime_seconds: 0, detail };
  }
  return {
    status: "unresponsive",
    pid: info?.pid,
    port: info?.port,
    started_at: info?.started_at ?? null,
    uptime_seconds: 0,
    detail: discoveryFault(dirs)?.message ?? "it holds its lock but does not answer",
  };
}
