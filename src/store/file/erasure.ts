import type { Database } from "../database.ts";
import { isDiskFull } from "./reserve.ts";

const NOTE = "erasure_due";

/**
 * Gives a script that empties and refills every table, which leaves nothing in unused space but
 * for free pages. Deno refuses `VACUUM` to a program with limited permissions.
 */
export const REWRITE_QUERY = `
  SELECT 'PRAGMA main.secure_delete = ON; PRAGMA foreign_keys = OFF; BEGIN IMMEDIATE;' ||
    group_concat(format('DROP TRIGGER "%w";', name), '') FILTER (WHERE type = 'trigger') ||
    group_concat(format(
      'CREATE TEMP TABLE kept AS SELECT * FROM "%w" NOT INDEXED; DELETE FROM "%w";
       INSERT INTO "%w" SELECT * FROM kept; DROP TABLE kept;', name, name, name), '')
      FILTER (WHERE type = 'table' AND rootpage > 0) ||
    group_concat(sql || ';', '') FILTER (WHERE type = 'trigger') ||
    'COMMIT'
  FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'`;

/**
 * FTS5's secure delete leaves the start of a word where that names a page, until the index is merged
 * anew. It passes over one that is in one piece, so a row makes a second.
 */
export const MERGE_INDEX = [
  "INSERT INTO search_index (rowid, words) VALUES (0, '§')",
  "INSERT INTO search_index (search_index) VALUES ('optimize')",
  "INSERT INTO search_index (search_index, rowid, words) VALUES ('delete', 0, '§')",
];

/**
 * Gets deleted rows out of the files. `secure_delete` overwrites a row, but not its copies in the
 * write-ahead log, nor those left behind when SQLite has moved it between pages.
 */
export class Erasure {
  constructor(private readonly db: Database) {}

  /** Belongs in the transaction that deletes. */
  begin(): void {
    this.db.run("INSERT OR REPLACE INTO notes VALUES (?, '')", NOTE);
    this.db.afterCommit(() => {
      try {
        this.#emptyLog();
      } catch (error) {
        // Deleting is how a person makes room.
        if (!isDiskFull(error)) throw error;
      }
    });
  }

  get isDue(): boolean {
    return this.db.column("SELECT 1 FROM notes WHERE key = ?", NOTE).length > 0;
  }

  /** Writes the database anew, unless a backup is reading it. */
  finish(): void {
    if (!this.#emptyLog()) return;
    this.db.transaction(() => MERGE_INDEX.forEach((statement) => this.db.run(statement)));
    const [script] = this.db.column<string>(REWRITE_QUERY);
    this.db.script(script!);
    this.db.all("PRAGMA incremental_vacuum");
    if (this.#emptyLog()) this.db.run("DELETE FROM notes WHERE key = ?", NOTE);
  }

  #emptyLog(): boolean {
    const [isBusy] = this.db.column<number>("PRAGMA wal_checkpoint(TRUNCATE)");
    return !isBusy;
  }
}
