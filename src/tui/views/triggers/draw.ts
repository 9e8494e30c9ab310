import type { Project } from "../../../contract/projects.ts";
import type { Delivery, Outcome, TriggerRow } from "../../../contract/triggers.ts";
import { joined } from "../../../display/format.ts";
import { paint, type Style, type Text } from "../../../display/text.ts";
import type { Frame } from "../../core/frame.ts";
import type { Column } from "../../layout/columns.ts";
import { age } from "../../layout/figures.ts";
import { heading, listing, pathLine, type Rows } from "../../layout/listing.ts";
import { findingLines } from "../findings.ts";

export interface TriggersState {
  rows: Rows<TriggerRow>;
  /** The switch for them all. */
  enabled: boolean;
  projects: Project[];
}

const COLUMNS: Column[] = [
  { title: "ID", max: 32, min: 14 },
  { title: "STATE" },
  { title: "SOURCE", optional: 1 },
  { title: "ACTION", optional: 3 },
  { title: "PROJECT", max: 20, optional: 4 },
  { title: "POLL" },
  { title: "FIRED", optional: 2 },
];

export function drawTriggers({ rows, enabled, projects }: TriggersState, frame: Frame): Text[] {
  const { keys, now, width } = frame;
  const master = enabled ? paint.green("on") : paint.yellow(`all off; ${keys.scope} switches on`);
  return listing({
    head: heading("Triggers", [master], width),
    columns: COLUMNS,
    rows,
    cells: (row) => [
      row.id,
      stateWord(row),
      row.source_type,
      row.action_type,
      paint.dim(projects.find(({ id }) => id === row.project_id)?.name),
      health(row, now),
      row.poll.last_fire_at && paint.dim(`${age(row.poll.last_fire_at, now)} ago`),
    ],
    about: (row) => [
      ...findingLines(row),
      row.poll.error && [paint.red("The last poll failed: "), row.poll.error],
      row.valid && conduct(row),
      pathLine(row.file, width),
    ],
    empty: "No triggers yet. A trigger starts tasks from GitHub, the clock, a command or a " +
      `webhook. Press ${keys.add} to create one.`,
  }, frame);
}

function stateWord({ valid, enabled, armed }: TriggerRow): Text {
  if (!valid) return paint.red("invalid");
  if (armed) return paint.green("armed");
  return enabled ? paint.yellow("disarmed") : paint.dim("disabled");
}

function health({ armed, source_type, poll }: TriggerRow, now: number): Text {
  if (!armed || source_type === "http") return "";
  if (!poll.last_poll_at) return paint.dim("not yet");
  const when = paint.dim(` ${age(poll.last_poll_at, now)} ago`);
  return [poll.ok ? paint.green("ok") : paint.red("failing"), when];
}

function conduct({ action_type, on_fire, permission }: TriggerRow): string {
  if (action_type === "cancel") return "It cancels tasks.";
  const start = on_fire === "create" ? "Its work starts at once" : "Its work waits for you, paused";
  const rights = permission && (permission === "workflow" ? "unrestricted" : "restricted");
  return `${joined(", and runs ", start, rights)}.`;
}

const LEDGER: Column[] = [
  { title: "AGE", side: "right" },
  { title: "OUTCOME" },
  { title: "TASK", side: "right" },
  { title: "EVENT", max: 40, min: 16 },
  { title: "DETAIL", min: 20, optional: 1 },
];

const OUTCOME_STYLES: Partial<Record<Outcome, Style>> = {
  fired: "green",
  queued: "cyan",
  rate_limited: "yellow",
  refused: "red",
  error: "red",
};

export function drawLedger(id: string, rows: Rows<Delivery>, frame: Frame): Text[] {
  return listing({
    head: heading(`Trigger ${id}`, [paint.dim("what became of its events")], frame.width),
    columns: LEDGER,
    rows,
    cells: ({ created_at, outcome, task_id, event_id, detail }) => [
      paint.dim(age(created_at, frame.now)),
      paint[OUTCOME_STYLES[outcome] ?? "dim"](outcome),
      task_id,
      event_id,
      paint.dim(detail),
    ],
    about: ({ detail, dedupe_key, superseded_task_id }) => [
      detail,
      superseded_task_id && `It took the place of task ${superseded_task_id}`,
      dedupe_key && paint.dim(`Dedupe key: ${dedupe_key}`),
    ],
    empty: "No events yet.",
  }, frame);
}
