import { plural } from "../base/text.ts";
import type { Backup } from "../contract/maintenance/backup.ts";
import type { LandedSpace, Orphan, Orphans } from "../contract/maintenance/gc.ts";
import { size } from "./format.ts";
import { paint, type Text } from "./text.ts";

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
  if (dry_run) return `dry run: ${length} orphan(s), ${size(bytes)} — nothing removed`;
  return `reclaimed ${reclaimed} of ${length} orphan(s), ${size(reclaimed_bytes)} freed`;
}
