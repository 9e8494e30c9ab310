// Keeps what is stored of a task's files true: a person can edit a worktree or move a base at any
// time, and nothing tells the daemon.
import { messageOf } from "../../base/errors.ts";
import { KeyedLock } from "../../base/lock.ts";
import { newestTip } from "../../git/landing/unlanded.ts";
import { measureChanges } from "../../git/measure.ts";
import { findCommit } from "../../git/refs.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { isAtRest } from "../../task/states.ts";
import { filesOfTask, noteFilesSeen } from "../checks/result.ts";
import type { Resources } from "../services.ts";
import { subjectOf } from "../transition.ts";
import { historyOf } from "./work-product.ts";

/** By task, so that an earlier look never overwrites a later one. */
const looking = new KeyedLock<number>();

/** Brings `checked` and `changes` of a task at rest up to date. It never throws. */
export function lookAtFiles(resources: Resources, id: number): Promise<void> {
  return looking.run(id, async () => {
    const task = resources.store.tasks.get(id);
    const files = task && isAtRest(task.state) && await filesOfTask(resources, task);
    if (!files) return;
    noteFilesSeen(resources.store, task, files);
    if (task.parent_task_id === null) await measure(resources, task, files);
  }).catch((error) => {
    resources.log.debug("cannot look at a task's files", { task: id, error: messageOf(error) });
  });
}

async function measure({ store, git }: Resources, task: TaskRecord, files: string): Promise<void> {
  const worktree = git.at(task.workspace.path);
  const [head, base] = await Promise.all([
    findCommit(worktree, "HEAD"),
    newestTip(worktree, task.workspace.base_branch),
  ]);
  const { merged, suppressed } = task.github_pull ?? {};
  const isMerged = !suppressed && merged?.files === files &&
    merged.into === task.workspace.base_branch;
  const key = [files, head, base, task.landed?.moves.length, ...isMerged ? ["merged"] : []].join(
    " ",
  );
  if (key === task.changes?.key) return;
  const found = await measureChanges(worktree, historyOf(task), { files, base });
  const on_base_since = found.on_base ? task.changes?.on_base_since ?? Date.now() : undefined;
  const in_merged_pull = (isMerged && !found.on_base) || undefined;
  const changes = { ...found, key, on_base_since, in_merged_pull };
  store.transaction(() => {
    if (store.tasks.get(task.id)?.landed?.at !== task.landed?.at) return;
    // It is no work on the task, so `updated_at` stays.
    const measured = store.tasks.update(task.id, { changes }, { decision: task.decision });
    if (measured) store.events.append("task.measured", changesJson(measured)!, subjectOf(task));
  });
}

export function changesJson({ changes }: TaskRecord) {
  if (!changes) return null;
  const { files, added, removed, behind, on_base, in_merged_pull } = changes;
  return { files, added, removed, behind, on_base, ...in_merged_pull && { in_merged_pull } };
}

const AT_ONCE = 4;

export async function lookAtAll(
  resources: Resources,
  ids: readonly number[],
  look = (id: number) => lookAtFiles(resources, id),
): Promise<void> {
  const pending = ids.values();
  const work = async () => {
    for (const id of pending) await look(id);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}
