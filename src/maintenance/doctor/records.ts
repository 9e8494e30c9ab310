// The groups of the report that come from the database.
import { dirname } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { timestamp } from "../../base/time.ts";
import type { Report } from "../../contract/maintenance/doctor.ts";
import { statOf } from "../../disk/lookup.ts";
import { emptiedRefusal } from "../../store/file/emptied.ts";
import { readHeader, schemaVersionIn } from "../../store/file/header.ts";
import {
  checkIntegrity,
  databaseFiles,
  inspectDatabase,
  type Inspection,
} from "../../store/file/inspect.ts";
import { MIGRATIONS } from "../../store/migrations.ts";
import type { Store } from "../../store/store.ts";
import { TASK_STATES, type TaskState } from "../../task/states.ts";

export async function examineDatabase(path: string): Promise<Report["database"]> {
  return describeDatabase(path, true, await inspectDatabase(path));
}

/** Finds whatever would keep a daemon from starting on the database. */
export async function examineIdleDatabase(path: string): Promise<Report["database"]> {
  const write_error = writeError(path);
  const found = await inspectIdle(path, !write_error).catch((error) => ({
    error: messageOf(error),
  }));
  return { ...describeDatabase(path, false, found), write_error };
}

async function inspectIdle(path: string, isWritable: boolean): Promise<Inspection> {
  const emptied = emptiedRefusal(path);
  if (emptied) return { error: `${emptied.message}\n${emptied.hint}` };
  const header = readHeader(path);
  if (!header) return {};
  const schemaVersion = schemaVersionIn(header);
  if (schemaVersion === undefined) return { error: `${path} was made by another program` };
  return { schemaVersion, ...isWritable && await checkIntegrity(path) };
}

/** Not for a daemon, which would lose SQLite's locks by closing any handle on these files. */
function writeError(path: string): string | undefined {
  if (!statOf(path)) return undefined;
  try {
    for (const file of [path, `${path}-wal`, `${path}-shm`].filter(statOf)) {
      Deno.openSync(file, { write: true }).close();
    }
    // SQLite makes its log beside the database.
    Deno.removeSync(Deno.makeTempFileSync({ dir: dirname(path) }));
  } catch (error) {
    return messageOf(error);
  }
}

function describeDatabase(path: string, known: boolean, found: Inspection): Report["database"] {
  return {
    ...databaseFiles(path),
    known,
    schema_version: found.schemaVersion ?? 0,
    newest_migration: MIGRATIONS.length,
    integrity_check: found.integrity,
    table_rows: found.rows,
    oldest_event_at: found.oldestEventAt ? timestamp(found.oldestEventAt) : null,
    workflow_snapshot_bytes: found.snapshotBytes ?? 0,
    error: found.error,
  };
}

export function examineTasks(store?: Store): Report["tasks"] {
  const counts = Object.fromEntries(TASK_STATES.map((state) => [state, 0]));
  const none = { counts: counts as Record<TaskState, number>, total: 0, unreconciled: [] };
  if (!store) return { known: false, ...none };
  try {
    const tally = store.tasks.countByState();
    for (const { state, count } of tally) none.counts[state] = count;
    const total = tally.reduce((sum, { count }) => sum + count, 0);
    return { known: true, ...none, total, unreconciled: store.tasks.unreconciled() };
  } catch (error) {
    return { known: false, ...none, error: messageOf(error) };
  }
}
