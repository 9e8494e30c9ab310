import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Rig } from "./rig.ts";

const EVENTS_PER_TASK = 10;

/**
 * Copies a task with its runs until there are `total`, with ten events each. Making that many
 * through the API would take most of an hour. The daemon must be down.
 */
export function multiplyTask(rig: Rig, model: number, total: number): void {
  using db = new DatabaseSync(join(rig.data, "vincent.db"));
  const copy = (table: string, key: string, changed: Record<string, string>) => {
    const columns = db.prepare("SELECT name FROM pragma_table_info(?)").all(table)
      .map(({ name }) => String(name));
    db.exec(`INSERT INTO ${table} SELECT ${columns.map((name) => changed[name] ?? name)}
             FROM copies, ${table} WHERE ${key} = ${model}`);
  };
  db.exec(`
    BEGIN;
    CREATE TEMP TABLE copies AS
      WITH RECURSIVE series (n) AS
        (SELECT max(id) + 1 FROM tasks UNION ALL SELECT n + 1 FROM series WHERE n < ${total})
      SELECT n FROM series`);
  copy("tasks", "id", { id: "n", archived_at: "archived_at + n" });
  copy("workspaces", "task_id", {
    id: "NULL",
    task_id: "n",
    port: "NULL",
    folder: "'worktrees/' || n",
    branch: "'vincent/' || n || '-measure'",
  });
  copy("snapshots", "task_id", { task_id: "n" });
  copy("runs", "task_id", { id: "NULL", task_id: "n" });
  db.exec(`
    INSERT INTO events (ts, type, task_id, project_id, payload)
    SELECT ${Date.now()}, 'task.step_advanced', tasks.id, 1, json_object('current_step', key)
    FROM tasks CROSS JOIN json_each('[${Array(EVENTS_PER_TASK).fill(0)}]');
    COMMIT`);
}
