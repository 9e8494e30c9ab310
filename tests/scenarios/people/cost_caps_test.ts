import { run, turnsEnded } from "../../delegation/support.ts";
import { startChat } from "../../kit/chat.ts";
import { rewriteHistory } from "../../kit/history.ts";
import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent, command, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const TURNS = [
  { when: "dime", cost: 0.1 },
  { when: "fifth", cost: 0.2 },
  { when: "linger", cost: 1, tokens: 1.5, linger: true },
  { when: "botch", cost: 1, error: "It went wrong." },
  { when: "limited", cost: 5, error: "Limit.", apiError: "usage_limit_reached" },
  { when: "budget", cost: 0.6, error: "Over.", result: { subtype: "error_max_budget_usd" } },
  { when: "stream", lines: [writes(700)], hang: true },
  { when: "churn", lines: [writes(5000)], run: "true", hang: true },
  { cost: 1 },
];

function writes(input_tokens) {
  const message = { id: "m", usage: { input_tokens, output_tokens: 1 } };
  return { type: "stream_event", event: { type: "message_start", message } };
}

function budgetOf({ args }) {
  return args.includes("--max-budget-usd") && args[args.indexOf("--max-budget-usd") + 1];
}

Deno.test("cost caps", async (t) => {
  await using app = await startApp({ agent: TURNS });

  await t.step("a sum equal to the cap is within it", async () => {
    const steps = [agent("a", "dime"), agent("b", "fifth")];
    await (await app.addTask({ steps, max_task_cost_usd: 0.3 })).reaches("done");
    assert.deepEqual(app.agentCalls().map(budgetOf), ["0.3", "0.2"]);
  });

  await t.step("no agent starts past the cap until a person raises it", async () => {
    const steps = [agent("a", "Go."), agent("b", "Go."), agent("c", "Go.")];
    const task = await app.addTask({ steps, max_task_cost_usd: 1.5 });
    const blocked = await task.blocks("cost_limit");
    assert.equal(blocked.current_step, 1);
    assert.match(blocked.block_detail, /\$2\.0000, over the cap of \$1\.5/);

    await task.act("retry");
    assert.equal((await task.blocks("cost_limit")).current_step, 2);
    await app.refused(409, "POST", `${task.path}/repair`, { prompt: "Go." });
    assert.equal((await task.steps()).length, 2);

    const raised = await app.json(["task", "retry", task.id, "--max-task-cost-usd", "50"]);
    assert.equal(raised.max_task_cost_usd, 50);
    await task.reaches("done");
    assert.equal(budgetOf(app.agentCalls().at(-1)), "48");
    assert.deepEqual(await task.history(), ["a succeeded", "b succeeded", "c succeeded"]);
  });

  await t.step("an attempt that a usage limit cut short counts", async () => {
    const task = await app.addTask({ steps: [agent("a", "limited")], max_task_cost_usd: 1 });
    await task.blocks("cost_limit");
    assert.deepEqual(await task.history(), ["a interrupted usage_limit"]);
    // The other steps need the agent, whose quota is now spent.
    await app.ok("PATCH", "/v1/config", { usage_limit_auto_continue: "never" });
  });

  await t.step("an agent that stops at its budget spends no retry", async () => {
    const steps = [agent("a", "budget", { max_retries: 0, allow_failure: true })];
    const task = await app.addTask({ steps, max_task_cost_usd: 0.5 });
    await task.blocks("cost_limit");
    assert.deepEqual(await task.history(), ["a interrupted cost_limit"]);
  });

  await t.step("the cap outranks a due retry, a backoff and allow_failure", async () => {
    for (const policy of [{ retry_backoff: "1h" }, { max_retries: 0, allow_failure: true }]) {
      const task = await app.addTask({
        steps: [agent("a", "botch", policy)],
        max_task_cost_usd: 0.5,
      });
      await task.blocks("cost_limit");
      assert.deepEqual(await task.history(), ["a failed nonzero_exit"]);
    }
  });

  await t.step("a loop stops mid-iteration, and does not pay for its repair twice", async () => {
    const probe = command("probe", "false", { allow_failure: true, max_retries: 0 });
    const loop = { id: "loop", type: "loop", count: 2, steps: [probe, agent("fix", "Go.")] };
    const task = await app.addTask({ steps: [loop], max_task_cost_usd: 0.5 });
    await task.blocks("cost_limit");
    await task.act("retry");
    await task.blocks("cost_limit");
    await task.act("retry", { max_task_cost_usd: 1.5 });
    await task.blocks("cost_limit");
    assert.deepEqual(await task.history(), [
      "probe#1 failed nonzero_exit",
      "fix#1 succeeded",
      "probe#2 failed nonzero_exit",
      "fix#2 succeeded",
    ]);
  });

  await t.step("a group starts no further member past the cap", async () => {
    const steps = [agent("a", "Go."), agent("b", "Go.")];
    const group = { id: "group", type: "parallel", max_parallel: 1, steps };
    const task = await app.addTask({ steps: [group], max_task_cost_usd: 0.5 });
    await task.blocks("cost_limit");
    assert.deepEqual(await task.history(), ["a succeeded"]);
  });

  await t.step("a parent's retry tightens a lane that is in mid-step", async () => {
    const steps = [command("wait", waitFor("go")), agent("work", "Go.")];
    const lanes = [{ id: "x", steps: [{ id: "loop", type: "loop", count: 1, steps }] }];
    const root = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
    const [lane] = await root.lanes(1);
    await lane.runs("wait");
    await root.act("retry", { restricted: true, max_task_cost_usd: 0.5 });
    release(app, "go");
    assert.equal((await lane.blocks("cost_limit")).steps.at(-1).permission_mode, "restricted");
  });

  await t.step("what a live agent has reported survives a crash, and counts once", async () => {
    const task = await app.addTask({ steps: [agent("a", "linger")], max_task_cost_usd: 1.5 });
    const run = await until("a cost", async () => (await task.steps()).find((r) => r.cost_usd));
    assert.deepEqual([run.state, run.input_tokens], ["running", 2]);
    // That is the total of the session that it resumes.
    app.scriptAgent([{ cost: 2 }]);
    await app.crashAndRestart();
    const { steps } = await task.blocks("cost_limit");
    assert.deepEqual(steps.map((run) => run.cost_usd), [1, 1]);
  });

  await t.step("tokens survive a crash, and the cost says that it is incomplete", async () => {
    app.scriptAgent(TURNS);
    const task = await app.addTask({ steps: [agent("a", "stream")] });
    await until("tokens", async () => (await task.steps()).some((run) => run.input_tokens));
    app.scriptAgent([{ cost: 1 }]);
    await app.crashAndRestart();
    const { steps } = await task.reaches("done");
    assert.deepEqual(
      steps.map((run) => [run.input_tokens, run.cost_usd, run.cost_incomplete]),
      [[700, null, true], [100, 1, false]],
    );
    assert.match((await app.cli(["task", "show", task.id])).stdout, /\$1\.0000 \(incomplete\)/);
    assert.equal((await app.ok("GET", "/v1/tasks"))[0].cost_incomplete, true);
  });

  await t.step("max_task_tokens stops an agent at its next tool call", async () => {
    app.scriptAgent(TURNS);
    await app.ok("PATCH", "/v1/config", { max_task_tokens: 1000 });
    const task = await app.addTask({ steps: [agent("a", "churn")] });
    const { block_detail } = await task.blocks("token_limit");
    assert.match(block_detail, /used 5001 tokens, over the cap of 1000/);
    assert.deepEqual(await task.history(), ["a interrupted token_limit"]);
    await app.ok("PATCH", "/v1/config", { max_task_tokens: 0 });
  });

  await t.step("the lower of the configured cap and the task's own applies", async () => {
    await app.ok("PATCH", "/v1/config", { max_task_cost_usd: 0.5, max_tree_cost_usd: 0.5 });
    const task = await app.addTask({ max_task_cost_usd: 9 });
    await task.blocks("cost_limit");
    const raise = { max_task_cost_usd: 20 };
    const { message } = await app.refused(400, "POST", `${task.path}/retry`, raise);
    assert.match(message, /\$20 is above max_task_cost_usd in config\.yaml, which is \$0\.5/);
  });

  await t.step("the tree's cap blocks the lane that passes it", async () => {
    await app.ok("PATCH", "/v1/config", { max_task_cost_usd: 0, max_tree_cost_usd: 1.5 });
    const lanes = [{ id: "x", steps: [agent("work", "Go.")] }];
    const root = await app.addTask({
      steps: [agent("plan", "Go."), { id: "split", type: "fan_out", lanes }],
    });
    const [lane] = await root.lanes(1);
    await lane.blocks("tree_cost_limit");
    const { state, children } = await root.get();
    assert.deepEqual([state, children.cost_usd], ["awaiting_children", 1]);
  });
});

