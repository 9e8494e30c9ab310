import program from "../../../embedded/inspect-database.js" with { type: "text" };
import { messageOf } from "../../base/errors.ts";
import { statOf } from "../../disk/lookup.ts";
import { askWorker } from "./worker.ts";

/** As much as could be learned before any `error`. */
export interface Inspection {
  schemaVersion?: number;
  /** `ok`, or what SQLite found wrong. */
  integrity?: string;
  rows?: Record<string, number>;
  oldestEventAt?: number;
  snapshotBytes?: number;
  error?: string;
}

/** Reads the whole database, while the daemon goes on writing to it. */
export function inspectDatabase(path: string): Promise<Inspection> {
  return ask({ path });
}

/** For when no daemon has it open. It may be of any schema version, and no file is left beside it. */
export function checkIntegrity(path: string): Promise<Inspection> {
  // Only a connection that may write removes the log that it makes. A crash's log is left as it is.
  return ask({ path, integrityOnly: true, readOnly: statOf(`${path}-wal`) !== undefined });
}

function ask(
  request: { path: string; integrityOnly?: boolean; readOnly?: boolean },
): Promise<Inspection> {
  return askWorker<Inspection>(program, request).catch((error) => ({ error: messageOf(error) }));
}

export function databaseFiles(path: string) {
  const size_bytes = statOf(path)?.size ?? 0;
  const wal_bytes = statOf(`${path}-wal`)?.size ?? 0;
  const shm_bytes = statOf(`${path}-shm`)?.size ?? 0;
  const total_bytes = size_bytes + wal_bytes + shm_bytes;
  return { path, size_bytes, wal_bytes, shm_bytes, total_bytes };
}
