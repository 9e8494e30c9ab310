import { exists } from "../../kit/files.ts";
import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const BEGIN = ': > "$SCRATCH/begun"';

Deno.test("a stop names what it interrupts, and a drain lets that end and begins nothing", async () => {
  await using app = await startApp({ config: { max_parallel_tasks: 1 } });
  const task = await app.addTask({
    title: "Slow",
    steps: [command("one", waitFor("go")), command("two", BEGIN)],
  });
  const next = await app.addTask({ steps: [command("later", BEGIN)] });
  await task.runs("one");
  assert.match((await app.cli(["daemon", "stop"])).stdout, /^interrupting task 1 \(one\): Slow\n/);

  await app.start();
  await until("the second attempt", async () => (await task.steps())[1]?.pid);
  const answer = await app.ok("POST", "/v1/daemon/stop", { drain: true });
  assert.deepEqual(answer.running, [{ owner: "task", id: 1, title: "Slow", step: "one" }]);
  release(app, "go");
  await app.daemon.exited;
  assert.ok(!exists(`${app.scratch}/begun`));

  await app.start();
  await next.reaches("done");
  await task.reaches("done");
  assert.deepEqual(await task.history(), [
    "one interrupted interrupted",
    "one succeeded",
    "two succeeded",
  ]);
});

Deno.test("a pause can be withdrawn, and a cancelled task's work revised and landed", async () => {
  await using app = await startApp({
    agent: [{ run: "echo half > work", hang: true }, { run: "echo whole > work" }],
  });
  const task = await app.addTask({ steps: [agent("build", "Build"), command("ship", "true")] });
  await until(
    "some work",
    async () => (await app.api("GET", `/v1/tasks/${task.id}/diff`)).body.includes?.("half"),
  );
  assert.match((await app.cli(["task", "pause", task.id])).stdout, /when step 1 of 2 has ended/);
  const resumed = await task.act("resume");
  assert.deepEqual([resumed.state, resumed.pause_requested], ["running", false]);

  await task.act("cancel");
  await task.act("revise", { prompt: "Finish it" });
  await until("the revision", async () => (await task.history()).includes("__revise succeeded"));
  await task.reaches("aborted");
  await app.cli(["task", "land", task.id]);
  assert.equal(app.git(["show", "main:work"]), "whole");
  assert.match((await app.cli(["task", "ls"])).stdout, /landed/);
});

Deno.test("do --here takes the branch and its edits along, and leaves them", async () => {
  await using app = await startApp({
    agent: [{ run: "cat README.md new > seen; test -e .env || echo none >> seen" }],
  });
  app.git(["switch", "-qc", "feature"]);
  writeFile(`${app.repo}/README.md`, "edited\n");
  writeFile(`${app.repo}/new`, "untracked\n");
  writeFile(`${app.repo}/.env`, "KEY=1\n");
  app.git(["add", "README.md"]);
  const before = app.git(["status", "--short"]);

  const { stderr } = await app.cli(["do", "Look", "--here", "--paused", "--priority", "3"], {
    cwd: app.repo,
  });
  assert.match(stderr, /starts without .*\.env/);
  assert.equal(app.git(["status", "--short"]), before);
  app.git(["commit", "-qm", "Later"]);
  const task = app.task(1);
  await task.act("resume");
  const done = await task.reaches("done");
  assert.deepEqual([done.base_branch, done.priority], ["feature", 3]);
  assert.equal(task.read("seen"), "edited\nuntracked\nnone\n");
});
