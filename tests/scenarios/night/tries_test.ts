import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { read, setCommands } from "../landing/support.ts";
import { doneJob, job, landsItself, waitsFor } from "./support.ts";

Deno.test("of three tries one is picked, the rest are kept in checkpoints, and what waited goes on", async () => {
  const run = `echo "try $VINCENT_TASK_ID" > answer; [ $VINCENT_TASK_ID != 1 ] || ${
    waitFor("never")
  }`;
  await using app = await startApp({ agent: [{ run, say: "\nAnswered.\nAt length.", cost: 0.5 }] });
  setCommands(app, { check: "grep -q try answer" });
  const notes = writeFile(`${app.scratch}/notes.txt`, "notes");
  const made = await app.json([
    "do",
    "Answer",
    "--tries",
    "3",
    "--land",
    "--detach",
    "--file",
    notes,
    "--branch",
    "answer",
  ]);
  assert.deepEqual(made.tries, { ids: [1, 2, 3], picked: null });
  const [slow, second, third] = made.tries.ids.map((id) => app.task(id));
  const next = await job(app, "cp answer copy", { after: [slow] });
  await second.reaches("done");
  assert.equal((await third.reaches("done")).branch_name, "answer-3");
  await app.agentCall(3);
  assert.ok(app.agentCalls().every(({ prompt }) => prompt.includes("notes.txt")));
  await waitsFor(next, [slow, "unfinished"]);
  assert.match((await app.refused(409, "POST", `${second.path}/land`)).message, /task pick 2/);

  const { stdout } = await app.cli(["task", "compare", "1"]);
  assert.match(
    stdout,
    /^2 +claude +done +passed +1 file, \+1 -0 .*\$0\.50+\n3 .*\n1 +claude +running/m,
  );
  assert.match(stdout, /task 3:\n.*Answered\.\n +At length\./s);

  await app.json(["task", "pick", "3"]);
  assert.match((await app.refused(409, "POST", `${third.path}/pick`)).message, /3 has been picked/);
  await landsItself(third);
  assert.equal(read(app, "answer"), "try 3\n");
  assert.deepEqual((await next.reaches("done")).after, [3]);
  assert.equal(next.read("copy"), "try 3\n");
  for (const loser of [slow, second]) {
    assert.equal((await loser.get()).state, "archived");
    assert.ok(!exists(loser.worktree));
  }
  app.git(["gc", "-q", "--prune=now"]);
  assert.match(await second.diff(), /^\+try 2$/m);
  await app.ok("DELETE", second.path);
  assert.deepEqual((await app.ok("GET", "/v1/stats")).picks, [{
    name: "claude",
    tries: 3,
    wins: 1,
  }]);

  const add = (...flags) => app.cli(["task", "add", "--title", "x", "--paused", ...flags]);
  const agents = ["--agent", "claude", "--agent", "codex"];
  assert.match(
    (await add(...agents, "--model", "opus")).stderr,
    /cannot be meant for claude and codex/,
  );
  assert.match((await add(...agents, "--tries", "6")).stderr, /makes 12 tries, and the most is 10/);
  assert.match((await add(...agents)).stdout, /its tries are tasks 5 and 6/);
  assert.equal((await app.task(6).get()).agent_override, "codex");
});

Deno.test("nobody is asked to pick while a try runs, nor to land what cannot land", async () => {
  await using app = await startApp();
  const first = await doneJob(app, "echo a > a");
  const tried = await job(app, waitFor("never"), { after: [first], tries: 2 });
  const [, other] = (await tried.get()).tries.ids.map((id) => app.task(id));
  const next = await job(app, "true", { after: [tried] });
  await until("the try to start", async () => (await tried.get()).base_sha);
  await other.act("cancel");
  await waitsFor(tried, [first, "unlanded"]);
  const idle = await doneJob(app, "true", { land: true });
  assert.equal((await idle.get()).to_review, false);
  assert.deepEqual((await next.get()).waits_for, [{ task_id: tried.id, reason: "unfinished" }]);

  await tried.act("cancel");
  const orphan = await doneJob(app, "cat a > b", { after: [first] });
  assert.match((await app.refused(409, "POST", `${first.path}/archive`)).hint, /discards/);
  await first.act("archive", { force: true });
  const { stdout } = await app.cli(["task", "show", `${orphan.id}`]);
  assert.match(stdout, /task edit \d+ --no-after/);
  assert.doesNotMatch(stdout, /task land/);
});
