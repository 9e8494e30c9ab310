import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent } from "../../kit/steps.ts";
import { ended, signalOurs, until } from "../../kit/wait.ts";

const COLOUR = `Which colour? ${"Think it over. ".repeat(30)}`;
const question = (text, more) => ({
  question: text,
  header: "Choice",
  options: [{ label: "red" }, { label: "blue" }],
  ...more,
});
const TURNS = [
  { when: "ask two", questions: [question(COLOUR), question("Sizes?", { multiSelect: true })] },
  { when: "ask left", questions: [question("Left?")] },
  { when: "ask right", questions: [question("Right?")] },
  { when: "ask leave", permission: "rm -rf build" },
];

const replyOf = async (task) => JSON.parse((await task.steps()).at(-1).result_summary);
const annotations = async (task, runId) =>
  (await task.transcript(runId)).filter(({ type }) => type.startsWith("vincent.input"));

Deno.test("an agent asks a person", async (t) => {
  await using app = await startApp({ agent: TURNS });

  await t.step("a question longer than 256 bytes is shown, checked and answered", async () => {
    await using events = await app.events();
    const task = await app.addTask({ steps: [agent("work", "ask two")] });
    const asking = await task.reaches("awaiting_input");
    assert.deepEqual(asking.available_actions, ["answer", "cancel"]);
    assert.deepEqual(asking.pending_input.questions[0], {
      text: COLOUR,
      header: "Choice",
      options: ["red", "blue"],
    });
    assert.deepEqual((await app.ok("GET", "/v1/info")).slots, {
      used: 1,
      lanes: 0,
      awaiting_input: 1,
    });
    const { data } = await events.sees(({ data }) => data.payload.to === "awaiting_input");
    assert.equal(data.payload.kind, "question");
    assert.match(data.payload.summary, /^Which colour\?/);

    const answers = { [COLOUR]: "mauve", "Sizes?": ["S", "M"] };
    for (
      const [body, message] of [
        [{ allow: true }, /send answers/],
        [{ answers: { [COLOUR]: "red" } }, /"Sizes\?" needs a non-empty answer/],
        [{ answers: { ...answers, [COLOUR]: " " } }, /non-empty/],
        [{ answers: { ...answers, [COLOUR]: ["red", "blue"] } }, /takes one answer/],
        [{ answers: { ...answers, Other: "x" } }, /did not ask "Other"/],
      ]
    ) assert.match((await app.refused(400, "POST", `${task.path}/answer`, body)).message, message);

    assert.equal((await task.act("answer", { answers })).state, "running");
    const [run] = (await task.reaches("done")).steps;
    assert.deepEqual((await replyOf(task)).updatedInput.answers, answers);
    assert.ok(run.input_wait_ms > 0);
    const [request, response] = await annotations(task, run.id);
    assert.deepEqual([request.policy, response.source], ["wait", "human"]);
    await app.refused(409, "POST", `${task.path}/answer`, { answers });
  });

  await t.step("a permission is denied, and the run goes on", async () => {
    const task = await app.addTask({ steps: [agent("work", "ask leave")], restricted: true });
    const { pending_input } = await task.reaches("awaiting_input");
    assert.deepEqual(pending_input.permission, { tool: "Bash", summary: "rm -rf build" });
    await app.refused(400, "POST", `${task.path}/answer`, { answers: { a: "b" } });
    await app.refused(400, "POST", `${task.path}/answer`, { allow: true, reason: "Be careful" });
    await task.act("answer", { allow: false });
    await task.reaches("done");
    assert.equal((await replyOf(task)).behavior, "deny");
  });

  await t.step("under on_input: deny nobody is asked", async () => {
    await using events = await app.events();
    const task = await app.addTask({ steps: [agent("work", "ask left", { on_input: "deny" })] });
    const [run] = (await task.reaches("done")).steps;
    assert.match((await replyOf(task)).updatedInput.response, /no user is available/);
    assert.equal((await annotations(task, run.id)).at(-1).source, "auto_deny");
    await events.sees(({ data }) => data.payload.to === "done");
    assert.ok(!events.frames.some(({ data }) => data.payload.to === "awaiting_input"));
  });

  await t.step("members of a group ask one at a time", async () => {
    const steps = [agent("left", "ask left"), agent("right", "ask right")];
    const task = await app.addTask({ steps: [{ id: "both", type: "parallel", steps }] });
    const asked = [];
    while (asked.length < 2) {
      const [{ text }] = (await task.reaches("awaiting_input")).pending_input.questions;
      asked.push(text);
      await task.act("answer", { answers: { [text]: `yes to ${text}` } });
    }
    const { steps: runs } = await task.reaches("done");
    assert.match(runs.find((run) => run.step_id === "left").result_summary, /yes to Left/);
    assert.match(runs.find((run) => run.step_id === "right").result_summary, /yes to Right/);
  });

  await t.step("the step's timeout stands still until input_timeout ends the wait", async () => {
    const limits = { timeout: "5s", input_timeout: "5.5s", max_retries: 0 };
    const task = await app.addTask({ steps: [agent("work", "ask left", limits)] });
    const { steps: [run], pending_input } = await task.blocks("input_timeout");
    assert.equal(pending_input, undefined);
    const records = await annotations(task, run.id);
    assert.equal(records.find(({ type }) => type === "vincent.input_timeout").timeout, "5.5s");
    await ended(run.pid);
  });

  await t.step("a question dies with its agent, a cancel or the daemon", async () => {
    const add = () => app.addTask({ steps: [agent("work", "ask left", { max_retries: 0 })] });
    const [killed, canceled, crashed] = [await add(), await add(), await add()];
    const pids = [];
    for (const task of [killed, canceled, crashed]) {
      pids.push((await task.reaches("awaiting_input")).steps[0].pid);
    }

    assert.ok(signalOurs(app.root, pids[0], "SIGKILL"));
    assert.equal((await killed.blocks("nonzero_exit")).pending_input, undefined);
    assert.equal((await canceled.act("cancel")).pending_input, undefined);
    await ended(pids[1]);
    await app.crashAndRestart();
    await ended(pids[2]);
    await until("the question to be asked anew", async () => (await crashed.steps()).length === 2);
    await crashed.reaches("awaiting_input");
    assert.deepEqual(await crashed.attempts(), ["interrupted", "running"]);
  });
});

Deno.test("an agent that falls silent is ended by the idle timeout", async () => {
  await using app = await startApp({
    agent: ["hang"],
    config: { defaults: { idle_timeout: "1s" } },
  });
  const task = await app.addTask();
  const { block_detail, steps: [run] } = await task.blocks("timeout");
  assert.match(block_detail, /printed nothing for 1s/);
  await ended(run.pid);
});