Deno.test("the work that an agent starts spends from its task's cap", async (t) => {
  const add = (title) => `vincent task add --project 1 --workflow spend --title ${title}`;
  await using app = await startApp({
    config: { max_parallel_tasks: 1 },
    workflows: { spend: [agent("a", "Spend.")] },
    agent: [
      { when: "Delegate.", cost: 0.25, run: `${add("one")}; ${add("two")} --max-task-cost-usd 9` },
      { when: "Borrow.", cost: 0.25, run: 'vincent task follow-up 2 --fresh --prompt "Spend."' },
      { cost: 0.75 },
    ],
  });

  await t.step("in the tasks that it creates", async () => {
    await app.addTask({ steps: [agent("a", "Delegate.")], max_task_cost_usd: 1 });
    const two = await until(
      "both tasks",
      async () => (await app.ok("GET", "/v1/tasks?state=blocked"))[0],
    );
    assert.deepEqual([two.title, two.max_task_cost_usd, two.charged_to], ["two", 1, [1]]);
    assert.match(
      two.block_detail,
      /^Task 1 and the tasks that its agents started have spent \$1\.0/,
    );
    assert.deepEqual(app.agentCalls().map(budgetOf), ["1", "0.75"]);
    assert.match((await app.cli(["task", "show", two.id])).stdout, /cap +\$1, shared with task 1/);
  });

  await t.step("until a person gives one a cap of its own", async () => {
    for (const id of [2, 3]) {
      const action = id === 2 ? ["follow-up", id, "--run=true"] : ["retry", id];
      const task = await app.json(["task", ...action, "--max-task-cost-usd", "30"]);
      assert.deepEqual(task.charged_to, []);
      assert.equal((await app.cli(["task", "wait", id])).code, 0);
    }
  });

  await t.step("and in another task that it follows up", async () => {
    const task = await app.addTask({ steps: [agent("a", "Borrow.")], max_task_cost_usd: 0.5 });
    await task.reaches("done");
    await until("the block", async () => (await app.ok("GET", "/v1/tasks/2")).block_reason);
    assert.equal(budgetOf(app.agentCalls().at(-1)), "0.25");
  });
});

