import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, gate, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { BREAK, CHECK, FIX, land, PROJECT, WORK } from "./support.ts";

const files = { [PROJECT]: CHECK };

Deno.test("an agent that breaks the project's check is sent back with its output", async () => {
  await using app = await startApp({ files, agent: [BREAK, FIX] });
  const task = await app.addTask();

  const done = await task.reaches("done");

  assert.deepEqual(await task.history(), ["run failed check_failed", "run succeeded"]);
  assert.match(app.agentCalls()[1].prompt, /check: test ! -e broken[^]*FAILED, it is broken/);
  assert.equal(done.checked, "passed");
  assert.match(done.check_detail, /\(from \.vincent\/project\.yaml\)$/);
});

Deno.test("after two returns the task blocks, and says that its base passes", async () => {
  await using app = await startApp({ files, agent: [BREAK, "succeed"] });
  const task = await app.addTask();

  const blocked = await task.blocks("check_failed");

  assert.equal(app.agentCalls().length, 3);
  assert.equal(blocked.checked, "failed");
  assert.match(blocked.block_detail, /It passes on main \(\w{7}\), where the task started/);
  assert.equal(app.git(["worktree", "list"]).split("\n").length, 2);
  await task.act("skip");
  assert.equal((await task.reaches("done")).checked, "failed");
});

Deno.test("a block says so if the base, set up and torn down alike, fails too", async () => {
  const project = `setup: touch ready\nteardown: echo "$PWD" >> "$SCRATCH/torn"\n` +
    `check: test -e ready || exit 127; exit 1\n`;
  await using app = await startApp({ files: { [PROJECT]: project }, agent: [WORK] });
  const task = await app.addTask();

  const { block_detail } = await task.blocks("check_failed");

  assert.match(block_detail, /It fails on main \(\w{7}\), where the task started, too\.\n/);
  assert.match(Deno.readTextFileSync(`${app.scratch}/torn`), /^[^\n]*landings\/1\n$/);
});

Deno.test("an agent's own failure is not retried for the check's sake", async () => {
  await using app = await startApp({ files, agent: [BREAK, "fail"] });
  const task = await app.addTask();
  await task.blocks("nonzero_exit");
  assert.equal(app.agentCalls().length, 2);
});

Deno.test("an agent that changes nothing runs no check, even on a broken base", async () => {
  await using app = await startApp({ files: { ...files, broken: "" } });
  const done = await (await app.addTask()).reaches("done");
  assert.deepEqual([done.checked, done.check_detail], [
    "none",
    "the last agent to run changed nothing",
  ]);
});

Deno.test("what an agent changed before a crash is checked after it", async () => {
  await using app = await startApp({ files, agent: [{ ...BREAK, hang: true }, "succeed", FIX] });
  const task = await app.addTask();
  await until("the file", () => Deno.stat(`${task.worktree}/broken`).catch(() => false));

  await app.crashAndRestart();

  await task.reaches("done");
  assert.deepEqual(await task.attempts(), ["interrupted", "failed", "succeeded"]);
});

Deno.test("follow-up prompts and revisions are checked, and other steps only if they ask", async () => {
  await using app = await startApp({ files, agent: [BREAK, WORK, FIX, BREAK, FIX] });
  const task = await app.addTask({ steps: [agent("write", "Write.")] });
  assert.equal((await task.reaches("done")).checked, "none");

  await task.act("follow_up", { prompt: "More." });
  assert.equal((await task.reaches("done")).checked, "passed");
  await task.act("revise", { prompt: "Better." });
  assert.equal((await task.reaches("done")).checked, "passed");

  assert.deepEqual(await task.attempts(), [
    "succeeded",
    "failed",
    "succeeded",
    "failed",
    "succeeded",
  ]);
});

Deno.test("a step runs its own check, then the project's", async () => {
  await using app = await startApp({ files, agent: [BREAK, FIX] });
  const step = agent("write", "Write.", { check: "true", project_check: true, max_retries: 0 });
  const task = await app.addTask({ steps: [step, gate("review")] });
  const { checked, check_detail } = await task.reaches("awaiting_gate");
  assert.equal(checked, "passed");
  assert.match(check_detail, /^true \(step write\); test ! -e broken/);
});

Deno.test("--check replaces the project's check for the agent, and not for the landing", async () => {
  await using app = await startApp({ files, agent: [BREAK] });
  const add = (...flags) => app.json(["task", "add", "--title", "T", ...flags]);

  const given = app.task((await add("--check", "test -e broken")).id);
  const none = app.task((await add("--no-check")).id);

  assert.equal((await given.reaches("done")).check_detail, "test -e broken (given with the task)");
  assert.equal((await none.reaches("done")).checked, "none");
  for (const task of [given, none]) {
    assert.equal((await land(app, task)).land_failure.reason, "check_failed");
  }
});

Deno.test("a check that no step would run, or a blank one, is refused", async () => {
  await using app = await startApp({ workflows: { plain: [command("one", "true")] } });
  const refused = (more) =>
    app.refused(400, "POST", "/v1/tasks", { project_id: app.project.id, title: "T", ...more });
  assert.match((await refused({ workflow: "plain", check: "true" })).hint, /project_check: true/);
  assert.match((await refused({ check: " " })).message, /the check is empty/);
});

