import type { Database } from "../database.ts";

/** A trigger, and the source in which its cursor is a position. */
interface CursorOwner {
  id: string;
  source: string;
}

interface Health {
  polled_at: number;
  error: string | null;
}

/** Where each trigger's source stands, and how its last pass went. */
export class TriggerStates {
  constructor(private readonly db: Database) {}

  triggerIds(): string[] {
    return this.db.column("SELECT trigger_id FROM trigger_state");
  }

  /** Undefined until the trigger has seeded this source. */
  cursor<Cursor>({ id, source }: CursorOwner): Cursor | undefined {
    const sql = "SELECT cursor FROM trigger_state WHERE trigger_id = ? AND source = ?";
    const [json] = this.db.column<string>(sql, id, source);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** Without a `source`, whether it has a cursor at all. */
  isSeeded(triggerId: string, source?: string): boolean {
    const sql = "SELECT 1 FROM trigger_state WHERE trigger_id = ? AND source = coalesce(?, source)";
    return this.db.column(sql, triggerId, source ?? null).length > 0;
  }

  /** Its feed was seeded when a line with a numeric id was no event, so old ones would fire. */
  hasUnseededNumbers(triggerId: string): boolean {
    const sql = "SELECT 1 FROM trigger_state WHERE trigger_id = ? AND numbers_unseeded";
    return this.db.column(sql, triggerId).length > 0;
  }

  seed({ id, source }: CursorOwner, cursor: unknown): void {
    this.db.run(
      `INSERT INTO trigger_state (trigger_id, source, cursor) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE
       SET source = excluded.source, cursor = excluded.cursor, numbers_unseeded = 0`,
      id,
      source,
      JSON.stringify(cursor),
    );
  }

  /** Does nothing once the cursor is dropped, so a delivery under way cannot bring it back. */
  advance({ id, source }: CursorOwner, cursor: unknown): void {
    const sql = "UPDATE trigger_state SET cursor = ? WHERE trigger_id = ? AND source = ?";
    this.db.run(sql, JSON.stringify(cursor), id, source);
  }

  health(triggerId: string): Health | undefined {
    return this.db.all<Health>(
      "SELECT polled_at, error FROM trigger_state WHERE trigger_id = ? AND polled_at IS NOT NULL",
      triggerId,
    )[0];
  }

  saveHealth(triggerId: string, { polled_at, error }: Health): void {
    this.db.run(
      `INSERT INTO trigger_state (trigger_id, polled_at, error) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET polled_at = excluded.polled_at, error = excluded.error`,
      triggerId,
      polled_at,
      error,
    );
  }

  drop(triggerId: string): void {
    this.db.run("DELETE FROM trigger_state WHERE trigger_id = ?", triggerId);
  }
}
