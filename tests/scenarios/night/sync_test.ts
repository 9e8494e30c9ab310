import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { release, waitFor } from "../../kit/steps.ts";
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
