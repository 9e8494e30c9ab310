import type { DatabaseSync, StatementSync } from "node:sqlite";

export type Value = string | number | null;

/** One connection, with prepared statements kept and transactions that nest. */
export class Database {
  readonly #db: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  /** Present while a transaction is open. */
  #afterCommit?: (() => void)[];

  constructor(db: DatabaseSync) {
    this.#db = db;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepare(sql).all(...values.map(storable)) as Row[];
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

  /** Runs statements that make their own transaction, and may turn foreign keys off for it. */
  script(sql: string): void {
    try {
      this.#db.exec(sql);
    } finally {
      if (this.#db.isTransaction) this.run("ROLLBACK");
      this.#db.exec("PRAGMA foreign_keys = ON");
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
