import assert from "node:assert/strict";
import { ROUTES } from "../../../src/contract/routes.ts";
import { startApp } from "../../kit/app.ts";
import { connectAsStep, connectMcp } from "../../kit/mcp.ts";
import { agent, command, gate } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { CHATS, CLIENTS, namesOf, RESTRICTED, STEPS, STREAMS } from "../../mcp/lists.ts";

const OPEN = ["health", "web_sign_in"];
const REFUSALS = ["person_required", "delegation_forbidden", "unauthorized"];
const NO_DELEGATION = Object.fromEntries(
  Object.entries(CHATS).filter(([name]) => !/^(subagent|inbox)_/.test(name)),
);

const workflows = { think: [agent("think", "Think.")], quick: [command("work", "true")] };

/** The credential of the hanging agent that has this variable. */
async function tokenOf(app, name, id) {
  const find = () => app.agentCalls().findLast(({ env }) => env[name] === String(id));
  return (await until(`the agent with ${name} ${id}`, find)).env.VINCENT_RUN;
}

/** The operations that get as far as their input, which is malformed so that none is done. */
async function admitted(app, token) {
  const names = [];
  for (const [name, [method, pattern]] of Object.entries(ROUTES)) {
    const path = pattern.replace(/\{\w+\}/g, "999");
    // These take no input to spoil.
    if (token === app.token && /^(daemon_stop|doctor_fix|gc)$/.test(name)) continue;
    const response = await fetch(app.url + path, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: method === "GET" ? undefined : "{",
    });
    const code = response.ok ? await response.body?.cancel() : (await response.json()).error.code;
    if (!REFUSALS.includes(code) && !OPEN.includes(name)) names.push(name);
  }
  return names.sort();
}

function offeredTo(tools, level = tools) {
  const streams = Object.keys(STREAMS).filter((name) =>
    Object.keys(STREAMS[name]).every((tool) => tool in level)
  );
  return [...Object.keys(tools), ...streams].filter((name) => !OPEN.includes(name)).sort();
}

Deno.test("every operation, as every principal", async (t) => {
  const config = { max_parallel_tasks: 4 };
  await using app = await startApp({ config, workflows, agent: ["hang"] });
  const free = await app.addTask({ workflow: "think" });
  const careful = await app.addTask({ workflow: "think", restricted: true });
  const chat = await app.ok("POST", "/v1/chats", { project_id: app.project.id, title: "Talk" });
  await app.ok("POST", `/v1/chats/${chat.id}/send`, { message: "Hello" });
  const coordinator = `chat:${chat.id}`;
  const job = { project_id: app.project.id, title: "Job", agent: "claude", prompt: "Go" };
  const subagent = await app.ok("POST", "/v1/subagents", { ...job, coordinator });
  const tokens = {
    step: await tokenOf(app, "VINCENT_TASK_ID", free.id),
    restricted: await tokenOf(app, "VINCENT_TASK_ID", careful.id),
    chat: await tokenOf(app, "VINCENT_CHAT_ID", chat.id),
    subagent: await tokenOf(app, "VINCENT_CHAT_ID", subagent.id),
  };
  const as = (who) => ({ authorization: `Bearer ${tokens[who]}` });
  const refused = async (who, path, body) =>
    assert.equal((await app.refused(403, "POST", path, body, as(who))).code, "person_required");

  await t.step("over HTTP", async () => {
    const everything = Object.keys(ROUTES)
      .filter((name) => !/^(health|web_sign_in|daemon_stop|doctor_fix|gc)$/.test(name));
    assert.deepEqual(await admitted(app, app.token), everything.sort());
    assert.deepEqual(await admitted(app, tokens.restricted), offeredTo(RESTRICTED));
    assert.deepEqual(await admitted(app, tokens.step), offeredTo(STEPS));
    assert.deepEqual(await admitted(app, tokens.chat), offeredTo(CHATS));
    assert.deepEqual(await admitted(app, tokens.subagent), offeredTo(NO_DELEGATION, CHATS));
    assert.deepEqual(await admitted(app, `${tokens.step}x`), []);
  });

  await t.step("over MCP", async () => {
    const clients = [
      [await connectMcp(app), CLIENTS],
      [await connectAsStep(app, free.id), STEPS],
      [await connectAsStep(app, careful.id), RESTRICTED],
    ];
    for (const [client, tools] of clients) {
      await using _client = client;
      assert.deepEqual(await client.names(), namesOf(tools));
      for (const name of Object.keys(ROUTES).filter((name) => !(name in tools))) {
        await client.refused("not_found", name, {});
      }
    }
    const turn = tokens.chat.split(".")[0];
    await app.refused(401, "POST", `/mcp/step/${turn}`, {}, as("chat"));
  });

  await t.step("no agent has a command of its own run with the user's rights", async () => {
    const done = await app.addTask({ workflow: "quick" });
    await done.reaches("done");
    const draft = { project_id: app.project.id, title: "More", paused: true };
    for (const who of ["step", "chat"]) {
      await refused(who, `/v1/tasks/${done.id}/follow_up`, { run: "vincent task approve 1" });
      await refused(who, "/v1/tasks", { ...draft, check: "vincent task approve 1" });
      await refused(who, `/v1/tasks/${done.id}/archive?force=true`, {});
    }
    await refused("subagent", "/v1/tasks", draft);
  });

  await t.step("a chat's agent ends only its own subagents, and discards nothing", async () => {
    await refused("subagent", `/v1/chats/${chat.id}/cancel`, {});
    await refused("chat", "/v1/subagents", { ...job, coordinator: "session:default" });
    await app.ok("POST", `/v1/chats/${subagent.id}/cancel`, {}, as("chat"));
    await refused("chat", `/v1/chats/${subagent.id}/archive?force=true`, {});
    await app.ok("POST", `/v1/chats/${subagent.id}/archive`, {}, as("chat"));
  });

  await t.step("a credential ends with its run", async () => {
    await free.act("cancel");
    await free.act("archive");
    const error = await app.refused(401, "GET", "/v1/tasks", undefined, as("step"));
    assert.match(error.message, /run .* has ended/);
  });
});

