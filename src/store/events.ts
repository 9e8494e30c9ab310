import { AsyncLocalStorage } from "node:async_hooks";
import { timestamp } from "../base/time.ts";
import type { Actor, DurableEvent, EventPayloads, EventType } from "../contract/events.ts";
import type { Database } from "./database.ts";
import { Table } from "./table.ts";

interface EventRecord {
  id: number;
  ts: number;
  type: EventType;
  task_id: number | null;
  project_id: number | null;
  actor: Actor | null;
  payload: EventPayloads[EventType];
}

type Subject = { task_id?: number; project_id?: number };

/** The durable event log. Subscribers hear of an event only once it has committed. */
export class Events extends Table<EventRecord> {
  readonly #subscribers = new Set<(event: DurableEvent) => void>();
  readonly #acting = new AsyncLocalStorage<{ actor?: Actor }>();

  constructor(db: Database) {
    super(db, "events", { payload: "json" });
  }

  append<Type extends EventType>(type: Type, payload: EventPayloads[Type], subject: Subject = {}) {
    const actor = this.#acting.getStore()?.actor;
    const event = published(this.insert({ ts: Date.now(), type, payload, actor, ...subject }));
    const tell = () => this.#subscribers.forEach((subscriber) => subscriber(event));
    this.db.afterCommit(() => this.unasked(tell));
  }

  /** Names `actor` in the events that `work` appends before it has settled. */
  async by<T>(actor: Actor, work: () => T | Promise<T>): Promise<T> {
    const acting: { actor?: Actor } = { actor };
    try {
      return await this.#acting.run(acting, work);
    } finally {
      acting.actor = undefined;
    }
  }

  /** For the daemon's own work, which a request may set going but does not wait for. */
  unasked<T>(work: () => T): T {
    return this.#acting.run({}, work);
  }

  /** A subscriber must not throw or write: others have yet to hear, in order. */
  subscribe(subscriber: (event: DurableEvent) => void): Disposable {
    this.#subscribers.add(subscriber);
    return { [Symbol.dispose]: () => this.#subscribers.delete(subscriber) };
  }

  /** Up to `limit` events above `afterId`, of one task if given. */
  page(afterId: number, limit: number, taskId?: number): DurableEvent[] {
    const records = taskId === undefined
      ? this.select("WHERE id > ? ORDER BY id LIMIT ?", afterId, limit)
      : this.select("WHERE task_id = ? AND id > ? ORDER BY id LIMIT ?", taskId, afterId, limit);
    return records.map(published);
  }

  /** Blanks what a task's events quote of its runs. */
  dropOutputOf(taskId: number): void {
    this.db.run(
      `UPDATE events SET payload = json_replace(payload, '$.message', '', '$.summary', '', '$.detail', '')
       WHERE task_id = ?`,
      taskId,
    );
  }

  dropOfProject(projectId: number): void {
    this.db.run("DELETE FROM events WHERE project_id = ?", projectId);
  }
}

function published(
  { id, ts, type, task_id, project_id, actor, payload }: EventRecord,
): DurableEvent {
  return {
    id,
    ts: timestamp(ts),
    type,
    ...task_id !== null && { task_id },
    ...project_id !== null && { project_id },
    ...actor !== null && { actor },
    payload,
  } as DurableEvent;
}
