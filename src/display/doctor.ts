import { SANDBOX_WORDS } from "./task/sandbox.ts";
import { formatDuration } from "../base/duration.ts";
import { plural } from "../base/text.ts";
import type { Repair, Report } from "../contract/maintenance/doctor.ts";
import { joined, localTime, size } from "./format.ts";
import { landedWords } from "./maintenance.ts";
import { paint, type Text } from "./text.ts";

/** A row with no value is left out. */
type Row = [label: string, value: Text];

const UNKNOWN = "unknown without a daemon";

const warning = (text: string | false | undefined): Row => ["warning", text && paint.yellow(text)];
const failure = (text: string | undefined): Row => ["error", text && paint.red(text)];
const when = (time: string | null) => time && localTime(time);

const SECTIONS: Record<string, (report: Report) => Row[]> = {
  Paths: ({ paths }) => [
    ["config", paths.config_dir],
    ["data", paths.data_dir],
    ["settings", `${paths.config_file} (${configState(paths)})`],
    ...paths.config_permissions.map(({ path, mode, remediation }) =>
      warning(`${path} is open to others (${mode}). Run: ${remediation}`)
    ),
  ],
  Daemon: ({ daemon }) => [
    ["status", joined("; ", daemon.status.replace("_", " "), daemon.detail)],
    ["process", daemon.pid && `pid ${daemon.pid}, port ${daemon.port}`],
    ["version", daemon.version],
    ["started", when(daemon.started_at)],
    ["uptime", daemon.status === "running" && formatDuration(daemon.uptime_seconds * 1000)],
    warning(daemon.status === "not_running" && "no task can run. Run: vincent daemon start"),
  ],
  Log: ({ log }) => [
    ["file", `${log.path} (${log.exists ? size(log.size_bytes) : "not there"})`],
    ["written", when(log.mod_time)],
    failure(log.error),
  ],
  Database: ({ database: db }) => [
    ["file", `${db.path} (${db.total_bytes ? size(db.total_bytes) : "not there"})`],
    ["schema", db.known && `${db.schema_version} (this build has ${db.newest_migration})`],
    ["integrity", db.integrity_check],
    ["rows", tally(db.table_rows ?? {})],
    ["snapshots", db.known && size(db.workflow_snapshot_bytes)],
    ["first event", when(db.oldest_event_at)],
    failure(db.error),
  ],
  Agents: ({ agents, paths }) => [...agents.flatMap(agentRows), ["searched", paths.search_path]],
  GitHub: ({ github }) => [
    ["gh", github.gh_found ? joined(" ", github.gh_version, `(${github.gh_path})`) : "not found"],
    ["searched", github.search_path],
    ["credential", { gh: "gh's login", token: github.token_var, no: "none" }[github.via ?? "no"]],
    ["setting", !github.enabled && "off"],
    ["note", github.message],
  ],
  Sandbox: ({ sandbox: { mode, applies, program, fault, fix } }) => [
    ["mode", applies ? SANDBOX_WORDS[mode] : `${mode}, but there is no sandbox`],
    ["program", program],
    warning(fault),
    ["to get one", fix],
  ],
  Container: ({ container }) => [
    ["runtime", `${container.runtime} (${container.available ? "available" : "not available"})`],
    ["image", container.image],
    container.enabled ? warning(container.message) : ["note", container.message],
  ],
  Kubernetes: ({ kubernetes: cluster }) =>
    cluster
      ? [
        ["context", cluster.context],
        ["namespace", cluster.namespace],
        ["rights", cluster.has_rights && "all that vincent needs"],
        [
          "image",
          cluster.agents && `starts, with ${cluster.agents.join(", ") || "no known agent"}`,
        ],
        warning(cluster.fault),
      ]
      : [["context", "none is set"]],
  Skills: ({ skills }) => skills.flatMap(skillRows),
  Update: ({ update }) => [
    ["version", update.binary_version],
    ["check", update.enabled ? joined(", last at ", "on", when(update.checked_at)) : "off"],
    ["latest", update.latest_version],
    warning(update.update_available && "a newer version is out. Run: vincent update"),
    warning(
      update.daemon_outdated &&
        `the daemon is still ${update.daemon_version}. Run: vincent daemon restart`,
    ),
    failure(update.error),
  ],
  Backup: ({ backup, generated_at }) => [
    [
      "schedule",
      backup.enabled ? `every ${backup.interval}, keeping ${backup.keep || "all"}` : "off",
    ],
    ["directory", `${backup.dir} (${plural(backup.retained, "archive")})`],
    [
      "latest",
      backup.last_success_at && `${when(backup.last_success_at)}, ${size(backup.last_bytes)}`,
    ],
    ["next", when(backup.next_due_at)],
    warning(
      backup.enabled && (backup.last_success_at ?? "") > generated_at &&
        "the latest archive is dated in the future, so no backup is due. Move it away",
    ),
    failure(backup.last_error),
    warning(backup.prune_error && `old archives were not deleted: ${backup.prune_error}`),
  ],
  Storage: ({ storage }) => [
    [
      "disk",
      storage.disk_error ??
        `${size(storage.disk_free_bytes)} free of ${size(storage.disk_total_bytes)}`,
    ],
    [
      "worktrees",
      `${storage.worktree_count} in ${storage.worktrees_dir} (${size(storage.worktree_bytes)})`,
    ],
    [
      "orphans",
      storage.orphans_known ? storage.orphans.length || "none" : !storage.scan_error && UNKNOWN,
    ],
    ...storage.orphans.map(({ kind, path, size_bytes, skip }): Row => [
      "",
      `${kind} ${path} (${joined(", ", size(size_bytes), skip)})`,
    ]),
    ["landed", landedWords(storage.landed)],
    failure(storage.scan_error),
  ],
  Tasks: ({ tasks }) => [
    ["total", tasks.known ? tasks.total : !tasks.error && UNKNOWN],
    ["by state", tally(tasks.counts)],
    failure(tasks.error),
  ],
};

