import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { conflict, messageOf, VincentError } from "../../base/errors.ts";
import { emptiedRefusal } from "./emptied.ts";
import { APPLICATION_ID, readHeader, schemaVersionIn } from "./header.ts";
import { MIGRATIONS } from "../migrations.ts";

/** Opens the database, creating or migrating it. One that is not ours to change is left untouched. */
export function openDatabase(path: string, migrations = MIGRATIONS): DatabaseSync {
  try {
    const refusal = emptiedRefusal(path);
    if (refusal) throw refusal;
    const version = schemaVersion(path);
    if (version > migrations.length) {
      throw conflict(
        `${path} has schema version ${version}, which is newer than this build's ${migrations.length}`,
        { hint: "Run the newer vincent that wrote it." },
      );
    }
    if (version > 0 && version < migrations.length) keepCopy(path, `${path}.schema-${version}.bak`);
    return connect(path, version, migrations);
  } catch (cause) {
    if (cause instanceof VincentError) throw cause;
    throw conflict(`cannot open ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** 0 for a database that has yet to be made. */
function schemaVersion(path: string): number {
  const header = readHeader(path);
  if (!header) return 0;
  const version = schemaVersionIn(header);
  if (version === undefined) {
    throw conflict(`${path} was made by another program (its application_id is not vincent's)`, {
      hint: "Move it away, or set VINCENT_DATA_DIR to another directory.",
    });
  }
  if (!existsSync(`${path}-wal`)) return version;
  // After a crash the header may be out of date.
  using db = new DatabaseSync(path, { readOnly: true });
  return Number(db.prepare("PRAGMA user_version").get()?.user_version);
}

/** Runs with no connection open, since closing any handle on a file drops SQLite's locks on it. */
function keepCopy(path: string, copyPath: string): void {
  {
    using db = new DatabaseSync(path);
    db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }
  Deno.copyFileSync(path, copyPath);
  using copy = Deno.openSync(copyPath, { write: true });
  copy.syncSync();
}

function connect(path: string, version: number, migrations: readonly string[]): DatabaseSync {
  Deno.openSync(path, { create: true, write: true, mode: 0o600 }).close();
  using onFailure = new DisposableStack();
  const db = onFailure.use(new DatabaseSync(path));
  // Set before WAL mode begins, so that both are in the file's own header from the start.
  if (version === 0) {
    db.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA application_id = ${APPLICATION_ID}`);
  }
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON");
  db.exec("PRAGMA main.secure_delete = ON");
  if (version < migrations.length) {
    const pending = migrations.slice(version).join(";\n");
    db.exec(`BEGIN IMMEDIATE; ${pending}; PRAGMA user_version = ${migrations.length}; COMMIT`);
  }
  onFailure.move();
  return db;
}
