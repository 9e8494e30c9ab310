import type { Project } from "../../../contract/projects.ts";
import type { Delivery, Outcome, TriggerRow } from "../../../contract/triggers.ts";
import { withControls } from "../../../display/controls.ts";
import { inTone, joined } from "../../../display/format.ts";
import type { Tone } from "../../../display/states.ts";
import { paint, type Text } from "../../../display/text.ts";
import { healthOf, OUTCOMES, reasonFor, sentence } from "../../../display/trigger.ts";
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
      inWords(healthOf(row)),
      row.source_type,
      row.action_type,
      paint.dim(projects.find(({ id }) => id === row.project_id)?.name),
      health(row, now),
      row.poll.last_fire_at && paint.dim(`${age(row.poll.last_fire_at, now)} ago`),
    ],
    about: (row) => [
      ...findingLines(row),
      row.poll.error && [paint.red("The last poll failed: "), row.poll.error],
      row.trouble &&
      [paint.red(sentence(row.trouble.message)), " ", withControls("tui", row.trouble.hint ?? "")],
      row.valid && conduct(row),
      pathLine(row.file, width),
    ],
    empty: "No triggers yet. A trigger starts tasks from GitHub, the clock, a command or a " +
      `webhook. Press ${keys.add} to create one.`,
  }, frame);
}

function inWords({ tone, label }: { tone: Tone; label: string }): Text {
  return inTone(tone, label.toLowerCase());
}

function health({ armed, source_type, poll }: TriggerRow, now: number): Text {
  if (!armed || source_type === "http") return "";
  if (!poll.last_poll_at) return paint.dim("not yet");
  const when = paint.dim(` ${age(poll.last_poll_at, now)} ago`);
  return [poll.ok ? paint.green("ok") : paint.red("failed"), when];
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
  { title: "TIMES", side: "right" },
  { title: "TASK", side: "right" },
  { title: "EVENT", max: 40, min: 16 },
  { title: "WHY", min: 20, optional: 1 },
];

export interface LedgerState {
  id: string;
  rows: Rows<Delivery>;
  outcome?: Outcome;
  hasOlder: boolean;
}

export function drawLedger({ id, rows, outcome, hasOlder }: LedgerState, frame: Frame): Text[] {
  const shown = outcome ? ["only ", inWords(OUTCOMES[outcome])] : "what became of its events";
  const older = hasOlder ? [paint.dim("older ones load at the end")] : [];
  return listing({
    head: heading(`Trigger ${id}`, [paint.dim(shown), ...older], frame.width),
    columns: LEDGER,
    rows,
    cells: (row) => [
      paint.dim(age(row.created_at, frame.now)),
      inWords(OUTCOMES[row.outcome]),
      row.count > 1 && row.count,
      row.task_id,
      row.event_id,
      paint.dim(reasonFor(row)),
    ],
    about: (row) => [
      joined(" ", reasonFor(row), withControls("tui", row.refusal?.hint ?? "")),
      row.count > 1 && `${row.count} times, last ${age(row.last_at, frame.now)} ago`,
      row.superseded_task_id && `It took the place of task ${row.superseded_task_id}`,
      row.dedupe_key && paint.dim(`Dedupe key: ${row.dedupe_key}`),
    ],
    empty: outcome ? "No event has this outcome." : "No events yet.",
  }, frame);
}
