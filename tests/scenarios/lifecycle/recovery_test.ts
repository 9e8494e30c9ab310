import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent, command, gate, waitFor } from "../../kit/steps.ts";
import { isAlive, pidIn, until } from "../../kit/wait.ts";
import {
  assertHas,
  editDatabase,
  failing,
  finished,
  hangOnce,
  held,
  hook,
  notePid,
  ONCE,
  passing,
  RESTARTED,
} from "./support.ts";

Deno.test("after kill -9, a restart ends the orphans and spends no retry", async (t) => {
  await using app = await startApp({
    config: { max_parallel_tasks: 10 },
    agent: [{ permission: "ls" }, "succeed"],
  });
  const add = (...steps) => app.addTask({ steps });
  const midStep = await add(passing("before"), command("work", hangOnce("step"), ONCE));
  const midCheck = await add(command("work", "true", { check: hangOnce("check"), ...ONCE }));
  const adrift = await add(command("work", `(sh -c '${hangOnce("child")}' &); ${hangOnce("top")}`));
  const unmarked = await add(
    command("work", `exec env -i SCRATCH="$SCRATCH" /bin/sh -c '${hangOnce("bare")}'`),
  );
  const pausing = await add(command("work", hangOnce("pausing")));
  const asking = await add(agent("work", "Go.", ONCE));
  const gated = await add(gate("review"));
  const backingOff = await add(failing("work", { max_retries: 1, retry_backoff: "1h" }));
  const blocked = await add(failing());

  const names = ["step", "check", "child", "top", "bare", "pausing"];
  const orphans = await Promise.all(names.map((name) => pidIn(`${app.scratch}/${name}`)));
  await app.ok("POST", `${midStep.path}/steps/work/status`, { message: "Half way" });
  await pausing.act("pause");
  await asking.reaches("awaiting_input");
  const resting = [
    await gated.reaches("awaiting_gate"),
    await backingOff.isHeld("retry_backoff"),
    await blocked.reaches("blocked"),
  ];
  await app.crash();
  assert.deepEqual(orphans.filter(isAlive), orphans);
  await app.start();

  await t.step("no orphan is left by the time the daemon answers", () => {
    assert.deepEqual(orphans.filter(isAlive), []);
  });

  await t.step("a finished step is not repeated, and a status outlives the crash", async () => {
    const { steps } = await midStep.reaches("done");
    assert.deepEqual(await midStep.history(), ["before succeeded", ...RESTARTED]);
    assert.deepEqual(steps.map((run) => run.status_message), [null, "Half way", null]);
  });

  await t.step("a step cut short in its check or at a question starts again", async () => {
    for (const task of [midCheck, adrift, unmarked, asking]) {
      assert.equal((await task.reaches("done")).pending_input, undefined);
      assert.deepEqual(await task.history(), RESTARTED);
    }
    assert.match(app.agentCalls()[1].prompt, /^Go\.\n\nYou were interrupted/);
  });

  await t.step("a pending pause takes effect", async () => {
    await pausing.reaches("paused");
    assert.deepEqual(await pausing.attempts(), ["interrupted"]);
  });

  await t.step("a gate, a hold and a block stay as they were", async () => {
    assert.deepEqual(await Promise.all([gated, backingOff, blocked].map((t) => t.get())), resting);
  });
});

Deno.test("a crash in the middle of a checkout, or of a cancel, leaves nothing behind", async () => {
  await using app = await startApp();
  const stubborn = `trap '' TERM; ${notePid("stubborn")}; ${waitFor("never")}`;
  const cancelled = await app.addTask({ steps: [command("work", stubborn)] });
  const orphans = [await pidIn(`${app.scratch}/stubborn`)];
  hook(app.repo, "post-checkout", `[ -e "$SCRATCH/hook" ] || rm README.md; ${hangOnce("hook")}`);
  const task = await app.addTask({ steps: [command("work", "cat README.md", ONCE)] });
  orphans.push(await pidIn(`${app.scratch}/hook`));
  await cancelled.act("cancel");

  await app.crashAndRestart();

  assert.deepEqual(orphans.filter(isAlive), []);
  await task.reaches("done");
  assert.deepEqual(await task.attempts(), ["succeeded"]);
  assert.equal((await cancelled.get()).state, "aborted");
});

