import type { DatabaseSync, StatementSync } from "node:sqlite";

export type Value = string | number | null;

/** Deno has this method, and its types do not. */
type Connection = DatabaseSync & { enableDefensive(isOn: boolean): void };

/** One connection, with prepared statements kept and transactions that nest. */
export class Database {
  readonly #db: Connection;
  readonly #statements = new Map<string, StatementSync>();
  /** Present while a transaction is open. */
  #afterCommit?: (() => void)[];

  constructor(db: DatabaseSync) {
    this.#db = db as Connection;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values.map(storable)) as Row[];
  }

  /** Reads only as many rows as are taken. Nothing may be awaited meanwhile. */
  iterate<Row>(sql: string, ...values: Value[]): Iterable<Row> {
    return this.#prepare(sql).iterate(...values.map(storable)) as Iterable<Row>;
  }

  /** The first column of every row. */
  column<T extends Value>(sql: string, ...values: Value[]): T[] {
    return this.all<Record<string, T>>(sql, ...values).map((row) => Object.values(row)[0]!);
  }

  run(sql: string, ...values: Value[]): void {
    this.#prepare(sql).run(...values.map(storable));
  }

  /** Runs `work`, which must not await, wholly or not at all. Inside another, it joins that one. */
  transaction<T>(work: () => T): T {
    if (this.#afterCommit) return work();
    this.run("BEGIN IMMEDIATE");
    const callbacks: (() => void)[] = this.#afterCommit = [];
    let result: T;
    try {
      result = work();
      this.run("COMMIT");
    } catch (error) {
      // SQLite rolls back by itself on some faults, such as a full disk.
      if (this.#db.isTransaction) this.run("ROLLBACK");
      throw error;
    } finally {
      this.#afterCommit = undefined;
    }
    for (const callback of callbacks) callback();
    return result;
  }

  /** Gives this connection's SQL a function. */
  define(name: string, convert: (text: string) => string): void {
    this.#db.function(name, { deterministic: true }, (text) => convert(String(text)));
  }

  /**
   * Runs statements that make their own transaction. They may turn foreign keys off for it, and
   * write to the full-text index's own tables.
   */
  script(sql: string): void {
    this.#db.enableDefensive(false);
    try {
      this.#db.exec(sql);
    } finally {
      if (this.#db.isTransaction) this.run("ROLLBACK");
      this.#db.exec("PRAGMA foreign_keys = ON");
      this.#db.enableDefensive(true);
    }
  }

  afterCommit(callback: () => void): void {
    if (this.#afterCommit) this.#afterCommit.push(callback);
    else callback();
  }

  close(): void {
    this.#db.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#db.prepare(sql));
    return statement;
  }
}

/** The driver would read text back only as far as its first NUL. */
function storable(value: Value): Value {
  return typeof value === "string" ? value.replaceAll("\0", "\ufffd") : value;
}
