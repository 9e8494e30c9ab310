import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { HOUR_MS } from "../../base/duration.ts";
import { conflict, invalid, notFound } from "../../base/errors.ts";
import { delay } from "../../base/timer.ts";
import type { Client } from "../../client/client.ts";
import { connect, findDaemon } from "../../client/discovery.ts";
import { type Dirs, paths } from "../../config/dirs.ts";
import { isDaemonLockHeld } from "../../config/presence.ts";
import type { Backup, BackupProgress } from "../../contract/maintenance/backup.ts";
import { pruneArchives } from "../../maintenance/backup/archives.ts";
import { clearStaging } from "../../maintenance/backup/staging.ts";
import { archiveName } from "../../maintenance/backup/timing.ts";
import { warn } from "../output/messages.ts";

/** Long enough for a daemon to start, or to end its steps and stop. */
const PATIENCE_MS = 30_000;
const POLL_MS = 250;
/** Staging that is younger may be that of a backup which has yet to lock it. */
const ABANDONED_MS = HOUR_MS;

interface Watcher {
  signal: AbortSignal;
  onProgress?(progress: BackupProgress): void;
}

/** The file to write: `given`, or a timestamped one if that is a directory. */
export async function archivePath(given: string, keep?: number): Promise<string> {
  // An unset variable in a crontab, and a redirection that would capture no archive.
  if (given === "" || given === "-") {
    throw invalid(`cannot write a backup to ${given ? "standard output" : "an empty path"}`, {
      hint: "Name a new file, or a directory.",
    });
  }
  const target = resolve(given);
  if (!existsSync(target) || !statSync(target).isDirectory()) {
    if (keep === undefined && !/[\\/]$/.test(given)) return target;
    const need = keep === undefined ? "" : ", which --keep needs";
    throw invalid(`there is no directory ${target}${need}`, { hint: "Create it first." });
  }
  const stamped = () => join(target, archiveName(Date.now()));
  // Names count whole seconds, so a backup that follows on another's heels waits for its own.
  if (existsSync(stamped())) await delay(1_000);
  return stamped();
}

/** Has the daemon write an archive or, if none runs, stands in for it. */
export async function backUp(dirs: Dirs, path: string, watcher: Watcher): Promise<Backup> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(POLL_MS)) {
    watcher.signal.throwIfAborted();
    if (!isDaemonLockHeld(dirs)) return await withoutDaemon(dirs, path, watcher);
    if (await findDaemon(dirs)) return await throughDaemon(connect(dirs), path, watcher);
  }
  throw conflict(`${dirs.data} is locked, but no daemon answers`, {
    hint: "Another backup or a restore may be under way. If not, see: vincent daemon status",
  });
}

/** Deletes surplus archives, and what killed backups left where no daemon looks. */
export async function tidyAround(fresh: string, keep: number): Promise<void> {
  await pruneArchives(fresh, keep);
  await clearStaging(dirname(fresh), Date.now() - ABANDONED_MS);
}

async function withoutDaemon(dirs: Dirs, path: string, { signal, onProgress = () => {} }: Watcher) {
  const { database } = paths(dirs);
  if (!existsSync(database)) {
    throw notFound(`nothing to back up: there is no ${database}`, {
      hint: "If the data is elsewhere, set VINCENT_DATA_DIR. Cron does not read your profile.",
    });
  }
  const { lockDataDir } = await import("../../daemon/claim.ts");
  const { createBackup } = await import("../../maintenance/backup/create.ts");
  using _lock = await lockDataDir(dirs);
  return await createBackup(dirs, path, { signal, onProgress });
}

async function throughDaemon(client: Client, path: string, { signal, onProgress }: Watcher) {
  let finished = false;
  const poll = async () => {
    const status = await client.call("backup_status").catch(() => undefined);
    if (!finished && status?.progress?.path === path) onProgress?.(status.progress);
  };
  const polling = onProgress && setInterval(poll, POLL_MS);
  try {
    return await client.call("daemon_backup", { body: { path }, signal });
  } finally {
    finished = true;
    clearInterval(polling);
    if (signal.aborted) warn(`the daemon carries on writing ${path}`);
  }
}
