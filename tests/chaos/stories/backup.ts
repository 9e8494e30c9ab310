import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { delay } from "../../../src/base/timer.ts";
import { exists, scratchDir } from "../../kit/files.ts";
import { command } from "../../kit/steps.ts";
import { Task } from "../task.ts";

/** A backup costs as much as the history is long, so each waits this much longer than the last. */
const SPACING = 1.4;

/** One that a crash cuts short is not asked for again. One that is not due yet follows the kills. */
export async function backUp(user, random) {
  const due = user.lives * SPACING;
  await user.until("the time for a backup", () => user.isLeaving || user.lives > due, Infinity);
  const path = `${user.stage.backups}/${user.lives}.tar.gz`;
  const heard = user.events.at(-1)?.id ?? 0;
  const answer = await user.ok("POST", "/v1/daemon/backup", { path }, { wasStored: () => true });
  if (!answer && !exists(path)) return;

  using copy = scratchDir();
  await restore(user.stage, path, copy.path, random);
  Deno.removeSync(path);
  using database = new DatabaseSync(`${copy.path}/data/vincent.db`);
  const value = (sql) => Object.values(database.prepare(sql).get())[0];
  assert.equal(value("PRAGMA integrity_check"), "ok");
  assert.ok(value("SELECT max(id) FROM events") >= heard, `${path} lacks events`);
  const torn = value(`SELECT count(*) FROM tasks JOIN (
      SELECT task_id, max(id), payload FROM events WHERE type = 'task.state_changed' GROUP BY task_id
    ) ON task_id = tasks.id WHERE state <> payload ->> 'to'`);
  assert.equal(torn, 0, `the tasks and events of ${path} are not of one instant`);
}

/** Into another installation. The first restore is killed, unless it is quick. */
async function restore(stage, archive, root, random) {
  const env = { VINCENT_CONFIG_DIR: `${root}/config`, VINCENT_DATA_DIR: `${root}/data` };
  const first = stage.spawn(["daemon", "restore", archive], { env });
  await Promise.race([delay(random.between(0, 1500)), first.exited]);
  await first.kill("SIGKILL");
  const { code, stderr } = await stage.cli(["daemon", "restore", archive, "--force"], { env });
  assert.equal(code, 0, stderr);
  assert.ok(exists(`${root}/config/config.yaml`) && exists(`${root}/data/transcripts`));
}

/** Before the kills: a task that is left only in a backup, which stays small. */
export async function keepForImport(stage) {
  const task = await stage.addTask({ steps: [command("greet", "echo kept")], check: false });
  await task.reaches("done");
  await task.act("archive");
  stage.kept = { task_id: task.id, path: `${stage.root}/kept.tar.gz` };
  await stage.ok("POST", "/v1/daemon/backup", { path: stage.kept.path });
  await stage.ok("DELETE", task.path);
}

export async function importTask(user) {
  const { kept } = user.stage;
  const task = new Task(user, kept.task_id);
  const before = task.heard("task.restored").length;
  const isImported = () => task.heard("task.restored")[before];
  // A crash can leave the transcripts without their task, and gc takes those away.
  const wasStored = async () => isImported() ?? void await user.ok("POST", "/v1/maintenance/gc");
  await user.ok("POST", "/v1/tasks/import", kept, { wasStored });
  await user.until(`task ${task.id} to be imported`, isImported);
  const runs = (await task.get("/steps")).filter(({ step_id }) => step_id === "greet");
  assert.equal(runs.length, 1);
  assert.match(await task.get(`/steps/${runs[0].id}/transcript`), /kept/);
  await user.once([`task ${task.id}`, "task.deleted"], "DELETE", task.path);
}