Deno.test("a crash among creations keeps every acknowledged task, with its branch name", async () => {
  await using app = await startApp({ workflows: { quick: [passing()] } });
  const requests = Array.from(
    { length: 30 },
    () => app.addTask({ workflow: "quick", paused: true }),
  );
  const answers = Promise.allSettled(requests);
  await Promise.any(requests);

  await app.crashAndRestart();

  const rows = await app.ok("GET", "/v1/tasks");
  for (const { id, branch_name } of rows) assert.equal(branch_name, `vincent/${id}-fix-login`);
  for (const { value } of await answers) {
    assert.ok(!value || rows.some(({ id }) => id === value.id));
  }
});

Deno.test("recovery acts only on what it can prove and commit", async (t) => {
  await using app = await startApp();
  const task = await app.addTask({ steps: [command("work", hangOnce("step"), ONCE)] });
  const stale = await app.addTask({ steps: [held("never")] });
  const unreadable = await app.addTask({ steps: [passing()], paused: true });
  const foreign = await app.addTask({ steps: [passing()], paused: true });
  const faulty = await app.addTask({ steps: [passing()], paused: true });
  const [run] = await Promise.all([task.runs("work"), stale.runs("never")]);
  await pidIn(`${app.scratch}/step`);
  const bystander = new Deno.Command("sleep", { args: ["600"] }).spawn();
  await using _ = bystander;
  await app.crash();
  editDatabase(
    app,
    `UPDATE runs SET pid = ${bystander.pid}, spawned_at = ${Date.now()},
       process_identity = coalesce(process_identity, 'an earlier process') WHERE id = ${run.id};
     UPDATE tasks SET state = 'queued' WHERE id <> ${task.id};
     UPDATE snapshots SET yaml = 'steps: [' WHERE task_id = ${unreadable.id};
     UPDATE snapshots SET yaml = 'platforms: [windows]' || char(10) || yaml
       WHERE task_id = ${foreign.id};
     CREATE TRIGGER fault BEFORE INSERT ON runs WHEN new.task_id = ${faulty.id}
       BEGIN SELECT raise(ABORT, 'a freak fault'); END;
     CREATE TRIGGER refuse BEFORE UPDATE OF state ON tasks
       BEGIN SELECT raise(ABORT, 'no room'); END`,
  );

  await t.step("the daemon does not start if it cannot re-queue a task", async () => {
    const { code, stderr } = await app.cli(["daemon"]);
    assert.equal(code, 1);
    assert.match(stderr, /no room/);
  });

  editDatabase(app, "DROP TRIGGER refuse");
  await app.start();

  await t.step("the next start recovers it once", async () => {
    await task.reaches("done");
    assert.deepEqual(await task.history(), RESTARTED);
    await using events = await app.events("/v1/events?types=task.state_changed", 0);
    await events.sees(({ data }) => data.task_id === task.id && data.payload.to === "done");
    const own = events.frames.filter(({ data }) => data.task_id === task.id);
    assert.deepEqual(own.map(({ data }) => data.payload.to), [
      "running",
      "queued",
      "running",
      "done",
    ]);
  });

  await t.step("a process that has since been given the pid is left alone", () => {
    assert.ok(isAlive(bystander.pid));
  });

  await t.step("a task that cannot run blocks alone", async () => {
    assert.equal((await unreadable.blocks("invalid_snapshot")).worktree_path, null);
    assert.match((await foreign.blocks("platform_unsupported")).block_detail, /windows/);
    assert.match((await faulty.blocks("internal_error")).block_detail, /a freak fault/);
  });

  await t.step("a queued task with a run still open is not admitted", async () => {
    await finished(app);
    assertHas(await stale.get(), { state: "queued" });
    assert.deepEqual(await stale.attempts(), ["running"]);
  });

  await t.step("a task whose end cannot be stored ends once it can", async () => {
    editDatabase(
      app,
      `CREATE TRIGGER refuse BEFORE UPDATE OF state ON tasks WHEN old.state = 'running'
       BEGIN SELECT raise(ABORT, 'the disk is full'); END`,
    );
    const task = await app.addTask({ steps: [passing()] });
    await until("the cause to be logged", () => app.log().includes("the disk is full"));
    editDatabase(app, "DROP TRIGGER refuse");
    await task.reaches("done");
    assert.deepEqual(await task.attempts(), ["succeeded"]);
  });
});