Deno.test("max_task_cost_usd covers each subagent, and no other chat", async () => {
  await using app = await startApp({ agent: [{ cost: 1 }], config: { max_task_cost_usd: 1 } });
  const subagent = await run(app, "Survey");
  await turnsEnded(app, subagent, 1);
  await app.ok("POST", `/v1/subagents/${subagent.id}/send`, { message: "More" });
  await turnsEnded(app, subagent, 2);
  const { turns } = await app.ok("GET", `/v1/chats/${subagent.id}`);
  assert.deepEqual(turns.map((turn) => turn.fail_reason), [undefined, "cost_limit"]);

  await turnsEnded(app, await run(app, "Another"), 1);
  const chat = await startChat(app);
  for (const message of ["One", "Two"]) await chat.say(message);
  assert.deepEqual(app.agentCalls().map(budgetOf), ["1", "1", false, false]);
});

Deno.test("past max_daily_cost_usd, work waits for the next day or a higher cap", async () => {
  await using app = await startApp({ agent: [{ cost: 1 }], config: { max_daily_cost_usd: 2 } });
  const chat = await startChat(app);
  await chat.say("Hello");
  const task = await app.addTask({ steps: ["a", "b", "c"].map((id) => agent(id, "Go.")) });
  await until("the hold", async () => (await task.get()).queued_reason === "daily_cost_limit");
  const { admit_not_before } = await task.get();
  const wait = Date.parse(admit_not_before) - Date.now();
  assert.ok(wait > 0 && wait <= 25 * 3_600_000, admit_not_before);
  const refusal = await app.refused(409, "POST", `/v1/chats/${chat.id}/send`, { message: "More" });
  assert.equal(refusal.code, "spend_cap_reached");
  const subagent = await run(app, "Survey");
  assert.deepEqual(app.agentCalls().map(budgetOf), ["2", "1"]);
  assert.match((await app.cli([])).stdout, /\$2\.00 of \$2 spent today/);

  await rewriteHistory(app, (db) => db.exec("UPDATE runs SET started_at = started_at - 86400000"));
  await turnsEnded(app, subagent, 1);
  await until("two more runs", async () => (await app.ok("GET", "/v1/info")).spent_today_usd >= 2);
  await app.ok("PATCH", "/v1/config", { max_daily_cost_usd: 10 });
  await task.reaches("done");
});

Deno.test("while config.yaml is invalid, commands that start work say so", async () => {
  await using app = await startApp();
  const warning =
    /^warning: config\.yaml is invalid.*config\.yaml:\d+: max_task_cost_usd must be/gm;
  const warnings = async (...args) => {
    const { code, stderr } = await app.cli(args, { cwd: app.repo });
    assert.equal(code, 0, stderr);
    return stderr.match(warning)?.length ?? 0;
  };
  app.configure({ max_task_cost_usd: "5 €" });
  assert.equal(await warnings("do", "Go."), 1);
  assert.equal(await warnings("task", "follow-up", 1, "--run=true"), 1);
  assert.equal(await warnings("chat", "start", "Talk", "--message", "Hello"), 1);
  assert.equal(await warnings("task", "ls"), 0);
  await app.task(1).reaches("done");
  assert.equal(await warnings("task", "rewind", 1, "--to", "run", "--paused"), 1);
  assert.equal(await warnings("task", "say", 1, "And this"), 1);
  assert.equal(await warnings("chat", "start", "Other"), 1);
  assert.equal(await warnings("chat", "say", 2, "And this"), 1);
  app.configure({ max_task_cost_usd: 5 });
  assert.equal(await warnings("chat", "send", 1, "Again"), 0);
});
