import type { Client } from "../../../client/client.ts";
import type { Chat } from "../../../contract/chats/chats.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { reasonWords } from "../../../display/states.ts";
import { hasFailedToLand } from "../../../display/task/landing.ts";
import { needsPerson, type TaskState } from "../../../task/states.ts";
import type { Settings } from "../../core/view.ts";
import { matches } from "../../layout/list.ts";
import { stateWord } from "../standing.ts";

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

/** The group that comes first, and cannot be folded away. No other name starts with a space. */
export const NEEDS_YOU = " needs you";

const URGENCY: TaskState[] = [
  "awaiting_input",
  "awaiting_gate",
  "blocked",
  "paused",
  "running",
  "awaiting_children",
  "queued",
];

/** The board's lines: who needs a person, `chats` included, then each group with its busy tasks first. */
export function arrange(tasks: Iterable<TaskRow>, chats: readonly Chat[], how: Arrangement): Row[] {
  const all = [...tasks];
  const ids = new Set(all.map(({ id }) => id));
  const byParent = Map.groupBy(all, ({ parent_task_id: id }) => id && ids.has(id) ? id : null);
  const lanesOf = (task: TaskRow) => byParent.get(task.id) ?? [];
  const below = (task: TaskRow): TaskRow[] => lanesOf(task).flatMap((t) => [t, ...below(t)]);

  function lines(task: TaskRow, group: string, depth = 0): TaskLine[] {
    const lanes = lanesOf(task).toSorted((a, b) => a.id - b.id);
    const stuck = below(task).filter(isWaiting);
    const shown = how.unfolded.has(task.id) ? lanes : [];
    return [
      { kind: "task", task, group, depth, lanes: lanes.length, stuck },
      ...shown.flatMap((lane) => lines(lane, group, depth + 1)),
    ];
  }

  const roots = (byParent.get(null) ?? [])
    .filter((task) => !how.filter || [task, ...below(task)].some((t) => isFound(t, how.filter)))
    .sort(byUrgency);
  const groups = Map.groupBy(
    roots,
    (task) => [task, ...below(task)].some(isWaiting) ? NEEDS_YOU : groupOf(task, how.groupBy),
  );
  const asking = chats.filter(({ id, title }) => matches(how.filter, `chat #${id} ${title} asking`))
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

export function rowKey(row: Row): number | string {
  if (row.kind === "chat") return ` chat ${row.chat.id}`;
  return row.kind === "task" ? row.task.id : row.group;
}

/** The tasks and lanes that need a person, the most urgent first. */
export function waitingTasks(tasks: Iterable<TaskRow>): TaskRow[] {
  return [...tasks].filter(isWaiting).sort(byUrgency);
}

function isWaiting(task: TaskRow): boolean {
  return needsPerson(task.state) || hasFailedToLand(task);
}

function byUrgency(a: TaskRow, b: TaskRow): number {
  return urgency(a) - urgency(b) || b.id - a.id;
}

function urgency({ state }: TaskRow): number {
  const at = URGENCY.indexOf(state);
  return at < 0 ? URGENCY.length : at;
}

function order(a: string, b: string): number {
  return Number(b === NEEDS_YOU) - Number(a === NEEDS_YOU) || a.localeCompare(b);
}

function groupOf(task: TaskRow, groupBy: Arrangement["groupBy"]): string {
  return groupBy.map((by) => by === "project" ? task.project_name : task.workflow).join(" › ")
    .trim();
}

function isFound(task: TaskRow, filter: string): boolean {
  const { id, title, state, project_name, workflow, branch_name, block_reason } = task;
  const words = [`#${id}`, title, state, stateWord(task), project_name, workflow, branch_name];
  return matches(filter, [...words, block_reason, reasonWords(block_reason)].join(" "));
}

/** The chats whose agent waits for an answer. */
export async function askingChats(client: Client, signal?: AbortSignal): Promise<Chat[]> {
  const { chats } = await client.call("chat_list", {
    query: { state: ["awaiting_input"] },
    signal,
  });
  return chats;
}
