/** What an agent step meets on its own endpoint. The test calls on behalf of a waiting agent. */

import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { connectAsStep, connectMcp } from "../kit/mcp.ts";
import { agent, command, gate, release, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { namesOf, RESTRICTED, STEPS } from "./lists.ts";

const workflows = {
  think: [agent("think", "Think.")],
  gated: [gate("review"), command("ship", "true")],
  failing: [command("test", "exit 1", { max_retries: 0 })],
  quick: [command("work", "true")],
};

const creating = (app, workflow, more) => ({
  body: { project_id: app.project.id, title: "More", workflow, ...more },
});

Deno.test("a step's endpoint", async (t) => {
  const config = { debug: true, max_parallel_tasks: 4 };
  const turns = ["hang", { when: "Spend.", cost: 2 }, { when: "Look." }];
  const env = { HTTP_PROXY: "http://127.0.0.1:9", NO_PROXY: "example.test" };
  await using app = await startApp({ config, workflows, agent: turns, env });
  const task = await app.addTask({ workflow: "think" });
  await using step = await connectAsStep(app, task.id);
  const run = await task.runs("think");
  const resting = async (workflow, state, more) => {
    const other = await app.addTask({ workflow, ...more });
    await other.reaches(state);
    return other;
  };

  await t.step("is its own, with a secret that no argument or record holds", async () => {
    assert.equal(step.url, `${app.url}/mcp/step/${run.id}`);
    assert.match(step.token, /^\d+\.[\w-]{43}$/);
    assert.deepEqual(await step.names(), namesOf(STEPS));
    const transcript = JSON.stringify(await task.transcript(run.id, "raw"));
    assert.match(transcript, /--mcp-config/);
    assert.ok(![transcript, app.log()].join().includes(step.token));
    const secret = { authorization: `Bearer ${step.token}` };
    for (const path of ["/mcp", `/mcp/step/${run.id + 1}`]) {
      await app.refused(401, "POST", path, {}, secret);
    }
    await app.refused(401, "POST", `/mcp/step/${run.id}`, {});
  });

  await t.step("leaves a person's own client its rights, and sends it progress", async () => {
    await using mine = await connectMcp(app);
    assert.ok((await mine.names()).includes("task_approve"));
    const leave = new AbortController();
    const heard = [];
    const onprogress = ({ message }) => heard.push(message) && leave.abort();
    const waiting = mine.call("task_wait", { task_id: task.id }, {
      onprogress,
      signal: leave.signal,
    });
    await assert.rejects(waiting);
    assert.deepEqual(heard, ["waiting"]);
  });

  await t.step("is reached without the user's proxy", () => {
    const { no_proxy, NO_PROXY } = app.agentCalls()[0].env;
    assert.deepEqual([no_proxy, NO_PROXY], Array(2).fill("example.test,127.0.0.1"));
  });

  await t.step("knows who calls", async () => {
    assert.match(step.client.getInstructions(), /step "think" of task 1, in project 1/);
    await step.ok("step_status", { body: { message: "Reading" } });
    assert.equal((await task.steps())[0].status_message, "Reading");
    assert.deepEqual(await step.ok("step_status"), { message: "" });
    const made = await step.ok("task_create", creating(app, "quick"));
    assert.deepEqual([made.created_by_task_id, made.parent_task_id], [task.id, null]);
    assert.match((await app.cli(["task", "show", made.id])).stdout, /from +a step of task 1\n/);
    assert.equal((await step.ok("task_wait", { task_id: made.id })).state, "done");
    await app.task(made.id).act("follow_up", { run: "echo x > left" });
    await step.ok("task_wait", { task_id: made.id });
    await step.refused("person_required", "task_archive", { id: made.id, body: { force: true } });
    assert.equal(app.task(made.id).read("left"), "x\n");
  });

  await t.step("moves no task past a gate or a hold, by any tool", async () => {
    const held = await resting("quick", "paused", { paused: true });
    for (const other of [await resting("gated", "awaiting_gate"), held]) {
      const { id, state } = await other.get();
      for (const action of ["approve", "reject", "skip", "resume", "answer"]) {
        await step.refused("not_found", `task_${action}`, { id });
      }
      await step.refused("invalid_state", "task_retry", { id });
      await step.refused("invalid_state", "task_repair", { id, body: { prompt: "Go on." } });
      await step.refused("invalid_state", "task_follow_up", { id, body: { prompt: "Look." } });
      await step.refused("validation_failed", "task_patch", { id, body: { state: "queued" } });
      assert.equal((await other.get()).state, state);
      await step.ok("task_cancel", { id });
      await step.ok("task_follow_up", { id, body: { prompt: "Look." } });
      assert.equal((await step.ok("task_wait", { task_id: id })).state, "aborted");
      assert.ok(!(await other.steps()).some((run) => /^(ship|work)$/.test(run.step_id)));
    }
  });

  await t.step(
    "may fix and retry, which reopens a gate, but drops no lane that has one",
    async () => {
      const lanes = [{ id: "a", workflow: "gated" }];
      const parent = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
      const [lane] = await parent.lanes(1);
      await lane.reaches("awaiting_gate");
      const drop = { id: parent.id, body: { drop_lanes: ["a"] } };
      await step.refused("person_required", "task_retry", drop);
      await lane.act("reject");
      await step.refused("person_required", "task_retry", { ...drop, id: `0${parent.id}` });
      await step.ok("task_retry", { id: parent.id });
      await lane.reaches("awaiting_gate");

      const failing = [{ id: "a", workflow: "failing" }, { id: "b", workflow: "quick" }];
      const other = await app.addTask({
        steps: [{ id: "split", type: "fan_out", lanes: failing }],
      });
      await (await other.lanes(2))[0].reaches("blocked");
      await step.ok("task_retry", { ...drop, id: other.id });
      await other.reaches("done");

      const { id } = await resting("failing", "blocked");
      await step.refused("person_required", "task_retry", { id, body: { run_override: "true" } });
      for (const check_override of ["true", ""]) {
        await step.refused("person_required", "task_retry", { id, body: { check_override } });
      }
      await step.ok("task_retry", { id });
    },
  );

  await t.step("buys no attempt past a cost cap", async () => {
    const costly = await app.addTask({ steps: [agent("a", "Spend.")], max_task_cost_usd: 1 });
    const { id } = await costly.blocks("cost_limit");
    await step.refused("person_required", "task_retry", { id });
    await step.refused("person_required", "task_repair", { id, body: { prompt: "Spend." } });
    await step.ok("task_cancel", { id });
    await step.refused("person_required", "task_follow_up", { id, body: { prompt: "Spend." } });
  });

  await t.step("when restricted, reads, reports and creates only restricted tasks", async () => {
    const careful = await app.addTask({ workflow: "think", restricted: true });
    await using limited = await connectAsStep(app, careful.id);
    assert.deepEqual(await limited.names(), namesOf(RESTRICTED));
    await limited.refused("not_found", "task_cancel", { id: task.id });
    const asked = creating(app, "think", { restricted: false, paused: true });
    assert.equal((await limited.ok("task_create", asked)).restricted, true);
    await careful.act("cancel");
    await careful.act("archive");
  });

  await t.step("queues and edits its own tasks, and gets none landed", async () => {
    const { id } = await step.ok("task_create", creating(app, "quick", { after: [task.id] }));
    await step.refused("would_deadlock", "task_wait", { task_id: id });
    assert.equal((await step.ok("task_patch", { id, body: { title: "Next" } })).title, "Next");
    await step.refused("person_required", "task_patch", { id, body: { check: "make" } });
    await step.refused("person_required", "task_patch", { id, body: { land: true } });
    await app.ok("PATCH", `/v1/tasks/${id}`, { land: true });
    await step.refused("person_required", "task_patch", { id, body: { description: "Other" } });
    await step.ok("task_cancel", { id });
    await step.refused("person_required", "task_follow_up", { id, body: { prompt: "Other" } });
    const users = await app.addTask({ workflow: "quick", paused: true });
    await step.refused("person_required", "task_patch", { id: users.id, body: { title: "Mine" } });
    await using client = await connectMcp(app);
    await client.refused("person_required", "task_create", creating(app, "quick", { land: true }));
  });

  await t.step("refuses a wait for a task that needs the waiter's slot", async () => {
    const project = `/v1/projects/${app.project.id}`;
    await app.ok("PATCH", project, { max_parallel_tasks: 1 });
    const { id } = await step.ok("task_create", creating(app, "quick"));
    const { details } = await step.refused("would_deadlock", "task_wait", { task_id: id });
    assert.deepEqual(details, { caller_task_id: `${task.id}`, target_task_id: `${id}` });
    await app.ok("PATCH", "/v1/config", { max_parallel_tasks: 1 });
    await app.ok("PATCH", project, { max_parallel_tasks: null });
    await step.refused("would_deadlock", "task_wait", { task_id: id });
    await using person = await connectMcp(app);
    assert.ok((await person.ok("task_wait", { task_id: id, timeout_seconds: 0 })).timed_out);
  });

  await t.step("is void once the run has ended", async () => {
    await task.act("cancel");
    await task.act("archive");
    const secret = { authorization: `Bearer ${step.token}` };
    await app.refused(401, "POST", `/mcp/step/${run.id}`, {}, secret);
  });
});

Deno.test("a chain of created tasks is bounded in depth and size, through lanes too", async () => {
  const config = { mcp: { max_depth: 2, max_tasks: 3 } };
  const split = [{ id: "split", type: "fan_out", lanes: [{ id: "a", workflow: "think" }] }];
  await using app = await startApp({ config, workflows: { ...workflows, split }, agent: ["hang"] });
  const root = await app.addTask({ workflow: "think" });
  await using first = await connectAsStep(app, root.id);
  const child = await first.ok("task_create", creating(app, "split"));
  const [lane] = await app.task(child.id).lanes(1);
  await using second = await connectAsStep(app, lane.id);
  const refusal = async (step) =>
    (await step.refused("validation_failed", "task_create", creating(app, "quick"))).message;
  assert.match(await refusal(second), /level 2 .* mcp\.max_depth is 2/);

  await app.ok("PATCH", "/v1/config", { mcp: { max_depth: 3 } });
  const keyed = (idempotency_key) => ({ ...creating(app, "quick"), idempotency_key });
  const race = await Promise.all(["a", "b", "c"].map((k) => second.call("task_create", keyed(k))));
  assert.equal(race.filter(({ isError }) => !isError).length, 1);
  assert.match(await refusal(first), /holds 3 tasks, and mcp\.max_tasks is 3/);
  await second.ok("task_create", keyed("abc"[race.findIndex(({ isError }) => !isError)]));

  await using person = await connectMcp(app);
  await person.ok("task_create", creating(app, "quick"));
});

Deno.test("a step can be left unwired", async () => {
  await using app = await startApp({ workflows, config: { mcp: { wire_steps: false } } });
  await (await app.addTask({ workflow: "think" })).reaches("done");
  assert.doesNotMatch(JSON.stringify(app.agentCalls()[0]), /--mcp-config|VINCENT_MCP/);
});

Deno.test("an agent is not idle while it waits for a task", async () => {
  await using app = await startApp({ workflows, config: { defaults: { idle_timeout: "2s" } } });
  const talksUntilHushed = `#!/bin/sh
[ "$1" = -p ] || exit 0
echo "$VINCENT_MCP_URL $VINCENT_MCP_TOKEN" > "$SCRATCH/tmp" && mv "$SCRATCH/tmp" "$SCRATCH/endpoint"
${waitFor("hush").replace("do ", "do echo; ")}
${waitFor("go")}
echo '{"type":"result","result":"Done."}'
`;
  writeFile(`${app.root}/agent/cursor`, talksUntilHushed, 0o755);
  const { id: task_id } = await app.addTask({ workflow: "quick", paused: true });
  const task = await app.addTask({ workflow: "think", agent: "cursor" });
  await until("the agent to start", () => exists(`${app.scratch}/endpoint`));
  const [url, token] = Deno.readTextFileSync(`${app.scratch}/endpoint`).trim().split(" ");
  await using step = await connectMcp(app, { url, token });

  const long = step.ok("task_wait", { task_id });
  await step.ok("task_wait", { task_id, timeout_seconds: 0.1 });
  release(app, "hush");
  assert.ok((await step.ok("task_wait", { task_id, timeout_seconds: 2.5 })).timed_out);
  release(app, "go");
  await task.reaches("done");
  assert.deepEqual(await task.attempts(), ["succeeded"]);
  assert.equal((await long).timed_out, false, "the end of the run ends its waits");
});
