import { plural } from "../../../base/text.ts";
import type { AgentInfo } from "../../../contract/agents.ts";
import type { Info } from "../../../contract/daemon.ts";
import type { Output } from "../../../contract/operations.ts";
import { agentNotes, loginWords } from "../../../display/agents.ts";
import { joined, size } from "../../../display/format.ts";
import { paint, type Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import { type Column, columns, facts } from "../../layout/columns.ts";
import { age, clock } from "../../layout/figures.ts";
import { wrap } from "../../layout/fit.ts";
import { listing, type Rows } from "../../layout/listing.ts";
import { agentTrouble } from "../agents.ts";
import type { SettingRow } from "./settings.ts";

export interface Status {
  info: Info;
  agents: AgentInfo[];
  backup: Output<"backup_status">;
}

const AGENTS: Column[] = [
  { title: "AGENT" },
  { title: "VERSION", max: 24, min: 8 },
  { title: "LOGIN" },
  { title: "QUOTA", min: 14 },
  { title: "NOTES", min: 9 },
];

export function drawStatus({ info, agents, backup }: Status, { width, now }: Frame): Text[] {
  const { slots, chat_slots, database, container, orphans } = info;
  const troubles = [backup.schedule.last_error, backup.schedule.prune_error].filter(Boolean);
  const rows = agents.map((agent) =>
    agent.available
      ? [agent.name, agent.version, loginWords(agent), quota(agent, now), paint.dim(notes(agent))]
      : [paint.dim(agent.name), "", "", "", paint.dim(agentNotes(agent))]
  );
  return [
    ...facts([
      ["version", info.version],
      ["process", `pid ${info.pid} on ${info.listen}, up ${age(info.started_at, now)}`],
      ["tasks", `${slots.used} of ${info.max_parallel_tasks} slots in use`],
      ["chats", `${chat_slots.used} of ${info.max_parallel_chats} slots in use`],
      ["database", [size(database.total_bytes), paint.dim("  ", database.path)]],
      ["backups", backups(backup, now)],
      ["orphans", orphans > 0 && paint.yellow(`${orphans}, which belong to no task or chat`)],
      [
        "container",
        container.enabled && (container.error ? paint.red(container.error) : container.image),
      ],
    ], width),
    ...troubles.flatMap((text) => wrap(paint.red(text), width, paint.red("backup: "))),
    "",
    ...columns(AGENTS, rows, width),
  ];
}

function notes(agent: AgentInfo): string {
  const verdict = agent.version_verdict;
  return joined("; ", verdict !== "tested" && verdict && `${verdict} version`, agentNotes(agent));
}

function quota(agent: AgentInfo, now: number): Text {
  const trouble = agentTrouble({ ...agent, logged_in: null }, now);
  if (trouble) return paint.yellow(trouble);
  const windows = (agent.quota?.windows ?? [])
    .map(({ window, name, used_percent }) => `${window || name} ${Math.round(used_percent)}%`);
  return windows.join(" · ") || paint.dim(agent.quota ? "ok" : "unknown");
}

function backups({ schedule, progress }: Status["backup"], now: number): Text {
  if (progress) return paint.cyan(`writing ${progress.path}`);
  const { enabled, interval, last_success_at: last, last_bytes, next_due_at, retained } = schedule;
  return joined(
    ", ",
    enabled ? `every ${interval}` : "not scheduled",
    last && `last ${age(last, now)} ago (${size(last_bytes)})`,
    next_due_at && `next ${clock(next_due_at, now)}`,
    retained && `${plural(retained, "archive")} kept`,
  );
}

const SETTINGS: Column[] = [
  { title: "KEY", min: 24 },
  { title: "VALUE", max: 48, min: 14 },
  { title: "DEFAULT", max: 36, min: 10 },
];

/** A changed setting has a star, and its default beside it. */
export function drawSettings(
  head: Text[],
  rows: Rows<SettingRow>,
  filter: string,
  frame: Frame,
): Text[] {
  return listing({
    head: filter ? [...head, paint.cyan(`filter: ${filter}`)] : head,
    columns: SETTINGS,
    rows,
    cells: ({ key, shown, fallback, isChanged }) =>
      isChanged
        ? [`${key} *`, paint.cyan(shown || "–"), paint.dim(fallback || "–")]
        : [key, paint.dim(shown || "–"), ""],
    about: ({ key, shown }) => [paint.dim(`${key} = ${shown}`)],
    empty: "No setting matches. Press esc to see them all.",
  }, frame);
}
