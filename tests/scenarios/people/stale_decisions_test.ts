import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { openChat, startChat } from "../../kit/chat.ts";
import { connectMcp } from "../../kit/mcp.ts";
import { agent, command, gate } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const turns = [
  // The same words twice, so that only `decision` tells the requests apart.
  { when: "twice", permission: ["make clean", "make clean"] },
  { run: "echo more >> notes.txt" },
];
const GATES = [gate("first"), gate("second"), command("end", "true")];

/** Waits until a task or chat is in `state` over something else than it was `before`. */
function waitsAnew(handle, state, before) {
  return until(`${handle.path} to be ${state} again`, async () => {
    const now = await handle.get();
    return now.state === state && now.decision !== before.decision && now;
  });
}

async function assertStale(handle, action, body) {
  const before = await handle.get();
  const error = await handle.app.refused(409, "POST", `${handle.path}/${action}`, body);
  assert.deepEqual(error.details, { state: before.state, reason: "stale_decision" });
  assert.deepEqual(await handle.get(), before);
}

Deno.test("a decision applies only to what was seen", async (t) => {
  await using app = await startApp({ agent: turns });
  async function waiting(steps, state) {
    const task = await app.addTask({ steps });
    return [task, await task.reaches(state)];
  }
  async function assertCliStale(...args) {
    const { code, stderr } = await app.cli(args);
    assert.equal(code, 1);
    assert.match(stderr, /has moved on since you looked, so nothing was decided/);
  }

  await t.step("of two gates in a row, the first's decides nothing at the second", async () => {
    const [task, first] = await waiting(GATES, "awaiting_gate");
    const { decision } = first;
    const clicks = await Promise.all(
      [1, 2].map(() => app.api("POST", `${task.path}/approve`, { decision })),
    );
    assert.deepEqual(clicks.map(({ status }) => status).sort(), [200, 409]);
    const second = await waitsAnew(task, "awaiting_gate", first);
    for (const action of ["approve", "reject", "skip"]) {
      await assertStale(task, action, { decision });
      await assertCliStale("task", action, task.id, "--decision", decision);
    }
    await task.act("skip", { decision: second.decision });
    await task.reaches("done");
    assert.deepEqual(await task.history(), ["first approved", "second skipped", "end succeeded"]);
  });

  await t.step("one task's is not another's", async () => {
    const [[, one], [other]] = [
      await waiting(GATES, "awaiting_gate"),
      await waiting(GATES, "awaiting_gate"),
    ];
    await assertStale(other, "approve", { decision: one.decision });
    await assertStale(other, "approve", { decision: "" });
  });

  await t.step("a step that has failed again is a new block", async () => {
    const [task, first] = await waiting([command("test", "exit 1", { max_retries: 0 })], "blocked");
    const { decision } = first;
    await app.json(["task", "retry", task.id, "--decision", decision]);
    await waitsAnew(task, "blocked", first);
    await assertStale(task, "retry", { decision, run_override: "true" });
    await assertStale(task, "skip", { decision });
    await assertCliStale("task", "retry", task.id, "--decision", decision);
    assert.deepEqual(await task.attempts(), ["failed", "failed"]);
  });

  await t.step("a gate is new after a revision, and after a chat", async () => {
    const [task, first] = await waiting([agent("work", "Write"), gate("look")], "awaiting_gate");
    await task.act("revise", { prompt: "More" });
    const revised = await waitsAnew(task, "awaiting_gate", first);
    await assertStale(task, "approve", { decision: first.decision });
    const chat = await openChat(task);
    await chat.say("Yet more");
    await chat.act("close");
    await assertStale(task, "approve", { decision: revised.decision });
    await task.act("approve", { decision: (await task.get()).decision });
    await task.reaches("done");
  });

  for (const noun of ["task", "chat"]) {
    await t.step(`of a ${noun}'s two permissions in a row, each needs its own answer`, async () => {
      const asker = noun === "task"
        ? await app.addTask({ steps: [agent("work", "twice")] })
        : await startChat(app);
      if (noun === "chat") await asker.send("twice");
      const first = await asker.reaches("awaiting_input");
      const { decision } = first;
      const { stdout } = await app.cli([noun, "show", asker.id]);
      assert.ok(stdout.includes(`--decision ${decision}`), stdout);
      await app.json([noun, "answer", asker.id, "--allow", "--decision", decision]);

      const second = await waitsAnew(asker, "awaiting_input", first);
      await assertStale(asker, "answer", { allow: true, decision });
      await assertCliStale(noun, "answer", asker.id, "--allow", "--decision", decision);
      const answer = (value, stdin) =>
        app.cli([noun, "answer", asker.id, "--body", "-", "--decision", value], { stdin });
      assert.match((await answer(decision, '{"allow": true}')).stderr, /has moved on/);
      assert.match((await answer(second.decision, "allow")).stderr, /--body is not JSON/);
      const older = JSON.stringify({ allow: true, decision });
      assert.match((await answer(second.decision, older)).stderr, /different decisions/);
      assert.equal((await answer(second.decision, '{"allow": false}')).code, 0);
      await asker.reaches(noun === "task" ? "done" : "idle");
    });
  }

  await t.step("over MCP", async () => {
    await using mcp = await connectMcp(app);
    const [task, first] = await waiting(GATES, "awaiting_gate");
    const { id, decision } = await mcp.ok("task_get", { id: task.id });
    await mcp.ok("task_approve", { id, body: { decision } });
    await waitsAnew(task, "awaiting_gate", first);
    const { details } = await mcp.refused("invalid_state", "task_approve", {
      id,
      body: { decision },
    });
    assert.equal(details.reason, "stale_decision");
  });

  await t.step("a restart keeps a gate's, and ends that of a request", async () => {
    const [gated, atGate] = await waiting(GATES, "awaiting_gate");
    const [asker, asked] = await waiting([agent("work", "twice")], "awaiting_input");
    await app.crashAndRestart();
    await gated.act("approve", { decision: atGate.decision });
    await waitsAnew(asker, "awaiting_input", asked);
    await assertStale(asker, "answer", { allow: true, decision: asked.decision });
  });
});