function configState({ config_file_exists, config_parses }: Report["paths"]): string {
  if (!config_parses) return "does not load";
  return config_file_exists ? "loads" : "not there; the defaults apply";
}

function tally(counts: Record<string, number>): string {
  return joined(", ", ...Object.entries(counts).map(([name, n]) => n > 0 && `${name} ${n}`));
}

function agentRows(agent: Report["agents"][number]): Row[] {
  const { name, version, version_verdict, logged_in } = agent;
  if (!agent.available) return [[name, joined(": ", "not available", agent.error)]];
  const facts = joined(", ", version, version_verdict, logged_in && "logged in");
  return [
    [name, joined(" ", facts, `(${agent.path})`)],
    warning(
      logged_in === false && `${name} is not logged in. ${agent.login_hint ?? "Log in to it"}`,
    ),
  ];
}

function skillRows({ name, state, ...skill }: Report["skills"][number]): Row[] {
  const agents = skill.links.map(({ agent }) => agent).join(", ");
  const isStale = state === "older" || state === "differs" || state === "unreadable";
  return [
    [name, joined("; ", joined(" ", state, skill.installed_version), agents, skill.message)],
    warning(
      isStale && `this build has ${skill.shipped_version}. Run: vincent skills install ${name}`,
    ),
  ];
}

/** A row with no value is not to be shown. */
export function reportSections(report: Report): { title: string; rows: Row[] }[] {
  return Object.entries(SECTIONS).map(([title, rowsOf]) => ({ title, rows: rowsOf(report) }));
}

export const REPAIR_WORDS =
  "It removes the orphans, except worktrees that may hold unsaved work, " +
  "and compacts the database.";

export function repairWords({ action, status, target, detail, freed_bytes }: Repair): Text {
  const what = action === "compact_database" ? "Compact the database" : `Remove ${target}`;
  const more = detail ?? (freed_bytes && `${size(freed_bytes)} freed`);
  const style = ({ done: "green", skipped: "yellow", failed: "red" } as const)[status];
  return [what, ": ", paint[style](joined(", ", status, more))];
}
