import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, commitFile } from "../../kit/steps.ts";
import { ended, pidIn } from "../../kit/wait.ts";
import { finished, hangOnce, hook } from "../lifecycle/support.ts";
import * as s from "./support.ts";

const NO_TOKENS = "! git diff --cached | grep TOKEN";

Deno.test("uncommitted work and the pre-commit hook", async (t) => {
  await using app = await startApp({
    agent: [{ when: "Correct", run: "echo clean > draft" }, {
      run: "echo TOKEN > draft; touch also",
    }],
  });
  const preCommit = (script) => hook(app.repo, "pre-commit", script);

  await t.step(
    "a refusal stops the landing, with the hook's words and nothing staged",
    async () => {
      const task = await s.taskThat(app, "echo TOKEN=1 > settings");
      preCommit(NO_TOKENS);
      assert.match((await s.failsToLand(task, "hook_refused")).detail, /refused.*\n\+TOKEN=1/);
      assert.equal(s.status(app, task.worktree), "?? settings");
    },
  );

  await t.step("it does not see what is excluded, nor run for what is committed", async () => {
    preCommit("");
    const committed = await s.taskThat(app, commitFile("committed"));
    preCommit("exit 1");
    await s.lands(committed);
    preCommit(NO_TOKENS);
    await s.lands(await s.taskThat(app, "echo TOKEN > out; touch in"), { exclude: ["out"] });
  });

  for (const [name, staging] of [["staged", "git add -A"], ["unstaged", "true"]]) {
    await t.step(`a change of its own, ${name}, stops the landing once`, async () => {
      const task = await s.taskThat(app, `echo messy > ${name}`);
      preCommit(`echo tidy > ${name}; ${staging}`);
      assert.deepEqual((await s.failsToLand(task, "hook_refused")).paths, [name]);
      await s.lands(task);
      assert.equal(s.read(app, name), "tidy\n");
    });
  }

  await t.step("a hook that hangs ends with a cancelled landing, or after a crash", async () => {
    const task = await s.taskThat(app, "touch slow");
    preCommit(hangOnce("first"));
    await task.act("land");
    const first = await pidIn(`${app.scratch}/first`);
    await app.cli(["task", "land", task.id, "--cancel"]);
    await ended(first);
    assert.equal((await s.outcome(task)).land_failure.reason, "canceled");

    preCommit(hangOnce("second"));
    await task.act("land");
    const second = await pidIn(`${app.scratch}/second`);
    await app.crashAndRestart();
    await ended(second);
    await s.landed(task);
  });

  await t.step("a revision commits no earlier work that the hook refuses", async () => {
    const task = await finished(app, { steps: [agent("write", "Go")] });
    preCommit(NO_TOKENS);
    await task.act("revise", { prompt: "Correct" });
    await task.reaches("done");
    assert.doesNotMatch(app.git(["log", "-p", "main..HEAD"], task.worktree), /TOKEN/);
    assert.equal(s.status(app, task.worktree), "");
  });

  await t.step(
    "under core.hooksPath it is the checkout's, whatever the task made of it",
    async () => {
      writeFile(`${app.repo}/my hooks/pre-commit`, `${NO_TOKENS}\n`, 0o755);
      preCommit("");
      app.commit({});
      app.git(["config", "core.hooksPath", "my hooks"]);
      const task = await s.taskThat(app, "echo true > 'my hooks/pre-commit'; echo TOKEN > leak");
      await s.failsToLand(task, "hook_refused");
    },
  );
});
