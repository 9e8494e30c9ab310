import { join } from "node:path";
import { formatDuration } from "../../base/duration.ts";
import { timestamp } from "../../base/time.ts";
import type { Dirs } from "../../config/dirs.ts";
import type { Config } from "../../config/settings.ts";
import type { BackupStatus } from "../../contract/maintenance/backup.ts";
import { listArchives } from "./archives.ts";
import { dueAt } from "./timing.ts";

/** What a daemon remembers of its latest scheduled backup. */
export interface Attempt {
  at: number;
  error?: string;
  pruneError?: string;
}

export function backupDir(dirs: Dirs, { dir }: Config["backup"]): string {
  return dir || join(dirs.data, "backups");
}

/** The schedule as the settings and the disk tell it, and as a `daemon` does, if one is running. */
export async function backupStatus(
  dirs: Dirs,
  settings: Config["backup"],
  daemon?: { now: number; latest?: Attempt },
): Promise<BackupStatus> {
  const { interval, keep } = settings;
  const dir = backupDir(dirs, settings);
  // A directory that cannot be read fails the next attempt, which then says why.
  const archives = await listArchives(dir).catch(() => []);
  const [newest] = archives;
  const info = newest && await Deno.stat(newest.path).catch(() => undefined);
  const latest = daemon?.latest;
  const failedAt = latest?.error === undefined ? undefined : latest.at;
  const history = { interval, newest: newest?.takenAt, failedAt };
  return {
    known: daemon !== undefined,
    enabled: interval > 0,
    dir,
    interval: formatDuration(interval),
    keep,
    last_success_at: newest ? timestamp(newest.takenAt) : null,
    last_attempt_at: latest ? timestamp(latest.at) : null,
    next_due_at: daemon && interval > 0 ? timestamp(dueAt(history, daemon.now)) : null,
    last_bytes: info?.size ?? 0,
    retained: archives.length,
    last_error: latest?.error,
    prune_error: latest?.pruneError,
  };
}
