import type { Client } from "../../../client/client.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { awaitsReview, needsDecision, needsYou } from "../../../display/task/attention.ts";
import { inDependencyOrder } from "../../../task/dependencies.ts";
import type { TaskState } from "../../../task/states.ts";
import type { Settings } from "../../core/view.ts";
import { chatFits, taskFits } from "./filter.ts";

export interface Arrangement {
  archived: boolean;
  filter: string;
  groupBy: Settings["groupBy"];
  folded: ReadonlySet<string>;
  /** The tasks whose lanes are shown. */
  unfolded: ReadonlySet<number>;
}

export interface TaskLine {
  kind: "task";
  task: TaskRow;
  group: string;
  depth: number;
  lanes: number;
  /** Its lanes, at any depth, that need a person. */
  stuck: TaskRow[];
}

export type Row = TaskLine | { kind: "chat"; chat: Chat; group: string } | {
  kind: "group";
  group: string;
  count: number;
  folded: boolean;
};

/** The group that comes first, and cannot be folded away. No user's name starts with a space. */
export const NEEDS_YOU = " needs you";
export const TO_REVIEW = " to review";

const URGENCY: TaskState[] = [
  "awaiting_input",
  "awaiting_gate",
  "blocked",
  "paused",
  "running",
  "awaiting_children",
  "queued",
];

/** The board's lines: who needs a person, `chats` included, what is to review, then each group with its busy tasks first. */
export function arrange(tasks: Iterable<TaskRow>, chats: readonly Chat[], how: Arrangement): Row[] {
  const all = [...tasks];
  const ids = new Set(all.map(({ id }) => id));
  const byParent = Map.groupBy(all, ({ parent_task_id: id }) => id && ids.has(id) ? id : null);
  const lanesOf = (task: TaskRow) => byParent.get(task.id) ?? [];
  const below = (task: TaskRow): TaskRow[] => lanesOf(task).flatMap((t) => [t, ...below(t)]);

  const fits = (task: TaskRow) => taskFits(how.filter, task);
  // Actions go to all that is shown, so a lane that fits stands without a parent that does not.
  const matching = (task: TaskRow): TaskRow[] =>
    !how.filter || fits(task) ? [task] : lanesOf(task).flatMap(matching);

  function lines(task: TaskRow, group: string, depth = 0): TaskLine[] {
    const lanes = lanesOf(task).toSorted((a, b) => a.id - b.id);
    const stuck = below(task).filter(needsYou);
    const shown = how.unfolded.has(task.id) ? lanes : how.filter ? lanes.flatMap(matching) : [];
    return [
      { kind: "task", task, group, depth, lanes: lanes.length, stuck },
      ...shown.flatMap((lane) => lines(lane, group, depth + 1)),
    ];
  }

  const roots = (byParent.get(null) ?? []).flatMap(matching).sort(byUrgency);
  const groups = Map.groupBy(
    roots,
    (task) => [task, ...below(task)].some(needsYou) ? NEEDS_YOU : groupOf(task, how.groupBy),
  );
  if (groups.has(TO_REVIEW)) groups.set(TO_REVIEW, inLandingOrder(groups.get(TO_REVIEW)!));
  const asking = chats.filter((chat) => chatFits(how.filter, chat))
    .map((chat): Row => ({ kind: "chat", chat, group: NEEDS_YOU }));
  if (asking.length > 0 && !groups.has(NEEDS_YOU)) groups.set(NEEDS_YOU, []);
  return [...groups].sort(([a], [b]) => order(a, b)).flatMap(([group, members]): Row[] => {
    // A filter looks into folded groups too.
    const folded = how.folded.has(group) && !how.filter;
    const isHeaded = group !== "" || groups.size > 1;
    const first = group === NEEDS_YOU ? asking : [];
    const count = first.length + members.length;
    return [
      ...isHeaded ? [{ kind: "group" as const, group, count, folded }] : [],
      ...first,
      ...folded ? [] : members.flatMap((task) => lines(task, group)),
    ];
  });
}

/** The cursor passes over the heading of a group that is open. */
export function isSelectable(row: Row): boolean {
  return row.kind !== "group" || row.folded;
}

export type RowKey = number | string;

export function rowKey(row: Row): RowKey {
  if (row.kind === "chat") return ` chat ${row.chat.id}`;
  return row.kind === "task" ? row.task.id : row.group;
}

/** The tasks and lanes that need a person, the most urgent first, and then those to review. */
export function waitingTasks(tasks: Iterable<TaskRow>): TaskRow[] {
  const all = [...tasks];
  return [...all.filter(needsYou).sort(byUrgency), ...inLandingOrder(all.filter(awaitsReview))];
}

export function isPending(row: Row): boolean {
  if (row.kind !== "task") return row.kind === "chat";
  return needsDecision(row.task) || row.stuck.length > 0;
}

function inLandingOrder(tasks: TaskRow[]): TaskRow[] {
  return inDependencyOrder(tasks.toSorted((a, b) => a.id - b.id));
}

function byUrgency(a: TaskRow, b: TaskRow): number {
  return urgency(a) - urgency(b) || b.id - a.id;
}

function urgency({ state }: TaskRow): number {
  const at = URGENCY.indexOf(state);
  return at < 0 ? URGENCY.length : at;
}

function order(a: string, b: string): number {
  const rank = (group: string) => [TO_REVIEW, NEEDS_YOU].indexOf(group);
  return rank(b) - rank(a) || a.localeCompare(b);
}

function groupOf(task: TaskRow, groupBy: Arrangement["groupBy"]): string {
  if (awaitsReview(task)) return TO_REVIEW;
  return groupBy.map((by) => by === "project" ? task.project_name : task.workflow).join(" › ")
    .trim();
}

/** The chats whose agent waits for an answer. */
export async function askingChats(client: Client, signal?: AbortSignal): Promise<Chat[]> {
  const { chats } = await client.call("chat_list", {
    query: { state: ["awaiting_input"] },
    signal,
  });
  return chats;
}
