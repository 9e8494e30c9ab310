import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { conflict, type VincentError } from "../../base/errors.ts";
import { statOf } from "../../disk/lookup.ts";
import { readHeader } from "./header.ts";

/** What a data directory holds only once its database has been in use. */
const TRACES = ["worktrees", "transcripts", "token"];

/**
 * The refusal for a database file that has lost its contents, as by a failed copy or sync. Taken for
 * a new one, it would hand out the ids of existing work again, and `gc` would delete that work.
 */
export function emptiedRefusal(path: string): VincentError | undefined {
  if (!statOf(path) || readHeader(path)) return undefined;
  const traces = [...TRACES, `${basename(path)}-wal`]
    .filter((name) => holdsAnything(join(dirname(path), name)));
  if (traces.length === 0) return undefined;
  return conflict(`${path} is empty, but this installation has been used (${traces.join(", ")})`, {
    hint: "Restore a backup: vincent daemon restore --force ARCHIVE. " +
      "To start with no projects or tasks instead, delete that file.",
  });
}

function holdsAnything(path: string): boolean {
  const info = statOf(path);
  return (info?.isDirectory ? readdirSync(path).length : info?.size ?? 0) > 0;
}
