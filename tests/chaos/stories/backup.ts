import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { DatabaseSync } from "node:sqlite";
import { promisify } from "node:util";
import { exists, scratchDir } from "../../kit/files.ts";

/** A backup costs as much as the history is long, so each waits this much longer than the last. */
const SPACING = 1.4;

/** One that a crash cuts short is not asked for again. One that is not due yet follows the kills. */
export async function backUp(user) {
  const due = user.lives * SPACING;
  await user.until("the time for a backup", () => user.isLeaving || user.lives > due, Infinity);
  const path = `${user.stage.backups}/${user.lives}.tar.gz`;
  const heard = user.events.length;
  const answer = await user.ok("POST", "/v1/daemon/backup", { path }, { wasStored: () => true });
  if (!answer && !exists(path)) return;

  using copy = scratchDir();
  await promisify(execFile)("tar", ["-xzf", path, "-C", copy.path, "vincent.db"]);
  Deno.removeSync(path);
  using database = new DatabaseSync(`${copy.path}/vincent.db`);
  const value = (sql) => Object.values(database.prepare(sql).get())[0];
  assert.equal(value("PRAGMA integrity_check"), "ok");
  assert.ok(value("SELECT count(*) FROM events") >= heard, `${path} lacks events`);
  const torn = value(`SELECT count(*) FROM tasks JOIN (
      SELECT task_id, max(id), payload FROM events WHERE type = 'task.state_changed' GROUP BY task_id
    ) ON task_id = tasks.id WHERE state <> payload ->> 'to'`);
  assert.equal(torn, 0, `the tasks and events of ${path} are not of one instant`);
}
