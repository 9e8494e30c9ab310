import assert from "node:assert/strict";
import { which } from "../../../src/process/which.ts";
import { startApp } from "../../kit/app.ts";
import { namesIn } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { lands, read, setCommands, status } from "../landing/support.ts";
import { doneJob, filesInDiff, NUMBERS, redo, setLine } from "./support.ts";

Deno.test("a sync brings in the base and a revised predecessor, sets up and checks again", async () => {
  await using app = await startApp({ files: { numbers: NUMBERS } });
  setCommands(app, {
    setup: 'echo made > lock; echo x >> "$SCRATCH/setup-$VINCENT_TASK_ID"',
    check: "test ! -e bad",
  });
  const first = await doneJob(app, setLine(2, "draft"));
  const second = await doneJob(app, `${setLine(10, "second")}; echo k > id_rsa`, {
    after: [first],
  });
  await redo(first, setLine(2, "final"));
  app.commit({ news: "news\n", lock: "made\n" });

  const synced = await app.cli(["task", "sync", "2"]);
  assert.equal(synced.code, 0, synced.stdout + synced.stderr);
  assert.match(synced.stdout, /checked +passed/);
  assert.match(second.read("numbers"), /^1\nfinal\n3\n.*\nsecond\n/s);
  assert.equal(second.read("news"), "news\n");
  assert.deepEqual(await filesInDiff(second), ["id_rsa", "numbers"]);
  assert.equal(status(app, second.worktree), "?? id_rsa");
  assert.equal(Deno.readTextFileSync(`${app.scratch}/setup-2`), "x\nx\n");
  const again = await second.act("sync");
  assert.deepEqual([again.up_to_date, again.state], [true, "done"]);

  await lands(first);
  await lands(second, { exclude: ["id_rsa"], strategy: "rebase" });
  assert.equal(read(app, "numbers"), second.read("numbers"));
  assert.doesNotMatch(app.git(["log", "-p", "main"]), /draft/);

  const landedAlready = await app.cli(["task", "sync", "1"]);
  assert.match(landedAlready.stdout, /landed +on main/);
  assert.doesNotMatch(landedAlready.stdout, /task land/);

  // Work that was squashed does not conflict with what the task has since done to it.
  await redo(first, setLine(2, "revised"));
  app.commit({ bad: "" });
  await first.act("sync");
  assert.match((await first.blocks("check_failed")).block_detail, /vincent task say 1/);
  assert.match(await first.diff(), /^-final\n\+revised$/m);
  assert.deepEqual(await filesInDiff(first), ["numbers"]);
  assert.equal((await first.act("skip")).checked, "failed");
  assert.deepEqual(app.agentCalls(), []);
});

Deno.test("a conflict changes nothing unless an agent resolves it, across a crash too", async () => {
  await using app = await startApp({
    files: { numbers: NUMBERS },
    agent: [
      { run: setLine(2, "task") },
      { run: "echo stray > stray; git commit -qam 'With markers'" },
      { run: `echo half > numbers; ${waitFor("never")}` },
      { run: `git checkout -q --theirs numbers; ${setLine(2, "both")}` },
    ],
  });
  const task = await app.addTask();
  await task.reaches("done");
  app.commit({ numbers: NUMBERS.replace("2\n", "base\n"), news: "news\n" });
  const before = [status(app, task.worktree), await task.diff()];
  const refused = await app.cli(["task", "sync", "1"]);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /in: numbers\n.*vincent task sync 1 --resolve/);
  assert.deepEqual([status(app, task.worktree), await task.diff()], before);

  await task.act("sync", { resolve: true });
  assert.match((await task.blocks("merge_conflict")).block_detail, /left conflict markers/);
  assert.deepEqual([status(app, task.worktree), await task.diff()], ["", before[1]]);

  await task.act("retry");
  await app.agentCall(3);
  await app.crashAndRestart();
  await task.reaches("done");
  release(app, "never");
  assert.match(await task.diff(), /^-base\n\+both$/m);
  assert.deepEqual(await filesInDiff(task), ["numbers"]);

  // Going back to before the sync takes its start back too.
  await task.act("rewind", { to: "run", paused: true });
  assert.equal(await task.diff(), "");
});

Deno.test("a sync's check that has passed does not run again after a crash", async () => {
  // While `held` exists, each git command waits there until the test lets it go.
  await using app = await startApp({}, ({ root, env }) => {
    const wait = `touch "$held" 2>/dev/null; while [ -e "$held" ]; do sleep 0.01; done`;
    const script = `#!/bin/sh\nheld=$SCRATCH/held/$$; ${wait}\nexec ${which("git", env)} "$@"\n`;
    writeFile(`${root}/bin/git`, script, 0o755);
    env.PATH = `${root}/bin:${env.PATH}`;
  });
  const held = `${app.scratch}/held`;
  const task = await doneJob(app, "echo work > work");
  setCommands(app, { check: `test -e "${held}.before" || mkdir "${held}"` });
  app.commit({ news: "news\n" });
  await task.act("sync");
  const syncs = async () =>
    (await task.steps()).filter(({ step_id }) => step_id === "__sync").map(({ state }) => state);
  await until("the check to have passed", async () => {
    const waiting = namesIn(held);
    if ((await syncs()).includes("succeeded")) return true;
    for (const name of waiting) Deno.removeSync(`${held}/${name}`);
  });
  await app.crash();
  Deno.renameSync(held, `${held}.before`);
  await app.start();
  const { checked } = await task.reaches("done");
  assert.deepEqual([await syncs(), checked], [["succeeded"], "passed"]);
});
