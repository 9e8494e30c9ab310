import { messageOf } from "../../base/errors.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { checkedOf, type CheckResult } from "../../task/checked.ts";
import type { Resources } from "../services.ts";
import { subjectOf } from "../transition.ts";

// Keeps a task's `checked` true to its files.

/** Notes a check's verdict on the files that it `saw`, by default the task's as they are now. */
export async function noteVerdict(
  resources: Resources,
  id: number,
  check: string,
  passed: boolean,
  saw?: string,
) {
  const { store } = resources;
  const present = await filesOfTask(resources, store.tasks.get(id)!);
  const { checked } = store.tasks.get(id)!;
  if (present === undefined) return;
  const tree = saw ?? present;
  // What is known of the present files says more.
  if (tree !== present && checked?.kind === "checked" && checked.tree === present) return;
  const earlier = checked?.kind === "checked" && checked.tree === tree ? checked.verdicts : {};
  save(store, id, {
    kind: "checked",
    tree,
    stale: tree !== present,
    verdicts: { ...earlier, [check]: passed },
  });
}

/** Notes why no check ran. What an earlier one found says more, be it only that it is stale. */
export function noteUnchecked(store: Store, id: number, why: string): void {
  if (store.tasks.get(id)?.checked?.kind !== "checked") save(store, id, { kind: "unchecked", why });
}

/** Looks whether the task's files are still those that were checked. It never throws. */
export async function refreshChecked(resources: Resources, id: number): Promise<void> {
  const { store, log } = resources;
  try {
    const before = store.tasks.get(id);
    const files = before?.checked?.kind === "checked" && await filesOfTask(resources, before);
    if (files) noteFilesSeen(store, before, files);
  } catch (error) {
    log.debug("cannot look at a task's files", { task: id, error: messageOf(error) });
  }
}

/** `before` is the task as it was before its `files` were read. */
export function noteFilesSeen(store: Store, before: TaskRecord, files: string): void {
  const { checked, workspace } = store.tasks.get(before.id) ?? {};
  if (checked?.kind !== "checked" || before.checked?.kind !== "checked") return;
  if (!workspace || !madePath(workspace) || checked.tree !== before.checked.tree) return;
  const stale = files !== checked.tree;
  if (stale !== checked.stale) save(store, before.id, { ...checked, stale });
}

/** Undefined if it has no worktree. */
export async function filesOfTask({ git }: Resources, { workspace }: TaskRecord) {
  const worktree = git.at(workspace.path);
  return madePath(workspace) && await worktree.exists() ? await filesAsTree(worktree) : undefined;
}

/** It is no work on the task, so `updated_at` stays. */
function save(store: Store, id: number, checked: CheckResult): void {
  store.transaction(() => {
    const before = checkedOf(store.tasks.get(id)!.checked);
    const task = store.tasks.update(id, { checked })!;
    if (checkedOf(checked) === before) return;
    store.events.append("task.check_changed", { checked: checkedOf(checked) }, subjectOf(task));
  });
}
