// The worker behind store/file/copy.ts. It is started from its text, so it needs no file of its own.
import { backup, DatabaseSync } from "node:sqlite";

/** A copy made in several steps would start over at each write to the source. */
const ALL_PAGES = 2 ** 31 - 1;
const SQLITE_CORRUPT = 11;

self.onmessage = async ({ data: { from, to, note, mergeIndex, rewriteQuery } }) => {
  try {
    await withDatabase(from, (source) => backup(source, to, { rate: ALL_PAGES }));
    const schemaVersion = await withDatabase(to, (copy) => {
      assertSound(copy);
      copy.prepare("INSERT OR REPLACE INTO notes VALUES (?, ?)").run(...note);
      // Unused space can hold what was deleted.
      copy.exec(`PRAGMA main.secure_delete = ON; ${mergeIndex.join(";")}`);
      copy.enableDefensive(false);
      copy.exec(Object.values(copy.prepare(rewriteQuery).get())[0]);
      copy.prepare("PRAGMA incremental_vacuum").all();
      return copy.prepare("PRAGMA user_version").get().user_version;
    });
    self.postMessage({ schemaVersion });
  } catch (error) {
    const isDamaged = (error.errcode & 0xff) === SQLITE_CORRUPT;
    self.postMessage({ fault: error.message, isDamaged });
  }
};

/** SQLite copies pages without reading them, damaged ones too. */
function assertSound(db) {
  const { integrity_check: verdict } = db.prepare("PRAGMA integrity_check(1)").get();
  if (verdict === "ok") return;
  throw Object.assign(new Error(verdict.split("\n").at(-1)), { errcode: SQLITE_CORRUPT });
}

async function withDatabase(path, work) {
  const db = new DatabaseSync(path);
  try {
    return await work(db);
  } finally {
    db.close();
  }
}
