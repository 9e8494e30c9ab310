import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { startApp } from "../kit/app.ts";
import { denoCache, launch, ROOT } from "../kit/program.ts";
import { until } from "../kit/wait.ts";
import { ON, PolledTrigger, reaction } from "./support.ts";

const DYING = [
  ...[Deno.execPath(), "run", "-A", "--no-check", `--config=${ROOT}/deno.json`],
  `${ROOT}/tests/triggers/dying-daemon.ts`,
];

function query(app, sql) {
  const db = new DatabaseSync(`${app.dataDir}/vincent.db`, { timeout: 10_000 });
  try {
    return db.prepare(sql).all().map((row) => Object.values(row).join(" "));
  } finally {
    db.close();
  }
}

Deno.test("killed after every commit of every kind of delivery, each event acts once", async () => {
  await using app = await startApp(ON);
  const done = await app.addTask({ title: "done", workflow: "quick", branch_name: "done" });
  const stuck = await app.addTask({ title: "stuck", workflow: "stuck", branch_name: "stuck" });
  const triggers = Object.entries({
    latest: { overrun: "cancel_previous" },
    serial: { overrun: "queue_serial" },
    more: { action: reaction("follow_up", { prompt: "More" }) },
    again: { action: reaction("retry") },
    stop: { action: reaction("cancel"), on_fire: "create" },
  }).map(([id, keys]) => new PolledTrigger(app, id, keys));
  const [latest, serial, more, again, stop] = triggers;
  await Promise.all([
    done.reaches("done"),
    stuck.reaches("blocked"),
    ...triggers.map((t) => t.polled()),
  ]);
  latest.feed({ id: "first" });
  serial.feed({ id: "ahead" }, { id: "held" });
  await latest.fired(1);
  const ahead = await app.task((await serial.fired(1))[0].task_id).get();
  const cursors = () => query(app, "SELECT cursor FROM trigger_state ORDER BY trigger_id").join("");
  await until("both cursors", () => cursors() === '"0""1""0""2""0"');
  await app.stop();

  latest.feed({ id: "second" });
  more.feed({ id: "1", branch: "done" });
  again.feed({ id: "1", branch: "stuck" });
  stop.feed({ id: "1", branch: ahead.branch_name });
  const env = { ...app.env, DENO_DIR: denoCache() };
  // Two commits to cancel and create, one for each reaction and the release, and four cursors.
  for (let life = 0; life < 10; life++) {
    const daemon = launch(DYING, { cwd: app.repo, env });
    try {
      await until(`life ${life} to end`, () => daemon.code !== undefined);
    } finally {
      await daemon.kill("SIGKILL");
    }
    assert.equal(daemon.code, 137, daemon.stderr);
  }
  Deno.removeSync(`${app.dataDir}/daemon.json`);

  assert.equal(cursors(), '"1""2""1""2""1"');
  assert.deepEqual(
    query(app, "SELECT title, state, extra_work ->> 'rounds' FROM tasks ORDER BY title"),
    [
      ...["ahead aborted 0", "done paused 1", "first aborted 0"],
      ...["held paused 0", "second paused 0", "stuck paused 0"],
    ],
  );
  const acts =
    "SELECT trigger_id, event_id, outcome FROM trigger_deliveries WHERE outcome <> 'deduped'";
  assert.deepEqual(query(app, acts).sort(), [
    ...["again 1 fired", "latest first fired", "latest second fired", "more 1 fired"],
    ...["serial ahead fired", "serial held fired", "serial held queued", "stop 1 fired"],
  ]);
});
