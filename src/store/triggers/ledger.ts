import type { Outcome, Refusal } from "../../contract/triggers.ts";
import type { Database } from "../database.ts";
import { Table } from "../table.ts";

export interface DeliveryRecord {
  id: number;
  trigger_id: string;
  event_id: string;
  dedupe_key: string;
  concurrency_key: string | null;
  outcome: Outcome;
  task_id: number | null;
  superseded_task_id: number | null;
  detail: string | null;
  refusal: Refusal | null;
  /** How often the event met this fate, first at `created_at` and last at `last_at`. */
  count: number;
  created_at: number;
  last_at: number;
}

interface Page {
  limit: number;
  /** Only rows with a lower id. */
  before?: number;
  outcome?: Outcome;
}

type Required = "trigger_id" | "event_id" | "dedupe_key" | "outcome";
export type NewDelivery = Pick<DeliveryRecord, Required> & Partial<DeliveryRecord>;

const SAME_FATE = [
  "trigger_id",
  "event_id",
  "dedupe_key",
  "concurrency_key",
  "outcome",
  "superseded_task_id",
  "detail",
] as const;

/** What became of each event that a trigger judged, and the dedupe keys that are used up. */
export class Ledger extends Table<DeliveryRecord> {
  constructor(db: Database) {
    super(db, "trigger_deliveries", { refusal: "json" });
  }

  /** A `fired` or `seeded` row uses its key up. `group` is the one that its task keeps busy. */
  record(delivery: NewDelivery, group?: string): DeliveryRecord {
    return this.db.transaction(() => {
      const now = Date.now();
      const row = this.#repeat(delivery, now) ??
        this.insert({ ...delivery, created_at: now, last_at: now });
      if (row.outcome !== "fired" && row.outcome !== "seeded") return row;
      this.db.run(
        "INSERT OR REPLACE INTO trigger_keys VALUES (?, ?, ?, ?, ?)",
        row.trigger_id,
        row.dedupe_key,
        group ?? null,
        row.task_id,
        row.outcome === "fired" ? row.created_at : null,
      );
      return row;
    });
  }

  /** Newest first. A repeat does not move its row, so no page misses one. */
  page(triggerId: string, { limit, before, outcome }: Page): DeliveryRecord[] {
    return this.select(
      `WHERE trigger_id = ? ${
        outcome ? "AND outcome = ?" : ""
      } AND id < ? ORDER BY id DESC LIMIT ?`,
      triggerId,
      ...outcome ? [outcome] : [],
      before ?? Number.MAX_SAFE_INTEGER,
      limit,
    );
  }

  /** The newest row that has one of `outcomes`. */
  latest(triggerId: string, outcomes: readonly Outcome[]): DeliveryRecord | undefined {
    return outcomes.flatMap((outcome) => this.page(triggerId, { limit: 1, outcome }))
      .sort((a, b) => b.id - a.id)[0];
  }

  isUsed(triggerId: string, key: string): boolean {
    const sql = "SELECT 1 FROM trigger_keys WHERE trigger_id = ? AND dedupe_key = ?";
    return this.db.column(sql, triggerId, key).length > 0;
  }

  firedSince(triggerId: string, time: number): number {
    const sql = "SELECT count(*) FROM trigger_keys WHERE trigger_id = ? AND fired_at > ?";
    return this.db.column<number>(sql, triggerId, time)[0]!;
  }

  lastFiredAt(triggerId: string): number | null {
    const sql = "SELECT max(fired_at) FROM trigger_keys WHERE trigger_id = ?";
    return this.db.column<number | null>(sql, triggerId)[0] ?? null;
  }

  /** The unsettled tasks, oldest first, among `target` and those fired in a group. */
  inFlight(triggerId: string, group: string, target: number | null): number[] {
    return this.db.column(
      `SELECT id FROM tasks WHERE state NOT IN ('done', 'aborted', 'archived') AND id IN
         (SELECT task_id FROM trigger_keys WHERE trigger_id = ? AND concurrency_key = ?
          UNION SELECT ?)
       ORDER BY id`,
      triggerId,
      group,
      target,
    );
  }

  prune(before: number): void {
    const sql = "DELETE FROM trigger_deliveries WHERE created_at < ? AND last_at < ?";
    this.db.run(sql, before, before);
  }

  /** Counts a delivery on the row that says the same, if there is one. */
  #repeat(delivery: NewDelivery, now: number): DeliveryRecord | undefined {
    if (delivery.outcome === "fired") return undefined;
    return this.query(
      `UPDATE trigger_deliveries SET count = count + 1, last_at = ? WHERE id = (
         SELECT id FROM trigger_deliveries INDEXED BY trigger_deliveries_by_event
         WHERE ${SAME_FATE.map((column) => `${column} IS ?`).join(" AND ")} ORDER BY id DESC LIMIT 1
       ) RETURNING *`,
      now,
      ...SAME_FATE.map((column) => delivery[column] ?? null),
    )[0];
  }
}
