import type { TaskState } from "../task/states.ts";
import type { Database } from "./database.ts";
import { Table } from "./table.ts";
import { listing, type TaskFilter } from "./task-listing.ts";
import type { TaskRecord } from "./task-record.ts";
import type { Workspaces } from "./workspaces.ts";

type TreeNode = Pick<TaskRecord, "id" | "state" | "parent_task_id">;

/** `tree` holds the task bound to the first parameter and everything under it. */
export const WITH_TREE = `WITH RECURSIVE tree (id, depth) AS (
  SELECT CAST(? AS INTEGER), 0
  UNION ALL SELECT tasks.id, depth + 1 FROM tree JOIN tasks ON tasks.parent_task_id = tree.id)`;

/** An open run, other than a fan-out's round or a gate under revision. */
const NEEDS_PROCESS = `runs.state = 'running' AND step_type <> 'fan_out'
  AND (step_type <> 'manual' OR NOT EXISTS
    (SELECT 1 FROM json_each(extra_work, '$.open') WHERE value ->> 'returnTo' = 'awaiting_gate'))`;

const IS_LANDING = "extra_work ->> '$.open[0].kind' = 'landing'";

const ADMISSIBLE = `INDEXED BY tasks_in_queue WHERE state = 'queued' AND project_id = ?
  AND coalesce(admit_not_before, 0) <= ? AND queued_reason IS NOT 'dependency'
  AND id NOT IN (SELECT value FROM json_each(?))
  AND NOT EXISTS (SELECT 1 FROM runs WHERE task_id = tasks.id AND ${NEEDS_PROCESS})
  ORDER BY priority DESC, id`;

export class Tasks extends Table<TaskRecord> {
  constructor(db: Database, workspaces: Workspaces) {
    super(db, "tasks", {
      fields: "json",
      workflow_origin: "json",
      outline: "json",
      charged_to: "json",
      pending_input: "json",
      lane_progress: "json",
      own_check: "json",
      edited_checks: "json",
      container_override: "json",
      checked: "json",
      landed: "json",
      land_failure: "json",
      github_issue: "json",
      github_pull: "json",
      pull_head: "json",
      extra_work: "json",
      before_rewind: "json",
      attended: "json",
      changes: "json",
      predecessors: "json",
      builds_on: "json",
      waits_for: "json",
      tries: "json",
      auto_land: "boolean",
      restricted: "boolean",
      pause_requested: "boolean",
      workspace: ({ id }) => workspaces.ofTask(id)!,
    });
  }

  snapshot(id: number): string {
    return this.db.column<string>("SELECT yaml FROM snapshots WHERE task_id = ?", id)[0] ?? "";
  }

  saveSnapshot(id: number, yaml: string): void {
    this.db.run("INSERT OR REPLACE INTO snapshots VALUES (?, ?)", id, yaml);
  }

  list(filter: TaskFilter): TaskRecord[] {
    const { clauses, values } = listing(filter);
    return this.select(clauses, ...values);
  }

  /** As `list`, each page read when it is asked for. A task that stops matching first is left out. */
  *pages(filter: TaskFilter, size: number): Generator<TaskRecord[]> {
    const { clauses, values } = listing(filter);
    const [all] = this.db.column<string>(
      `SELECT json_group_array(id) FROM (SELECT id FROM tasks ${clauses})`,
      ...values,
    );
    const ids: number[] = JSON.parse(all!);
    for (let at = 0; at < ids.length; at += size) {
      yield this.list({ ...filter, limit: 0, offset: 0, among: ids.slice(at, at + size) });
    }
  }

  inState(state: TaskState): TaskRecord[] {
    return this.select("WHERE state = ? ORDER BY id", state);
  }

  /** Those with a landing claim, in the order that they asked. */
  landing(): TaskRecord[] {
    return this.select(
      `INDEXED BY tasks_landing WHERE ${IS_LANDING} ORDER BY extra_work ->> '$.open[0].ticket'`,
    );
  }

  /** Those that have landed and are yet to be archived, as their landing asked. */
  toArchive(): TaskRecord[] {
    return this.select(
      "INDEXED BY tasks_to_archive WHERE state <> 'archived' AND landed ->> 'archive'",
    );
  }

  children(id: number): TaskRecord[] {
    return this.select("WHERE parent_task_id = ? ORDER BY id", id);
  }

  /** Deepest first. */
  descendants(id: number): TreeNode[] {
    return this.db.all<TreeNode>(
      `${WITH_TREE} SELECT id, state, parent_task_id FROM tree CROSS JOIN tasks USING (id)
       WHERE depth > 0 ORDER BY depth DESC, id`,
      id,
    );
  }

  /** The ids from a task's parent up to its root. */
  ancestors(task: TaskRecord): number[] {
    if (task.parent_task_id === null) return [];
    return [task.parent_task_id, ...this.ancestors(this.get(task.parent_task_id)!)];
  }

  /** Of a task, or of the one that it is a lane of. It is asked often, so no more is read. */
  root(id: number): Pick<TaskRecord, "id" | "state" | "created_at"> | undefined {
    const [task] = this.db.all<TreeNode & Pick<TaskRecord, "created_at">>(
      "SELECT id, state, parent_task_id, created_at FROM tasks WHERE id = ?",
      id,
    );
    return task?.parent_task_id ? this.root(task.parent_task_id) : task;
  }

  rootOf(task: TaskRecord): number {
    return this.ancestors(task).at(-1) ?? task.id;
  }

