// The worker behind store/file/inspect.ts. It is started from its text, so it needs no file of its own.
import { DatabaseSync } from "node:sqlite";

self.onmessage = ({ data: request }) => {
  const found = {};
  try {
    inspect(request, found);
  } catch (error) {
    // SQLITE_CORRUPT and SQLITE_NOTADB can end the check before it gives a verdict.
    if ([11, 26].includes(error.errcode & 0xff)) found.integrity ??= error.message;
    else found.error = error.message;
  }
  self.postMessage(found);
};

/** Fills `found` as it goes, since a damaged database may fail any one of these. */
function inspect({ path, integrityOnly, readOnly = true }, found) {
  const db = new DatabaseSync(path, { readOnly });
  const column = (sql) => db.prepare(sql).all().map((row) => Object.values(row)[0]);
  try {
    db.exec("PRAGMA busy_timeout = 5000; BEGIN");
    [found.schemaVersion] = column("PRAGMA user_version");
    found.integrity = column("PRAGMA integrity_check(10)").join("\n");
    if (integrityOnly) return;
    const tables = column(
      `SELECT name FROM sqlite_schema
       WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'search_index*' ORDER BY 1`,
    );
    found.rows = Object.fromEntries(
      tables.map((table) => [table, column(`SELECT count(*) FROM "${table}"`)[0]]),
    );
    [found.oldestEventAt] = column("SELECT ts FROM events ORDER BY id LIMIT 1");
    [found.snapshotBytes] = column("SELECT total(octet_length(yaml)) FROM snapshots");
  } finally {
    db.close();
  }
}
