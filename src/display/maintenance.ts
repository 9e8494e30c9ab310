import { plural } from "../base/text.ts";
import type { Backup } from "../contract/maintenance/backup.ts";
import type { LandedSpace, Orphan, Orphans } from "../contract/maintenance/gc.ts";
import type { UpdateStatus } from "../contract/maintenance/update.ts";
import type { Output } from "../contract/operations.ts";
import { joined, size } from "./format.ts";
import { paint, type Text } from "./text.ts";

export const STOP_WORDS = "Running steps are interrupted, and start again with it.";
export const GC_WORDS =
  "These belong to no task or chat. A worktree that may hold unsaved work is kept.";

type When = (time: string) => string;

export function scheduleWords(
  { schedule, progress }: Output<"backup_status">,
  past: When,
  future: When,
): Text {
  if (progress) return paint.cyan(`writing ${progress.path}`);
  const { enabled, interval, last_success_at: last, last_bytes, next_due_at, retained } = schedule;
  return joined(
    ", ",
    enabled ? `every ${interval}` : "not scheduled",
    last && `last ${past(last)} (${size(last_bytes)})`,
    next_due_at && `next ${future(next_due_at)}`,
    retained && `${plural(retained, "archive")} kept`,
  );
}

export function updateWords(update: UpdateStatus): Text {
  if (update.update_available) {
    return paint.yellow(`${update.latest_version} is out. Run: vincent update`);
  }
  if (!update.enabled) return "not looked for";
  if (update.error) return paint.red(`the last check failed: ${update.error}`);
  return update.checked_at ? "this is the newest release" : "not checked yet";
}

export function orphanWords(count: number): Text {
  return count > 0 && paint.yellow(`${count} that no task or chat owns`);
}

export function backupWords({ path, bytes, database_bytes, transcript_bytes }: Backup): string {
  const parts = `database ${size(database_bytes)}, transcripts ${size(transcript_bytes)}`;
  return `wrote ${path} (${size(bytes)}: ${parts})`;
}

export function orphanStatus({ removed, skip_reason, error }: Orphan): Text {
  if (error) return paint.red(`failed: ${error}`);
  if (skip_reason) return paint.yellow(`skipped: ${skip_reason}`);
  return removed ? "removed" : "would remove";
}

/** Undefined if there is none. */
export function landedWords(landed: LandedSpace | undefined): string | undefined {
  if (!landed?.tasks) return undefined;
  const what = `archiving ${plural(landed.tasks, "landed task")} would free ${size(landed.bytes)}`;
  return `${what}: vincent task archive --landed`;
}

export function gcSummary(
  { orphans: { length }, dry_run, bytes, reclaimed, reclaimed_bytes }: Orphans,
) {
  if (length === 0) return "nothing to reclaim";
  if (dry_run) return `dry run: ${plural(length, "orphan")}, ${size(bytes)} — nothing removed`;
  return `reclaimed ${reclaimed} of ${plural(length, "orphan")}, ${size(reclaimed_bytes)} freed`;
}
