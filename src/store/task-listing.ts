import type { TaskState } from "../task/states.ts";
import type { Value } from "./database.ts";

export interface TaskFilter {
  project_id?: number;
  state?: TaskState;
  archived?: "false" | "true" | "all";
  archivedBefore?: number;
  archivedSince?: number;
  parent_id?: number;
  include_children?: boolean;
  among?: readonly number[];
  limit?: number;
  offset?: number;
}

/** What follows `FROM tasks` in the query for a page of tasks. */
export function listing(filter: TaskFilter): { clauses: string; values: Value[] } {
  const { state, parent_id, among, archived = "false" } = filter;
  const terms = ["true"];
  const values: Value[] = [];
  const where = (term: string, value: Value | undefined) => {
    if (value === undefined) return;
    terms.push(term);
    values.push(value);
  };
  where("project_id = ?", filter.project_id);
  where("parent_task_id = ?", parent_id);
  where("archived_at < ?", filter.archivedBefore);
  where("archived_at >= ?", filter.archivedSince);
  where("id IN (SELECT value FROM json_each(?))", among && JSON.stringify(among));
  const only = state ?? (archived === "true" ? "archived" : undefined);
  // Spelled out, as a partial index is not used for a parameter.
  if (only === "archived") terms.push("state = 'archived'");
  else where("state = ?", only);
  if (!only && archived === "false") terms.push("state <> 'archived'");
  if (parent_id === undefined && !filter.include_children) terms.push("parent_task_id IS NULL");
  const index = parent_id === undefined ? listIndex(filter.project_id, only, archived) : undefined;
  const newest = only === "archived" ? "archived_at DESC, id DESC" : "id DESC";
  const order = parent_id === undefined ? newest : "lane_order, id";
  const hint = among ? "NOT INDEXED" : index ? `INDEXED BY ${index}` : "";
  return {
    clauses: `${hint} WHERE ${terms.join(" AND ")} ORDER BY ${order} LIMIT ? OFFSET ?`,
    values: [...values, filter.limit || -1, filter.offset ?? 0],
  };
}

/** Without statistics the planner prefers a narrow index and a sort to one in the right order. */
function listIndex(projectId: number | undefined, state: TaskState | undefined, archived: string) {
  if (state === "archived") return projectId === undefined ? "tasks_archived" : "tasks_archived_in";
  if (state) return "tasks_by_state";
  if (archived === "false") {
    return projectId === undefined ? "tasks_unarchived" : "tasks_unarchived_in";
  }
}
