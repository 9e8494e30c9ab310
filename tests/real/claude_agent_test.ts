import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { agent } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { CLIS } from "./kit/clis.ts";
import { startWithCli } from "./kit/setup.ts";

const { claude } = CLIS;

Deno.test("Claude Code edits a file, fails a check, is told why, and passes", async () => {
  await using app = await startWithCli("claude");
  app.model.script(
    claude.write("answer.txt", "41\n"),
    { say: "I wrote 41." },
    claude.shell("echo 42 > answer.txt"),
    { say: "It is 42 now." },
  );
  const check = `grep -qx 42 answer.txt || { echo "wanted 42, found $(cat answer.txt)"; exit 1; }`;

  const task = await app.addTask({
    steps: [agent("fix", "Write the answer.", { check, max_retries: 1 })],
  });
  await task.reaches("done");

  assert.deepEqual(await task.history(), ["fix failed check_failed", "fix succeeded"]);
  assert.equal(task.read("answer.txt"), "42\n");
  assert.ok(!exists(`${app.repo}/answer.txt`));
  const told = app.model.requests.map((request) => request.includes("wanted 42, found 41"));
  assert.deepEqual(told, [false, false, true, true]);

  const runs = await task.steps();
  for (const run of runs) {
    assert.deepEqual([run.input_tokens, run.output_tokens], [200, 40]);
    assert.ok(run.cost_usd > 0);
  }
  const shown = await app.cli(["task", "show", task.id]);
  assert.match(shown.stdout, /\$0\.00[1-9]/);
  const first = await app.cli(["task", "transcript", task.id, "--step", runs[0].id]);
  assert.match(first.stdout, /Write.*answer\.txt[^]*I wrote 41\.[^]*wanted 42, found 41/);
  const last = await app.cli(["task", "transcript", task.id]);
  assert.match(last.stdout, /Bash.*echo 42 > answer\.txt[^]*It is 42 now\.[^]*\$0\.00[1-9]/);
});

const QUESTION = {
  tool: "AskUserQuestion",
  input: {
    questions: [{
      question: "Which colour?",
      header: "Colour",
      multiSelect: false,
      options: ["Red", "Blue"].map((label) => ({ label, description: label })),
    }],
  },
};

Deno.test("Claude Code's question waits for a person, whose answer reaches the model", async () => {
  await using app = await startWithCli("claude");
  app.model.script(QUESTION, { say: "Painted." });
  const task = await app.addTask({ steps: [agent("paint", "Paint it.", { on_input: "require" })] });

  const { pending_input } = await task.reaches("awaiting_input");
  assert.deepEqual(pending_input.questions[0].options, ["Red", "Blue"]);
  await app.json(["task", "answer", task.id, "--answer", "1=Chartreuse"]);

  await task.reaches("done");
  assert.match(app.model.requests.at(-1), /Chartreuse/);
});

Deno.test("under on_input: deny, Claude Code is told to decide for itself", async () => {
  await using app = await startWithCli("claude");
  app.model.script(QUESTION, { say: "Painted." });
  const task = await app.addTask({ steps: [agent("paint", "Paint it.", { on_input: "deny" })] });
  await task.reaches("done");
  assert.match(app.model.requests.at(-1), /decide with your best judgment/);
});

Deno.test("what Claude Code had spent is counted when its task is canceled", async () => {
  await using app = await startWithCli("claude");
  app.model.script(claude.shell("touch started; sleep 50"), { say: "Done." });
  const task = await app.addTask({ steps: [agent("work", "Go.")] });
  await until("the command to start", () => exists(`${task.worktree}/started`));

  await task.act("cancel");

  const run = await until(
    "the run's cost",
    async () => (await task.steps()).find((run) => run.cost_usd > 0),
  );
  assert.deepEqual([run.input_tokens, run.output_tokens], [100, 20]);
  assert.equal(run.failure_reason, "canceled");
});
