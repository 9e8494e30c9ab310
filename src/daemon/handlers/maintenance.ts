import { expandHome } from "../../config/dirs.ts";
import type { Environment } from "../../config/environment.ts";
import { atField } from "../../base/errors.ts";
import { timestamp } from "../../base/time.ts";
import { BUILD } from "../../base/version.ts";
import { paths } from "../../config/dirs.ts";
import type { Report } from "../../contract/maintenance/doctor.ts";
import type { Body } from "../../contract/operations.ts";
import { examineStorage } from "../../maintenance/doctor/files.ts";
import { examineDatabase, examineTasks } from "../../maintenance/doctor/records.ts";
import { repair } from "../../maintenance/doctor/repair.ts";
import { compileReport } from "../../maintenance/doctor/report.ts";
import { landedSpace } from "../../maintenance/landed.ts";
import { updateReport } from "../../maintenance/update/report.ts";
import { currentRoot, knownRoots } from "../../workspaces/roots.ts";
import type { Daemon } from "../daemon.ts";
import type { Handlers } from "../http/handlers.ts";

export function maintenanceHandlers(daemon: Daemon) {
  const { engine } = daemon;
  const gc = async (options: Body<"gc">) => ({
    ...await daemon.orphans.collect(options),
    landed: await landedSpace(engine),
  });
  return {
    doctor: ({ query, origin }) => diagnose(daemon, query.probe ?? true, origin?.variables),
    async doctor_fix({ query, body, origin }) {
      const actions = await repair(engine, body.force || query.force || false);
      return { actions, report: await diagnose(daemon, true, origin?.variables) };
    },
    orphan_list: () => gc({ dry_run: true }),
    gc: ({ body }) => gc(body),
  } satisfies Partial<Handlers>;
}

function diagnose(daemon: Daemon, probe: boolean, caller?: Environment): Promise<Report> {
  const { engine, updates, backups, startedAt } = daemon;
  const { dirs, agents, github, store } = engine;
  const config = engine.config();
  const listOrphans = async () => (await daemon.orphans.collect({ dry_run: true })).orphans;
  return compileReport({ dirs, config, agents, github, probe, caller }, {
    daemon: {
      status: "running",
      pid: Deno.pid,
      port: Number(daemon.address().split(":").at(-1)),
      started_at: timestamp(startedAt),
      uptime_seconds: Math.floor((Date.now() - startedAt) / 1000),
      version: BUILD.version,
    },
    database: examineDatabase(paths(dirs).database),
    update: updateReport(config.update, updates.status()),
    backup: backups.status(),
    storage: examineStorage(
      [currentRoot(dirs, config), ...knownRoots(engine)],
      listOrphans,
      store.workspaces.onDisk(),
      store.projects.list(),
      // The report has its own words for a database that cannot be read.
    ).then(async (found) => ({
      ...found,
      landed: await landedSpace(engine).catch(() => undefined),
    })),
    tasks: examineTasks(store),
  });
}

export function updateHandlers({ updates }: Daemon) {
  return { update_status: () => updates.status() } satisfies Partial<Handlers>;
}

export function backupHandlers({ backups }: Daemon) {
  return {
    daemon_backup: ({ body }) => atField("path", () => backups.create(expandHome(body.path))),
    backup_status: async () => ({ schedule: await backups.status(), progress: backups.progress }),
    task_import: ({ body }) => backups.import({ ...body, path: expandHome(body.path) }),
  } satisfies Partial<Handlers>;
}
