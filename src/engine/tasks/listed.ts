// Looks at the files of tasks because somebody is listing them.
import { delay } from "../../base/timer.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { isAtRest } from "../../task/states.ts";
import type { Resources } from "../services.ts";
import { lookAtAll, lookAtFiles } from "./looking.ts";

/** How long a listing waits for its tasks to be looked at. Events tell of what is found later. */
const PATIENCE_MS = 500;

/** Looking again takes at most this share of the time, however often a listing is asked for. */
const BUSY_SHARE = 0.2;

/** This many of the newest are looked at though they are not listed, as others may wait for them. */
const NEWEST = 500;

/** Gives what a listing awaits with its tasks. If that is true, they may have changed. */
export function listingRefresher(resources: Resources) {
  const { tasks, events } = resources.store;
  let [nextAt, isSweeping, hasBaseMoved] = [0, false, false];
  events.subscribe(({ type }) => hasBaseMoved ||= type === "task.landed");
  /** Since the last sweep began. */
  const seen = new Set<number>();
  const underWay = new Map<number, Promise<void>>();

  function look(id: number): Promise<void> {
    const looking = underWay.get(id) ?? lookAtFiles(resources, id).then(() => {
      underWay.delete(id);
      seen.add(id);
    });
    underWay.set(id, looking);
    return looking;
  }

  async function sweep() {
    const start = performance.now();
    isSweeping = true;
    try {
      do {
        hasBaseMoved = false;
        seen.clear();
        for (const id of tasks.atRestOnDisk(NEWEST)) if (!seen.has(id)) await look(id);
      } while (hasBaseMoved);
    } finally {
      isSweeping = false;
      nextAt = start + (performance.now() - start) / BUSY_SHARE;
    }
  }

  return async (listed: TaskRecord[]): Promise<boolean> => {
    const isDue = !isSweeping && (hasBaseMoved || performance.now() >= nextAt);
    // The store may have closed meanwhile, with the daemon.
    if (isDue) events.unasked(sweep).catch(() => {});
    const ids = listed.filter(hasFilesToLookAt)
      .filter((task) => !seen.has(task.id) || isUnmeasured(task)).map(({ id }) => id);
    if (ids.length === 0) return false;
    const finished = new AbortController();
    events.unasked(() => lookAtAll(resources, ids, look)).then(() => finished.abort());
    await delay(PATIENCE_MS, finished.signal);
    return true;
  };
}

/** A lane is not measured, so only its check can go stale. */
function hasFilesToLookAt({ state, workspace, parent_task_id, checked }: TaskRecord): boolean {
  return isAtRest(state) && !!madePath(workspace) &&
    (parent_task_id === null || checked?.kind === "checked");
}

function isUnmeasured({ changes, parent_task_id }: TaskRecord): boolean {
  return !changes && parent_task_id === null;
}
