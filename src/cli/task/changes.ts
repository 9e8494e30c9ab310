import type { Client } from "../../client/client.ts";
import { readDiff } from "../../client/diff.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { fileStats, sizeText } from "../../display/task/patch.ts";
import { noteRows } from "../../display/task/review-notes.ts";
import type { Text } from "../../display/text.ts";

/** The size of a task's diff and what a reviewer should know of it, as rows for `labelled`. */
export async function changeRows(client: Client, { id }: Task): Promise<[string, Text][]> {
  // A task may have blocked before it had a worktree, or because that is broken.
  const diff = await readDiff(client, id).catch(() => undefined);
  if (!diff) return [];
  const files = fileStats(diff.patch);
  return [["changes", files.length > 0 ? sizeText(files) : "none"], ...noteRows(diff.patch)];
}
