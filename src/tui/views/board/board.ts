import type { Chat } from "../../../contract/chats/chats.ts";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { clamp, rotated } from "../../layout/list.ts";
import {
  arrange,
  type Arrangement,
  isPending,
  isSelectable,
  type Row,
  type RowKey,
  rowKey,
} from "./rows.ts";

/** The rows of the board, with the cursor and the marks, which stay on their tasks as rows move. */
export class Board {
  rows: Row[] = [];
  /** The rows that the cursor can stand on. */
  stops: Row[] = [];
  stop = 0;
  readonly marks = new Set<number>();
  #tasks: ReadonlyMap<number, TaskRow> = new Map();
  #chats: readonly Chat[] = [];

  constructor(public how: Arrangement) {}

  get selected(): Row | undefined {
    return this.stops[this.stop];
  }

  get marked(): TaskRow[] {
    return [...this.marks].flatMap((id) => this.#tasks.get(id) ?? []);
  }

  show(tasks: ReadonlyMap<number, TaskRow>, chats: readonly Chat[]): void {
    this.#tasks = tasks;
    this.#chats = chats;
    for (const id of this.marks) if (!tasks.has(id)) this.marks.delete(id);
    this.rearrange({});
  }

  /** The cursor goes to the row that `wanted` names, by default the one that it was on. */
  rearrange(change: Partial<Arrangement>, wanted = this.selected && rowKey(this.selected)): void {
    this.how = { ...this.how, ...change };
    this.rows = arrange(this.#tasks.values(), this.#chats, this.how);
    this.stops = this.rows.filter(isSelectable);
    const found = this.stops.findIndex((row) => rowKey(row) === wanted || row.group === wanted);
    this.stop = found >= 0 ? found : clamp(this.stop, this.stops.length);
  }

  /** The rows that need a decision, from the first of `marks` or else the cursor, if that needs one. */
  agenda(marks?: ReadonlySet<number>): RowKey[] {
    const isChosen = (row: Row) =>
      marks?.size ? row.kind === "task" && marks.has(row.task.id) : row === this.selected;
    const pending = this.stops.filter(isPending);
    const at = pending.findIndex(isChosen);
    return at < 0 ? [] : rotated(pending, at).map(rowKey);
  }

  /** Moves to the first row of an earlier `agenda` that still needs a decision, or to a new one. */
  advance(agenda: readonly RowKey[]): void {
    const pending = new Set(this.stops.filter(isPending).map(rowKey));
    const next = [...agenda, ...pending].find((key) => pending.has(key));
    if (next !== undefined) this.stop = this.stops.findIndex((row) => rowKey(row) === next);
  }

  toggleMark(id: number): void {
    if (!this.marks.delete(id)) this.marks.add(id);
    this.stop = clamp(this.stop + 1, this.stops.length);
  }

  /** Marks every task on show, or none if they all were. */
  toggleAllMarks(): void {
    const ids = this.rows.flatMap((row) => row.kind === "task" ? [row.task.id] : []);
    if (ids.every((id) => this.marks.has(id))) this.marks.clear();
    else for (const id of ids) this.marks.add(id);
  }
}
