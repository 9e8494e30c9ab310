import { messageOf } from "../../base/errors.ts";
import { delay } from "../../base/timer.ts";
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
  const present = await treeOf(resources, store.tasks.get(id)!);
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
    if (before?.checked?.kind !== "checked") return;
    const tree = await treeOf(resources, before);
    const { checked, workspace } = store.tasks.get(id) ?? {};
    const isSameCheck = checked?.kind === "checked" && checked.tree === before.checked.tree;
    if (!tree || !workspace || !madePath(workspace) || !isSameCheck) return;
    const stale = tree !== checked.tree;
    if (stale !== checked.stale) save(store, id, { ...checked, stale });
  } catch (error) {
    log.debug("cannot look at a task's files", { task: id, error: messageOf(error) });
  }
}

/** How long a listing waits for its tasks to be looked at. Events tell of what is found later. */
const PATIENCE_MS = 500;

/** Looking takes at most this share of the time, however often a large listing is asked for. */
const BUSY_SHARE = 0.2;

/** For listings: a person can edit a worktree at any time, and nothing tells the daemon. */
export function listingRefresher(resources: Resources) {
  let nextAt = 0;
  return async (): Promise<void> => {
    const start = performance.now();
    const due = start < nextAt ? [] : resources.store.tasks.atRestOnDisk().map(({ id }) => id);
    if (due.length === 0) return;
    nextAt = Infinity;
    const finished = new AbortController();
    (async () => {
      for (const id of due) await refreshChecked(resources, id);
      nextAt = start + (performance.now() - start) / BUSY_SHARE;
      finished.abort();
    })();
    await delay(PATIENCE_MS, finished.signal);
  };
}

async function treeOf({ git }: Resources, { workspace }: TaskRecord) {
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
