import type { AgentInfo } from "../../../contract/agents.ts";
import type { Info } from "../../../contract/daemon.ts";
import type { Output } from "../../../contract/operations.ts";
import type { SettingRow } from "../../../contract/settings.ts";
import { agentNotes, loginWords } from "../../../display/agents.ts";
import { joined, size } from "../../../display/format.ts";
import { orphanWords, scheduleWords, updateWords } from "../../../display/maintenance.ts";
import { isChanged, oneLineValue } from "../../../display/settings.ts";
import { paint, type Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import { type Column, columns, facts } from "../../layout/columns.ts";
import { age, clock } from "../../layout/figures.ts";
import { wrap } from "../../layout/fit.ts";
import { listing, type Rows } from "../../layout/listing.ts";
import { agentTrouble } from "../agents.ts";

export interface Status {
  info: Info;
  agents: AgentInfo[];
  backup: Output<"backup_status">;
  update: Output<"update_status">;
}

const AGENTS: Column[] = [
  { title: "AGENT" },
  { title: "VERSION", max: 24, min: 8 },
  { title: "LOGIN" },
  { title: "QUOTA", min: 14 },
  { title: "NOTES", min: 9 },
];

export function drawStatus(
  { info, agents, backup, update }: Status,
  { width, now }: Frame,
): Text[] {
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
      ["update", updateWords(update)],
      ["process", `pid ${info.pid} on ${info.listen}, up ${age(info.started_at, now)}`],
      ["tasks", `${slots.used} of ${info.max_parallel_tasks} slots in use`],
      ["chats", `${chat_slots.used} of ${info.max_parallel_chats} slots in use`],
      ["database", [size(database.total_bytes), paint.dim("  ", database.path)]],
      [
        "backups",
        scheduleWords(backup, (time) => `${age(time, now)} ago`, (time) => clock(time, now)),
      ],
      ["orphans", orphanWords(orphans)],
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
    cells: (row) => {
      const [value, usual] = [row.text, row.default].map((text) => text ? oneLineValue(text) : "–");
      return isChanged(row)
        ? [`${row.key} *`, paint.cyan(value), paint.dim(usual)]
        : [row.key, paint.dim(value), ""];
    },
    about: ({ key, text, meaning }) => [meaning, paint.dim(`${key} = ${oneLineValue(text)}`)],
    empty: "No setting matches. Press esc to see them all.",
  }, frame);
}
