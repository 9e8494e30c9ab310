import { chatRef } from "../../../base/chat-id.ts";
import { plural } from "../../../base/text.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import type { Info } from "../../../contract/daemon.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { inStateColour, joined, todayWords } from "../../../display/format.ts";
import { reasonWords } from "../../../display/states.ts";
import { position } from "../../../display/task/facts.ts";
import { waitWords } from "../../../display/task/waits.ts";
import { paint, type Text } from "../../../display/text.ts";
import { summarizeRequest } from "../../../task/input.ts";
import type { Frame } from "../../core/frame.ts";
import { SHORT } from "../../core/view.ts";
import { type Column, columns } from "../../layout/columns.ts";
import { age, money } from "../../layout/figures.ts";
import { fit, flow, wrap } from "../../layout/fit.ts";
import { pointer, tallWindow } from "../../layout/list.ts";
import { agentsHealth } from "../agents.ts";
import { standing } from "../standing.ts";
import { hasSecondLine, secondLine } from "./notes.ts";
import { type Arrangement, NEEDS_YOU, type Row, type TaskLine, TO_REVIEW } from "./rows.ts";

export interface BoardState extends Arrangement {
  info: Info;
  rows: readonly Row[];
  /** An index of `rows`, or -1 for none. */
  cursor: number;
  marks: ReadonlySet<number>;
  /** More tasks are on their way. */
  isPartial?: boolean;
  /** No key can be pressed. */
  printed?: boolean;
}

const COLUMNS: Column[] = [
  { title: "ID", side: "right" },
  { title: "STATE", max: 24 },
  { title: "STEP", optional: 1 },
  { title: "STATUS", max: 36, min: 16, optional: 4 },
  { title: "COST", side: "right", optional: 2 },
  { title: "AGE", side: "right", optional: 3 },
  { title: "PROJECT", max: 16, optional: 5 },
  { title: "TITLE", min: 22 },
];

const HEADINGS = new Map<string, Text>([
  [NEEDS_YOU, paint.yellow("Needs you")],
  [TO_REVIEW, paint.cyan("To review")],
  ["", "The rest"],
]);

export function drawBoard(state: BoardState, frame: Frame): Text[] {
  const isShort = frame.height < SHORT;
  const head = [...header(state, frame), ...isShort ? [] : [""]];
  if (state.rows.length === 0) {
    return [...head, ...wrap(paint.dim(emptiness(state, frame)), frame.width)];
  }
  const room = frame.height - head.length - (isShort ? 0 : 1);
  const isTall = (row: Row) => row.kind === "task" && !isShort && hasSecondLine(row.task);
  const heightOf = (index: number) => isTall(state.rows[index]!) ? 2 : 1;
  const { start, end, more } = tallWindow(
    state.rows.length,
    Math.max(0, state.cursor),
    room,
    heightOf,
  );
  const shown = state.rows.slice(start, end);
  const entries = shown.filter((row) => row.kind !== "group");
  const projects = entries.flatMap((row) => row.kind === "task" ? [row.task.project_id] : []);
  const isMixed = new Set(projects).size > 1;
  const cells = entries.map((row) => {
    if (row.kind === "chat") return chatCells(row.chat, frame.now);
    const isNamedAbove = state.groupBy.includes("project") && !HEADINGS.has(row.group);
    return taskCells(row, frame.now, isMixed && !isNamedAbove);
  });
  const margin = state.marks.size > 0 ? "  " : "";
  const [titles, ...lines] = columns(COLUMNS, cells, frame.width - 2 - margin.length);
  let drawn = 0;
  const idWidth = entries.reduce(
    (most, row) => Math.max(most, row.kind === "task" ? String(row.task.id).length : 0),
    2,
  );
  const indent = " ".repeat(2 + margin.length + idWidth + 2);
  const body = shown.flatMap((row, at): Text[] => {
    const isSelected = start + at === state.cursor;
    if (row.kind === "group") return [groupLine(row, isSelected)];
    const isMarked = row.kind === "task" && state.marks.has(row.task.id);
    const mark = isMarked ? paint.yellow("● ") : margin;
    const line = lines[drawn++];
    const first = [pointer(isSelected), mark, isSelected ? paint.bold(line) : line];
    if (row.kind === "chat" || !isTall(row)) return [first];
    return [first, fit([indent, secondLine(row.task)], frame.width)];
  });
  return [...head, ...isShort ? [] : [["  ", margin, titles]], ...body, ...more];
}

function header(state: BoardState, { width, now }: Frame): Text[] {
  const { info, archived, filter, marks } = state;
  return flow([
    paint.bold("vincent"),
    [`${info.slots.used}/${info.max_parallel_tasks} `, paint.dim("slots")],
    todayWords(info),
    ...agentsHealth(info.agents, now),
    state.isPartial && paint.dim("loading more…"),
    archived && paint.cyan("archived"),
    filter && paint.cyan(`filter: ${filter}`),
    marks.size > 0 && paint.yellow(`${marks.size} marked`),
  ], width);
}

function emptiness({ archived, filter, printed }: BoardState, { keys }: Frame): string {
  if (filter) return "No task matches. Press esc to see them all, or tab to search all texts.";
  if (archived) return `Nothing is archived. Press ${keys.scope} to go back.`;
  const how = printed ? 'with: vincent do "what you want done"' : `by pressing ${keys.new}.`;
  return `No tasks yet. Start one ${how}`;
}

function groupLine({ group, count, folded }: Row & { kind: "group" }, isSelected: boolean): Text {
  const name = HEADINGS.get(group) ?? group;
  const size = folded ? `${plural(count, "task")} folded` : count;
  return [isSelected && pointer(true), paint.bold(name), paint.dim("  ", size)];
}

function taskCells({ task, depth, lanes, stuck }: TaskLine, now: number, project: boolean): Text[] {
  const blocked = stuck.filter(({ state }) => state === "blocked").length;
  const waiting = blocked > 0
    ? paint.red(` ${blocked} blocked`)
    : stuck.length > 0 && paint.yellow(` ${stuck.length} waiting`);
  return [
    task.id,
    [standing(task, now), waiting],
    position(task),
    paint.dim(status(task)),
    money(task.tree_cost),
    paint.dim(age(task.archived_at ?? task.created_at, now)),
    project && paint.dim(task.project_name),
    [
      depth > 0 && paint.dim("  ".repeat(depth - 1), "└ "),
      depth > 0 ? task.lane_id ?? task.title : task.title,
      lanes > 0 && paint.dim(` (${plural(lanes, "lane")})`),
    ],
  ];
}

/** Its number is no task's, so it stays out of the first column. */
function chatCells(chat: Chat, now: number): Text[] {
  const question = paint.dim(chat.pending_input && summarizeRequest(chat.pending_input));
  const title = [paint.dim(`chat ${chatRef(chat.id)}  `), chat.title];
  return [
    "",
    inStateColour(chat.state),
    "",
    question,
    "",
    paint.dim(age(chat.updated_at, now)),
    "",
    title,
  ];
}

/** Why it stands still, or else what its step last said. */
function status(task: TaskRow): string {
  if (task.pending_input) return summarizeRequest(task.pending_input);
  if (task.landing) return task.landing.phase;
  if (hasSecondLine(task)) return "";
  if (task.queued_reason === "dependency") return waitWords(task.waits_for);
  return reasonWords(task.block_reason ?? task.queued_reason) ||
    joined(": ", task.step_name, task.status_message);
}
