import type { Client } from "../../client/client.ts";
import { readDiff } from "../../client/diff.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { fileStats, sizeText } from "../../display/task/patch.ts";
import { noteRows } from "../../display/task/review-notes.ts";
import type { Text } from "../../display/text.ts";
import { plural } from "../../base/text.ts";

/** The size of a task's diff and what a reviewer should know of it, as rows for `labelled`. */
export async function changeRows(
  client: Client,
  { id, changes, base_branch }: Task,
): Promise<[string, Text][]> {
  // A task may have blocked before it had a worktree, or because that is broken.
  const diff = await readDiff(client, id).catch(() => undefined);
  if (!diff) return [];
  const files = fileStats(diff.patch);
  const behind = changes && !changes.on_base && changes.behind > 0 &&
    `, ${plural(changes.behind, "commit")} behind ${base_branch}`;
  return [
    ["changes", files.length > 0 ? [sizeText(files), behind] : "none"],
    ...noteRows(diff.patch),
  ];
}
