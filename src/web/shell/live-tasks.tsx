import { type ComponentChildren, createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { TaskRow } from "../../contract/tasks/tasks.ts";
import { isSettled, TASK_STATES } from "../../task/states.ts";
import { eventsOf, type Query, usePolling, useQuery } from "../api/query.ts";
import { api } from "../api/session.ts";

const LiveTasks = createContext<Query<TaskRow[]>>({ reload() {} });

/** Listing thousands of finished tasks at every event would keep the daemon busy. */
export const NEWEST = 300;

/** The `NEWEST` unarchived tasks and all that are unfinished or to review, with lanes, up to date. */
export function useLiveTasks(): Query<TaskRow[]> {
  return useContext(LiveTasks);
}

export function LiveTasksProvider({ children }: { children: ComponentChildren }) {
  const tasks = useQuery(load, [], eventsOf("task.", "project."));
  usePolling(tasks, (tasks.data?.some(({ state }) => state === "running") ?? false) && 5_000);
  const older = useOlderToReview(tasks.data?.[NEWEST - 1]?.id);
  const data = useMemo(() => tasks.data && mergeTasks(older ?? [], tasks.data), [
    tasks.data,
    older,
  ]);
  return <LiveTasks.Provider value={{ ...tasks, data }}>{children}</LiveTasks.Provider>;
}

/**
 * Those with ids below `oldest`. That listing looks at every task's files, so it is made again only
 * for news of such a task, or for a new task, which makes one more of them.
 */
function useOlderToReview(oldest = 0): TaskRow[] | undefined {
  const { data } = useQuery(
    async (signal) =>
      oldest ? await api.call("task_list", { query: { to_review: true }, signal }) : [],
    [!oldest],
    ({ type, task_id = Infinity }) =>
      type === "task.created" || type === "project.deleted" ||
      (task_id < oldest && type !== "task.status_changed"),
  );
  return useMemo(() => data?.filter(({ id }) => id < oldest), [data, oldest]);
}

async function load(signal: AbortSignal): Promise<TaskRow[]> {
  const list = (query: { limit: number } | { state: TaskRow["state"] }) =>
    api.call("task_list", { query: { ...query, include_children: true }, signal });
  const newest = await list({ limit: NEWEST });
  if (newest.length < NEWEST) return newest;
  const unfinished = TASK_STATES.filter((state) => !isSettled(state)).map((state) =>
    list({ state })
  );
  return mergeTasks(newest, ...await Promise.all(unfinished));
}

/** Each task once, as the last list has it, newest first. */
export function mergeTasks(...lists: TaskRow[][]): TaskRow[] {
  return [...new Map(lists.flat().map((task) => [task.id, task])).values()].sort((a, b) =>
    b.id - a.id
  );
}
