import { useMemo } from "preact/hooks";
import type { TaskRow } from "../../../contract/tasks/tasks.ts";
import { type Query, useQuery } from "../../api/query.ts";
import { api } from "../../api/session.ts";
import { mergeTasks, NEWEST, useLiveTasks } from "../../shell/live-tasks.tsx";

/**
 * The tasks to choose the board's rows from: the archived ones, or the live ones. Old finished tasks
 * are left out of those, which `isCut` tells, until `wantsAll`.
 */
export function useBoardTasks(
  archived: boolean,
  wantsAll: boolean,
): Query<TaskRow[]> & { isCut: boolean } {
  const live = useLiveTasks();
  const hasOlder = (live.data?.length ?? 0) >= NEWEST;
  const query = archived
    ? { archived: "true" as const, include_children: true }
    : hasOlder && wantsAll && { include_children: true };
  const all = useQuery(
    async (signal) => query ? await api.call("task_list", { query, signal }) : [],
    [archived, !query],
    // Such a list is slow to make, so only what the live one cannot tell reloads it.
    ({ type, task_id, payload }) =>
      type.endsWith(".deleted") || ("to" in payload && payload.to === "archived") ||
      (!archived && type === "task.landed") ||
      (!archived && type !== "task.created" && !!task_id &&
        !live.data?.some(({ id }) => id === task_id)),
  );
  const data = useMemo(() => live.data && all.data && mergeTasks(all.data, live.data), [
    live.data,
    all.data,
  ]);
  if (archived) return { ...all, isCut: false };
  return query ? { ...all, data, isCut: false } : { ...live, isCut: hasOlder };
}