Deno.test("the vincent on an agent's PATH has an agent's rights, and events name it", async () => {
  const tries = [
    "task approve 1",
    "config set max_task_cost_usd 0",
    "task land 2 --no-check",
    "daemon stop --force",
    "daemon backup stolen.tar.gz",
    "web --no-open",
  ];
  const run = [
    ...tries.map((words) => `vincent ${words} 2>> "$SCRATCH/said"`),
    `vincent config get environment.set > "$SCRATCH/settings"`,
    "vincent task add --title Child --workflow quick --paused --project 1",
    "vincent status Busy",
  ].join("\n");
  const config = { max_task_cost_usd: 1, environment: { set: { KEY: "s3cret-value" } } };
  await using app = await startApp({ config, workflows, agent: [{ run }] });
  const gated = await app.addTask({ steps: [gate("look")] });
  await gated.reaches("awaiting_gate");
  await (await app.addTask({ steps: [command("edit", ": > new")] })).reaches("done");
  const task = await app.addTask({ workflow: "think" });
  assert.equal((await task.reaches("done")).steps[0].status_message, "Busy");

  const said = Deno.readTextFileSync(`${app.scratch}/said`);
  assert.equal(said.match(/an agent cannot/g).length, tries.length, said);
  assert.doesNotMatch(Deno.readTextFileSync(`${app.scratch}/settings`), /s3cret/);
  assert.equal((await gated.get()).state, "awaiting_gate");
  assert.equal((await app.task(4).get()).created_by_task_id, task.id);

  // A command step is the user's own code.
  await (await app.addTask({ steps: [command("pass", "vincent task approve 1")] })).reaches("done");
  await gated.reaches("done");
  await using events = await app.events("/v1/events", 0);
  await events.sees(({ data }) => data.task_id === 1 && data.payload.to === "done");
  const actors = (id) =>
    events.frames.filter(({ data }) => data.task_id === id && data.type !== "task.step_advanced")
      .map(({ data }) => `${data.payload.to ?? "created"} ${data.actor ?? "-"}`);
  assert.deepEqual(actors(4), [`created task:${task.id}`]);
  assert.deepEqual(actors(1), [
    ...["created person", "running -", "awaiting_gate -"],
    ...["queued person", "running -", "done -"],
  ]);
});