  /** Whether it, or the task that it is a lane of, works on a fork's pull request. */
  isFromFork(task: TaskRecord): boolean {
    return this.get(this.rootOf(task))?.pull_head?.fork === true;
  }

  /** How many tasks were created by this one's steps, by its lanes', and so on down. */
  createdUnder(id: number): number {
    return this.db.column<number>(
      `WITH RECURSIVE chain (id, created) AS (
         SELECT CAST(? AS INTEGER), 0
         UNION SELECT tasks.id, 1 FROM chain JOIN tasks ON created_by_task_id = chain.id
         UNION SELECT tasks.id, 0 FROM chain JOIN tasks ON parent_task_id = chain.id)
       SELECT sum(created) FROM chain`,
      id,
    )[0]!;
  }

  branchOwner(projectId: number, branch: string): TaskRecord | undefined {
    return this.select(
      `WHERE state <> 'archived' AND id IN
         (SELECT task_id FROM workspaces WHERE project_id = ? AND branch = ? AND kind = 'task')`,
      projectId,
      branch,
    )[0];
  }

  /** The branches that unarchived tasks have made. */
  branchesInUse(projectId: number): string[] {
    return this.db.column(
      `SELECT branch FROM tasks CROSS JOIN workspaces ON task_id = tasks.id AND kind = 'task'
       WHERE tasks.project_id = ? AND tasks.state <> 'archived' AND base_sha NOTNULL`,
      projectId,
    );
  }

  /** Those that have or had a pull request, archived ones first and then oldest first. */
  withPull(projectId: number): TaskRecord[] {
    return this.select(
      "WHERE project_id = ? AND github_pull IS NOT NULL ORDER BY state <> 'archived', id",
      projectId,
    );
  }

  slotHolders(): Pick<TaskRecord, "id" | "project_id" | "state" | "parent_task_id">[] {
    return this.db.all(
      `SELECT id, project_id, state, parent_task_id FROM tasks
       WHERE state IN ('running', 'awaiting_input')`,
    );
  }

  existing(ids: readonly number[]): number[] {
    return this.db.column(
      "SELECT tasks.id FROM json_each(?) CROSS JOIN tasks ON tasks.id = value",
      JSON.stringify(ids),
    );
  }

  /** Those with a worktree that nobody but a person is changing, newest first. */
  atRestOnDisk(limit = -1): number[] {
    return this.db.all<{ id: number }>(
      `SELECT tasks.id
       FROM workspaces INDEXED BY workspaces_on_disk CROSS JOIN tasks ON tasks.id = task_id
       WHERE workspaces.state <> 'absent' AND kind = 'task'
         AND tasks.state NOT IN ('queued', 'running', 'awaiting_input', 'awaiting_children')
         AND (parent_task_id ISNULL OR checked ->> 'tree' NOTNULL)
       ORDER BY workspaces.id DESC LIMIT ?`,
      limit,
    ).map(({ id }) => id);
  }

  /** The unarchived ones that come after another. */
  dependents(): TaskRecord[] {
    return this.select(
      "INDEXED BY tasks_dependent WHERE state <> 'archived' AND predecessors <> '[]' ORDER BY id",
    );
  }

  /** The done ones that were asked to land by themselves, and have not. */
  toLand(): TaskRecord[] {
    return this.select("INDEXED BY tasks_to_land WHERE state = 'done' AND auto_land ORDER BY id");
  }

  /** The tries that were not picked, and are yet to be archived. */
  passedOver(): TaskRecord[] {
    return this.select(
      "INDEXED BY tasks_passed_over WHERE state <> 'archived' AND tries ->> 'picked' <> id",
    );
  }

  countByState(): { state: TaskState; count: number }[] {
    return this.db.all("SELECT state, count(*) AS count FROM tasks GROUP BY state");
  }

  /** Tasks with a run open in a state in which nothing can be running it. */
  unreconciled(): { task_id: number; state: TaskState; open_step_runs: number }[] {
    return this.db.all(
      `SELECT task_id, tasks.state, count(*) AS open_step_runs
       FROM runs CROSS JOIN tasks ON tasks.id = task_id
       WHERE ${NEEDS_PROCESS}
         AND tasks.state IN ('queued', 'done', 'aborted', 'archived') AND (${IS_LANDING}) IS NOT TRUE
       GROUP BY task_id ORDER BY task_id`,
    );
  }

  queuedWithPause(): TaskRecord[] {
    return this.select("INDEXED BY tasks_pausing WHERE state = 'queued' AND pause_requested");
  }

  /** The first of a project's queue that is not held, `busy`, or left with a process's run open. */
  nextInQueue(projectId: number, now: number, busy: readonly number[]): TaskRecord | undefined {
    return this.select(
      `${ADMISSIBLE} LIMIT 1`,
      projectId,
      now,
      JSON.stringify(busy),
    )[0];
  }

  /** The ids of all that `nextInQueue` would give in turn. */
  queue(projectId: number, now: number, busy: readonly number[]): number[] {
    return this.db.column(
      `SELECT id FROM tasks ${ADMISSIBLE}`,
      projectId,
      now,
      JSON.stringify(busy),
    );
  }

  onHold(): TaskRecord[] {
    return this.select("WHERE admit_not_before > 0");
  }

  nextHoldEnd(now: number): number | undefined {
    return this.db.column<number>(
      "SELECT admit_not_before FROM tasks WHERE admit_not_before > ? ORDER BY 1 LIMIT 1",
      now,
    )[0];
  }
}
