import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { agent } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { PROJECT, WORK } from "./support.ts";

const TESTS = { "tests/a.sh": "a\n", "src/b.test.js": "b\n", "app/[id].js": "c\n", "src/b.js": "" };

Deno.test("protected paths are put back, however they were changed, and the agent is told", async () => {
  const project = 'protect: ["tests/*", "*.test.js", "app/[id].js", "!tests/free"]\n';
  const run = "git rm -q tests/a.sh; mkdir tests; touch tests/new tests/free; " +
    "echo x | tee src/b.test.js 'app/[id].js' src/b.js; git add -A; git commit -qm All";
  await using app = await startApp({
    files: { ...TESTS, [PROJECT]: project },
    agent: [{ run }, WORK],
  });
  const task = await app.addTask();

  await task.reaches("done");

  assert.deepEqual(await task.history(), ["run failed protected_changed", "run succeeded"]);
  assert.match(
    app.agentCalls()[1].prompt,
    /put back: app\/\[id\]\.js, src\/b\.test\.js, tests\/a\.sh, tests\/new\n/,
  );
  const changed = (await task.diff()).match(/(?<=^diff --git a\/)\S+/gm);
  assert.deepEqual(changed, ["src/b.js", "tests/free", "work"]);
});

Deno.test("an attempt that fails or is cut short cannot leave its change for the next", async () => {
  const tamper = { run: "echo x > tests/a.sh" };
  await using app = await startApp({
    files: TESTS,
    agent: [
      { ...tamper, error: "Oh." },
      { run: "echo y > tests/a.sh; touch begun", hang: true },
      WORK,
    ],
  });
  const task = await app.addTask({
    steps: [agent("fix", "Fix.", { protect: "tests", max_retries: 1 })],
  });
  await until("the second attempt", () => exists(`${task.worktree}/begun`));

  await app.crashAndRestart();

  const { block_detail } = await task.blocks("protected_changed");
  assert.equal(task.read("tests/a.sh"), "a\n");
  const [, trees] = /git diff (\w+ \w+)/.exec(block_detail);
  assert.match(app.git(["diff", ...trees.split(" ")]), /^\+y$/m);
});

Deno.test("what a merge of the base brings to a protected path is not the agent's change", async () => {
  await using app = await startApp({
    files: { ...TESTS, [PROJECT]: "protect: tests/\n" },
    agent: ["succeed", { run: "git merge -q main" }],
  });
  const task = await app.addTask();
  await task.reaches("done");
  app.commit({ "tests/a.sh": "newer\n" });

  await task.act("follow_up", { prompt: "Merge main." });

  await task.reaches("done");
  assert.equal(task.read("tests/a.sh"), "newer\n");
});
