import { MERGE_INDEX, REWRITE_QUERY } from "./erasure.ts";
import program from "../../../embedded/copy-database.js" with { type: "text" };
import { conflict } from "../../base/errors.ts";
import { askWorker } from "./worker.ts";

type Reply = { schemaVersion: number } | { fault: string; isDamaged: boolean };

/**
 * Copies a database as it is at one instant, leaves `note` in the copy, and gives its schema
 * version. SQLite's backup blocks its thread, so it gets one of its own; writers do not wait for it.
 */
export async function copyDatabase(
  from: string,
  to: string,
  note: [key: string, value: string],
): Promise<number> {
  const reply = await askWorker<Reply>(program, {
    from,
    to,
    note,
    mergeIndex: MERGE_INDEX,
    rewriteQuery: REWRITE_QUERY,
  });
  if (!("fault" in reply)) return reply.schemaVersion;
  if (!reply.isDamaged) throw new Error(`cannot copy ${from}: ${reply.fault}`);
  // Copies of it would, one by one, push out the backups that can fix it.
  throw conflict(`${from} is damaged, so it was not backed up (${reply.fault})`, {
    hint: "Stop the daemon and restore an earlier backup with --force, which keeps this file.",
  });
}
