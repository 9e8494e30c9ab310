import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { agent } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const OVERLOADED = { error: "API Error: 529 Overloaded.", result: { api_error_status: 529 } };

Deno.test("a step waits out an outage with growing pauses, for an hour, and spends no retry", async () => {
  await using app = await startApp({ agent: [OVERLOADED] });
  const task = await app.addTask({ steps: [agent("a", "Go.", { max_retries: 0 })] });
  const pauses = [];
  while (true) {
    const now = await until("a hold or a block", async () => {
      const now = await task.get();
      return (now.queued_reason || now.block_reason) && now;
    });
    if (now.block_reason) break;
    assert.equal(now.queued_reason, "service_unavailable");
    const ms = Date.parse(now.admit_not_before) - Date.parse(now.updated_at);
    pauses.push(Math.round(ms / 10_000) * 10);
    // Cuts the pause short.
    await task.act("pause");
    await task.reaches("paused");
    await task.act("resume");
  }
  assert.deepEqual(pauses, [10, 20, 30, 60, 120, 240, 420, 900, 1800]);
  assert.match(
    (await task.blocks("service_unavailable")).block_detail,
    /529 Overloaded[^]*an hour/,
  );

  await task.act("retry");
  await until("a new wait", async () => (await task.get()).queued_reason);
  assert.deepEqual(new Set(await task.attempts()), new Set(["interrupted"]));
});

Deno.test("a chat's turn waits out an outage, carries on in its session, and can be stopped", async () => {
  // The second figure is the session's total.
  await using app = await startApp({
    agent: [{ when: "Hopeless", ...OVERLOADED }, { ...OVERLOADED, cost: 0.25 }, { cost: 0.75 }],
  });
  const [chat, other] = [await startChat(app), await startChat(app)];
  const saying = app.cli(["chat", "send", chat.id, "Hello", "--json"]);

  await other.send("Hopeless");
  const turnOf = async ({ id }) => (await app.ok("GET", `/v1/chats/${id}`)).turns[0];
  await until("the wait", async () => (await turnOf(other)).status_message);
  await other.act("cancel");
  assert.equal((await turnOf(other)).fail_reason, "canceled");

  const { stdout, stderr } = await saying;
  assert.match(stderr, /service is unavailable; trying again in 10s/);
  const { state, cost_usd, input_tokens } = JSON.parse(stdout);
  assert.deepEqual([state, cost_usd, input_tokens], ["done", 0.75, 200]);
  const { prompt, args } = app.agentCalls().at(-1);
  assert.match(prompt, /cut you short[^]*Hello$/);
  assert.ok(args.includes("--resume"));
});
