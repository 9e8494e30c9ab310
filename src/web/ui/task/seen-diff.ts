import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { VincentError } from "../../../base/errors.ts";
import { type Diff, readDiff } from "../../../client/diff.ts";
import type { Task } from "../../../contract/tasks/tasks.ts";
import { Cell, useCell } from "../../api/cell.ts";
import { type Query, usePolling, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { href, navigate } from "../../shell/router.ts";
import { isUnderWay } from "./actions.ts";

// Which diff of a task this tab has shown, so that a landing is of that diff and no other.

const seenKey = (id: number) => `vincent.seen.${id}`;
const renewals = new Cell(0);

/** Makes the review page, if it is open, show the diff as it is now, and follow work under way. */
export function showNewestDiff(): void {
  renewals.value++;
}

export function reviewAnew(id: number): void {
  showNewestDiff();
  navigate(href(`/tasks/${id}/review`));
}

/**
 * The diff for the review page. It follows the work until the task comes to rest. That diff is the
 * one under review, so it stays, and `isOutdated` tells of a newer one.
 */
export function useShownDiff(task: Task): Query<Diff> & { isOutdated: boolean; isFinal: boolean } {
  const { id } = task;
  const renewal = useCell(renewals);
  const newest = useQuery(
    async (signal) => {
      // In this order, as a diff that was read before the task came to rest may be unfinished.
      const isFinal = !isUnderWay(await api.call("task_get", { id, signal }));
      return { diff: await readDiff(api, id, signal), isFinal, renewal };
    },
    [id, renewal],
    ({ type, task_id }) =>
      task_id === id && type !== "task.comments_changed" && type !== "task.status_changed",
  );
  usePolling(newest, (task.state === "running" || !!task.open_chat_id) && 5_000);

  const shown = useRef(newest.data);
  const { data, error } = newest;
  const isOutdated = !!data && !!shown.current?.isFinal && shown.current.renewal === renewal &&
    shown.current.diff.patch !== data.diff.patch;
  if (data && !isOutdated) {
    const wasFinal = shown.current?.renewal === renewal && shown.current.isFinal;
    shown.current = { ...data, isFinal: data.isFinal || wasFinal };
  }
  const diff = !data && error !== undefined ? undefined : shown.current?.diff;
  useLayoutEffect(() => {
    if (diff) sessionStorage.setItem(seenKey(id), diff.tree);
  }, [id, diff?.tree]);
  return { ...newest, data: diff, isOutdated, isFinal: !!shown.current?.isFinal };
}

/** A task and its diff as they are now, beside what the person knows of that diff. */
export type Reviewed =
  | { kind: "seen" | "unopened" | "changed"; task: Task; diff: Diff }
  /** As when its worktree is gone, though its branch can still land or be merged. */
  | { kind: "absent"; task: Task; why: VincentError };

/** For a dialog: what was seen is what had been seen when it opened. */
export function useReviewed(ids: number[]): Query<Reviewed[]> {
  const [seen] = useState(() => ids.map((id) => sessionStorage.getItem(seenKey(id))));
  return useQuery(async (signal) => {
    const all = [];
    for (const [at, id] of ids.entries()) all.push(await compare(id, seen[at], signal));
    return all;
  }, []);
}

async function compare(
  id: number,
  seen: string | null | undefined,
  signal: AbortSignal,
): Promise<Reviewed> {
  const task = await api.call("task_get", { id, signal });
  try {
    const diff = await readDiff(api, id, signal);
    return { kind: !seen ? "unopened" : seen === diff.tree ? "seen" : "changed", task, diff };
  } catch (error) {
    if (!(error instanceof VincentError && error.code === "invalid_state")) throw error;
    return { kind: "absent", task, why: error };
  }
}

/** What to send as `tree`. The diff of a task that has landed and been archived has none. */
export function treeOf(reviewed: Reviewed): string | undefined {
  return reviewed.kind === "absent" ? undefined : reviewed.diff.tree || undefined;
}
