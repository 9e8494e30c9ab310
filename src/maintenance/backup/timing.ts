import { HOUR_MS } from "../../base/duration.ts";
import { compactTime } from "../../base/time.ts";

// When scheduled backups are due and which are kept. Nothing here reads a clock or a disk.

const RETRY_MS = HOUR_MS;
const NAME = /^vincent-backup-(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z\.tar\.gz$/;

export function archiveName(takenAt: number): string {
  return `vincent-backup-${compactTime(takenAt)}.tar.gz`;
}

/** The time in a name that `archiveName` could have given. */
export function timeIn(name: string): number | undefined {
  if (!NAME.test(name)) return undefined;
  const time = Date.parse(name.replace(NAME, "$1-$2-$3T$4:$5:$6Z"));
  return !isNaN(time) && archiveName(time) === name ? time : undefined;
}

interface History {
  interval: number;
  /** The time in the newest archive's name. */
  newest?: number;
  /** When the latest attempt ended, if it failed. */
  failedAt?: number;
}

export function dueAt({ interval, newest, failedAt }: History, now: number): number {
  const regular = newest === undefined ? now : newest + interval;
  return failedAt === undefined ? regular : Math.max(regular, failedAt + RETRY_MS);
}

/**
 * Which of the archives, given newest first, to delete. The `fresh` one always stays, though a
 * clock that was once wrong may have left names that look newer.
 */
export function surplus(paths: readonly string[], keep: number, fresh: string): string[] {
  return keep === 0 ? [] : paths.filter((path) => path !== fresh).slice(keep - 1);
}
