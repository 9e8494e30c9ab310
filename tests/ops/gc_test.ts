import assert from "node:assert/strict";
import { KeyedLock } from "../../src/base/lock.ts";
import { lines, output } from "../cli/expect.ts";
import { startApp } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { command, gate, release, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";

const gc = (app, body) => app.ok("POST", "/v1/maintenance/gc", body);

const verdicts = (app, { orphans }) =>
  Object.fromEntries(orphans.map((orphan) => [
    orphan.path.slice(app.dataDir.length + 1),
    orphan.skip_reason ?? (orphan.removed ? "removed" : "removable"),
  ]));

function strayWorktree(app, name, repo = app.repo) {
  const path = `${app.dataDir}/worktrees/${name}`;
  app.git(["worktree", "add", "-q", "-b", `stray-${name}`, path], repo);
  return path;
}

Deno.test("gc", async (t) => {
  await using app = await startApp();
  const worktrees = `${app.dataDir}/worktrees`;
  const task = await app.addTask({ steps: [command("a", "echo hello"), gate("review")] });
  await task.reaches("awaiting_gate");

  await t.step("finds nothing where every entry has its task", async () => {
    assert.equal(await output(app, ["gc"]), lines("nothing to reclaim"));
  });

  strayWorktree(app, "90");
  writeFile(`${strayWorktree(app, "91")}/notes.txt`, "unsaved");
  const detached = strayWorktree(app, "92");
  app.git(["checkout", "-q", "--detach"], detached);
  app.commit({ "only-here.txt": "precious" }, detached);
  const lost = app.makeRepo("lost");
  strayWorktree(app, "93", lost);
  Deno.removeSync(lost, { recursive: true });
  app.git(["clone", "-q", app.repo, `${worktrees}/clone`]);
  writeFile(`${worktrees}/file`, "x");
  Deno.symlinkSync(app.repo, `${worktrees}/link`);
  writeFile(`${app.dataDir}/transcripts/77/0-1.jsonl`, "x".repeat(2048));
  const kept = {
    "worktrees/91": "worktree_dirty",
    "worktrees/92": "worktree_dirty",
    "worktrees/93": "dirty_unknown",
    "worktrees/clone": "dirty_unknown",
    "worktrees/file": "not_a_directory",
    "worktrees/link": "not_a_directory",
  };

  await t.step("a restart logs orphans, and listing them removes none", async () => {
    await app.crashAndRestart();
    await until("the count", async () => (await app.ok("GET", "/v1/info")).orphans === 8);
    assert.match(app.log(), /level=WARN msg="found an orphan.*path=\S+transcripts\/77\n/);
    const listed = await app.ok("GET", "/v1/maintenance/orphans");
    const removable = { "worktrees/90": "removable", "transcripts/77": "removable" };
    assert.deepEqual(verdicts(app, listed), { ...kept, ...removable });
    assert.deepEqual(listed.orphans.map((o) => o.task_id), [90, 91, 92, 93, null, null, null, 77]);
    const text = await output(app, ["gc", "--dry-run", "--force"]);
    assert.match(text, /^KIND +PATH +SIZE +STATUS\n.*\/91 +\S+ +would remove\n/s);
    assert.match(
      text,
      /\/77 +2.0KB +would remove\ndry run: 8 orphans, \S+ — nothing removed\n$/,
    );
    assert.deepEqual(await app.ok("GET", "/v1/maintenance/orphans"), listed);
  });

  await t.step("removes only what can lose no work", async () => {
    const result = await gc(app);
    const removed = { "worktrees/90": "removed", "transcripts/77": "removed" };
    assert.deepEqual(verdicts(app, result), { ...kept, ...removed });
    assert.equal(result.reclaimed_bytes, result.orphans[0].bytes + 2048);
    assert.ok(!exists(`${worktrees}/90`) && exists(`${detached}/only-here.txt`));
  });

  await t.step("with force keeps files, links, branches and the task's own", async () => {
    const text = await output(app, ["gc", "--force"]);
    assert.match(text, /skipped: not_a_directory\nreclaimed 4 of 6 orphans, \S+ freed\n$/);
    const left = [...Deno.readDirSync(worktrees)].map(({ name }) => name).sort();
    assert.deepEqual(left, ["1", "file", "link"]);
    assert.ok(exists(`${app.repo}/README.md`) && exists(`${app.dataDir}/transcripts/1`));
    assert.match(app.git(["branch"]), /stray-90/);
    assert.doesNotMatch(app.git(["worktree", "list"]), /worktrees\/9\d/);
  });

  await t.step("only reports a worktree that is gone", async () => {
    Deno.removeSync(task.worktree, { recursive: true });
    const mismatch = { task_id: 1, path: task.worktree, state: "awaiting_gate" };
    assert.deepEqual((await gc(app)).mismatches, [mismatch]);
    assert.match(
      await output(app, ["gc"]),
      /\ntask 1 \(waiting for review\) records a worktree that/,
    );
    assert.equal((await task.get()).worktree_path, task.worktree);
  });
});

Deno.test("a worktree is its task's while it is being made, and when that failed", async () => {
  await using app = await startApp();
  const hook = `#!/bin/sh\ntouch "$SCRATCH/began"\n${waitFor("go")}\nexit 1\n`;
  writeFile(`${app.repo}/.git/hooks/post-checkout`, hook, 0o755);
  const task = await app.addTask({ steps: [command("a", "true")] });
  await until("the checkout", () => exists(`${app.scratch}/began`));

  const sweep = gc(app, { force: true });
  assert.deepEqual((await app.ok("GET", "/v1/maintenance/orphans")).orphans, []);
  release(app, "go");
  assert.deepEqual((await sweep).orphans, []);
  await task.blocks("git_error");
  assert.deepEqual((await gc(app, { force: true })).orphans, []);
  assert.ok(exists(task.worktree));
});

Deno.test("a task waits for gc before it makes its worktree", async () => {
  await using app = await startApp();
  // Git runs this filter when it looks at the orphan, which holds gc up.
  app.commit({ ".gitattributes": "README.md filter=slow\n" });
  const stray = strayWorktree(app, "1");
  app.git(["config", "filter.slow.clean", `touch "$SCRATCH/began"; ${waitFor("go")}; cat`]);
  Deno.utimeSync(`${stray}/README.md`, 1, 1);
  const sweep = gc(app);
  await until("gc to be under way", () => exists(`${app.scratch}/began`));

  const task = await app.addTask({ steps: [command("a", "true")] });
  await task.reaches("running");
  // Once a later task has its branch, this one has had time to find the orphan in its way.
  const later = await app.addTask({ steps: [command("a", "true")] });
  const { branch_name } = await later.get();
  await until("the later task's branch", () => app.git(["branch", "--list", branch_name]));
  release(app, "go");
  assert.equal((await sweep).reclaimed, 1);
  await task.reaches("done");
  await later.reaches("done");
});

Deno.test("a job that runs alone has no other beside it, even when it fails", async () => {
  const lock = new KeyedLock();
  const order = [];
  const job = (name) => async () => {
    order.push(name);
    await new Promise((resolve) => setTimeout(resolve));
    order.push(name);
    if (name === "alone") throw new Error("failed");
  };
  await Promise.allSettled([
    lock.run(1, job("a")),
    lock.runAlone(job("alone")),
    lock.run(2, job("b")),
  ]);
  assert.deepEqual(order, ["a", "a", "alone", "alone", "b", "b"]);
});
