import { plural } from "../../base/text.ts";
import type { Report } from "../../contract/maintenance/doctor.ts";
import { statePhrase } from "../../display/states.ts";

type Problem = Report["problems"][number];

/** What makes `doctor` fail. Whatever vincent can work around, such as a missing agent, does not. */
export function findProblems(report: Omit<Report, "problems">): Problem[] {
  const { paths, daemon, database, tasks, backup, storage, sandbox } = report;
  const { error, integrity_check = "ok", schema_version, newest_migration } = database;
  const found: [Problem["group"], string | false | undefined][] = [
    ["paths", paths.config_error && `config.yaml does not load: ${paths.config_error}`],
    [
      "daemon",
      daemon.status === "unresponsive" &&
      "the daemon holds its lock but does not answer; end it with: vincent daemon stop --force",
    ],
    ["database", error && `the database cannot be inspected: ${error}`],
    [
      "database",
      integrity_check !== "ok" && `the database is damaged: ${integrity_check}\n` +
        "Restore a backup: vincent daemon restore --force ARCHIVE",
    ],
    [
      "database",
      database.write_error && `the database is read-only: ${database.write_error}\n` +
        `Make ${paths.data_dir} and its files yours to write to`,
    ],
    [
      "database",
      schema_version > newest_migration &&
      `schema version ${schema_version} is newer than this build's ${newest_migration}; ` +
        "run the vincent that wrote it",
    ],
    ...tasks.unreconciled.map(({ task_id, state, open_step_runs }): [Problem["group"], string] => [
      "tasks",
      `task ${task_id} is ${statePhrase(state)} but has ${
        plural(open_step_runs, "step run")
      } still running`,
    ]),
    [
      "backup",
      backup.enabled && backup.last_error &&
      `the last scheduled backup failed: ${backup.last_error}`,
    ],
    [
      "sandbox",
      sandbox.mode === "strict" && !sandbox.applies && "no agent can run without a sandbox",
    ],
    ["kubernetes", report.kubernetes?.fault],
    ["storage", storage.orphans.length > 0 && orphansFound(storage.orphans)],
    ...storage.missing_repositories.map(({ path, name, id }): [Problem["group"], string] => [
      "storage",
      `the repository of project ${id} (${name}) is missing: ${path}\n` +
      `If it has moved: vincent project edit ${id} --path NEW_PLACE\n` +
      `If it is no longer needed: vincent project rm ${id}`,
    ]),
    ...storage.missing_worktrees.map((each): [Problem["group"], string] => ["storage", gone(each)]),
  ];
  return found.flatMap(([group, message]) => message ? { group, message } : []);
}

function gone({ path, kind, id }: Report["storage"]["missing_worktrees"][number]): string {
  return `the worktree of ${kind} ${id} is missing: ${path}\n` +
    `Put it back or, if it is no longer needed: vincent ${kind} archive ${id}`;
}

function orphansFound(orphans: Report["storage"]["orphans"]): string {
  const fix = orphans.every(({ skip }) => skip === "not_a_directory")
    ? "gc leaves files and links for you to delete"
    : "reclaim the space with: vincent gc";
  return `found ${plural(orphans.length, "orphan")}; ${fix}`;
}