Deno.test("the check is the base's, whatever is checked out and whatever the agent writes", async () => {
  const rewrite = { run: `touch broken && echo 'check: "true"' > ${PROJECT}` };
  await using app = await startApp({ files, agent: [rewrite] });
  app.git(["checkout", "-qb", "lenient"]);
  app.commit({ [PROJECT]: 'check: "true"\n' });
  const task = await app.addTask();

  await task.blocks("check_failed");

  await task.act("skip");
  await task.reaches("done");
  assert.equal((await land(app, task)).land_failure.reason, "check_failed");
});

Deno.test("a project file that git does not track holds on any branch; another branch's does not", async () => {
  await using app = await startApp({ agent: [WORK] });
  app.git(["checkout", "-qb", "other"]);
  writeFile(`${app.repo}/${PROJECT}`, CHECK);
  assert.equal((await (await app.addTask()).reaches("done")).checked, "passed");
  app.commit({});
  assert.equal((await (await app.addTask()).reaches("done")).checked, "none");
});

Deno.test("a check goes stale when the files change, by a step or by hand, and not by a commit", async () => {
  await using app = await startApp({ files, agent: [WORK] });
  const task = await app.addTask();
  await task.reaches("done");
  const listed = (checked) =>
    until(
      `a listing to say ${checked}`,
      async () => (await app.ok("GET", "/v1/tasks"))[0].checked === checked,
    );

  await task.act("follow_up", { run: "git add -A && git commit -qm Work" });
  assert.equal((await task.reaches("done")).checked, "passed");
  writeFile(`${task.worktree}/by-hand`, "");
  await listed("stale");
  Deno.removeSync(`${task.worktree}/by-hand`);
  assert.equal((await task.get()).checked, "passed");
  await task.act("follow_up", { run: "echo y >> work" });
  assert.equal((await task.reaches("done")).checked, "stale");

  assert.equal((await land(app, task)).checked, "passed");
  assert.equal((await task.act("archive")).checked, "passed");
});

Deno.test("one check that passes does not hide another's failure on the same files", async () => {
  await using app = await startApp();
  const task = await app.addTask({
    steps: [
      command("lint", "true", { check: "false", allow_failure: true, max_retries: 0 }),
      command("test", "true", { check: "true" }),
    ],
  });
  const { checked, check_detail } = await task.reaches("done");
  assert.deepEqual([checked, check_detail], ["failed", "false (step lint)"]);
});

Deno.test("what the project's check leaves behind is not the task's work", async () => {
  await using app = await startApp({
    files: { [PROJECT]: "check: date > report.log\n" },
    agent: [WORK],
  });
  const task = await app.addTask();
  assert.equal((await task.reaches("done")).checked, "passed");
  assert.doesNotMatch(await task.diff(), /report/);
});

Deno.test("what a person writes while the check runs is kept, and checked", async () => {
  const check = `check: |\n  test ! -e broken\n  touch "$SCRATCH/begun"\n  ${waitFor("go")}\n`;
  await using app = await startApp({ files: { [PROJECT]: check }, agent: [WORK, FIX] });
  const task = await app.addTask();
  await until("the check", () => Deno.stat(`${app.scratch}/begun`).catch(() => false));

  writeFile(`${task.worktree}/notes.md`, "mine\n");
  writeFile(`${task.worktree}/broken`, "");
  release(app, "go");

  assert.equal((await task.reaches("done")).checked, "passed");
  assert.deepEqual(await task.history(), ["run failed check_failed", "run succeeded"]);
  assert.match(await task.diff(), /b\/notes\.md/);
});

Deno.test("files that change during every check are not called passed", async () => {
  const restless = { [PROJECT]: "check: echo x >> work\n" };
  await using app = await startApp({ files: restless, agent: [WORK] });
  assert.equal((await (await app.addTask()).reaches("done")).checked, "stale");
});

Deno.test("a landing's check does not vouch for files that it left out", async () => {
  await using app = await startApp({ files, agent: [{ run: "touch broken work" }] });
  const task = app.task((await app.json(["task", "add", "--title", "T", "--no-check"])).id);
  await task.reaches("done");

  await app.cli(["task", "land", task.id, "--exclude", "broken"]);

  assert.equal((await task.get()).checked, "stale");
  Deno.removeSync(`${task.worktree}/broken`);
  assert.equal((await task.get()).checked, "passed");
});

Deno.test("a check that hangs fails by its timeout, and one that is cancelled judges nothing", async () => {
  const hanging = { [PROJECT]: `check: |\n  touch "$SCRATCH/begun"\n  ${waitFor("go")}\n` };
  await using app = await startApp({ files: hanging, agent: [WORK] });
  const cancelled = await app.addTask();
  await until("the check", () => Deno.stat(`${app.scratch}/begun`).catch(() => false));
  await cancelled.act("cancel");

  const step = agent("write", "Write.", { project_check: true, check_timeout: "200ms" });
  const slow = await (await app.addTask({ steps: [step] })).blocks("check_failed");

  assert.match(slow.block_detail, /The check ran past its timeout/);
  assert.equal((await cancelled.get()).checked, "none");
  release(app, "go");
});

Deno.test("a setup stops at its first failing command, even on one line", async () => {
  await using app = await startApp({ files: { [PROJECT]: "setup: false; true\n" } });
  await (await app.addTask()).blocks("setup_failed");
});
