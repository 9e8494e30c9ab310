import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { writeFile } from "../../kit/installation.ts";
import { release, waitFor } from "../../kit/steps.ts";
import { ended, isAlive, pidIn, until } from "../../kit/wait.ts";
import { assertHas } from "../lifecycle/support.ts";

const QUESTION = { question: "Which colour?", options: [{ label: "red" }, { label: "blue" }] };
const SCRIPT = [
  { when: "hang", hang: true },
  { when: "ask", questions: [QUESTION] },
  { when: "hold", run: waitFor("go"), say: "Held." },
  { when: "fail", error: "It went wrong." },
  { when: "forget", error: "No conversation found with session ID: scripted" },
  { when: "flood", say: "x".repeat(20_000) },
  {
    when: "serve",
    run: `sh -c 'echo $$ > $SCRATCH/server; ${waitFor("never")}' >/dev/null 2>&1 &`,
  },
  { say: "Hello." },
];

/** Sends a message on which the agent hangs, and gives the agent's pid. */
async function hang(chat) {
  const calls = chat.app.agentCalls().length;
  await chat.send("hang");
  return (await until("the agent", () => chat.app.agentCalls()[calls])).pid;
}

async function configure(app, settings) {
  await app.ok("PATCH", "/v1/config", settings);
}

Deno.test("turns", async (t) => {
  await using app = await startApp({ agent: SCRIPT, config: { max_parallel_chats: 2 } });

  await t.step("each is one process, given the message alone, that resumes the last", async () => {
    const chat = await startChat(app, { model: "opus" });
    const first = await chat.say("Say {{ .Step.ID }}");
    await chat.say("Again");

    assertHas(first, { seq: 1, state: "done", result_text: "Hello.", input_tokens: 100 });
    const [one, two] = app.agentCalls();
    assert.deepEqual([one.prompt, two.prompt], ["Say {{ .Step.ID }}", "Again"]);
    assert.doesNotMatch(one.args.join(" "), /--resume|--mcp-config/);
    assert.match(two.args.join(" "), /--resume[ =]scripted/);
    assert.match(two.args.join(" "), /--model[ =]opus/);
    assertHas(two.env, { VINCENT_CHAT_ID: String(chat.id), VINCENT_TASK_ID: undefined });
    assert.equal(two.cwd, `${app.dataDir}/worktrees/chat-${chat.id}`);
    assert.deepEqual(await app.ok("GET", "/v1/tasks"), []);
  });

  await t.step(
    "a send during a turn, or beyond the cap, is refused and stores nothing",
    async () => {
      const [a, b, c] = [await startChat(app), await startChat(app), await startChat(app)];
      await a.send("hold");
      await b.send("ask");
      await b.reaches("awaiting_input");

      assert.deepEqual((await a.refuses("send", { message: "x" })).details, {
        state: "running",
        action: "send",
      });
      assert.equal((await c.refuses("send", { message: "x" })).code, "chat_cap_reached");
      await c.refuses("send", { message: " " }, 400);
      assert.deepEqual(await c.turns(), []);
      assert.deepEqual((await app.ok("GET", "/v1/info")).chat_slots, {
        used: 2,
        awaiting_input: 1,
      });
      const { chats } = await app.ok("GET", "/v1/chats?state=running&state=awaiting_input");
      assert.deepEqual(chats.map(({ id }) => id), [b.id, a.id]);

      await b.refuses("answer", { allow: true }, 400);
      await b.act("answer", { answers: { "Which colour?": "blue" } });
      assert.match((await b.settles()).result_text, /"Which colour\?":"blue"/);
      assert.equal((await b.get()).pending_input, undefined);
      release(app, "go");
      assert.equal((await a.settles()).state, "done");
      assert.equal((await a.refuses("cancel")).details.state, "idle");
    },
  );

  await t.step("cancel answers once the agent is gone, and the chat goes on", async () => {
    const chat = await startChat(app);
    const pid = await hang(chat);
    await chat.act("cancel");
    assert.ok(!isAlive(pid));
    assertHas((await chat.turns())[0], { state: "failed", fail_reason: "canceled" });
    assert.equal((await chat.say("Still there?")).state, "done");
  });

  await t.step("a failure says why, and a lost session is not replaced", async () => {
    const chat = await startChat(app);
    const failed = await chat.say("fail");
    assertHas(failed, { fail_reason: "agent_error", error_message: "claude: It went wrong." });
    assert.equal((await chat.say("forget")).fail_reason, "session_lost");
    assert.equal((await chat.get()).session_id, failed.session_id);

    const absent = await (await startChat(app, { agent: "codex" })).say("Hello?");
    assert.equal(absent.fail_reason, "agent_unavailable");
    Deno.removeSync(chat.worktree, { recursive: true });
    const [, fix] = /is gone\.\nPut it back with: (.*)/.exec(
      (await chat.say("Hello?")).error_message,
    );
    const { chat_mismatches } = await app.ok("GET", "/v1/maintenance/orphans");
    assert.deepEqual(chat_mismatches, [{ chat_id: chat.id, path: chat.worktree }]);
    new Deno.Command("sh", { args: ["-c", fix], cwd: app.repo, env: app.env, clearEnv: true })
      .outputSync();
    assert.equal((await chat.say("Hello?")).state, "done");
  });

  await t.step("a session that was never saved does not fail every later turn", async () => {
    const chat = await startChat(app);
    await hang(chat);
    await until("a session", async () => (await chat.get()).session_id);
    await chat.act("cancel");

    const lost = await chat.say("forget");
    assert.equal(lost.fail_reason, "session_lost");
    assert.match(lost.error_message, /starts a new conversation/);
    assert.equal((await chat.say("Hello?")).state, "done");
    assert.ok(!app.agentCalls().at(-1).args.includes("--resume"));
  });

  await t.step("its stream carries its own events, and output with the agent's lines", async () => {
    const chat = await startChat(app);
    const wrapper = `#!/bin/sh\necho "An update is out"\nexec '${app.root}/agent/claude' "$@"\n`;
    const path = writeFile(`${app.scratch}/noisy`, wrapper, 0o755);
    await configure(app, { agents: { claude: { path } } });
    await using stream = await app.events(`${chat.path}/events`, 0);
    const turn = await chat.say("Hi");
    await stream.sees(({ data }) => data.payload?.turn_state === "done");

    const durable = stream.frames.filter(({ id }) => id);
    assert.deepEqual(durable.map(({ event, data }) => `${event} ${data.payload.state}`), [
      "chat.created idle",
      "chat.state_changed running",
      "chat.turn_changed running",
      "chat.state_changed idle",
      "chat.turn_changed idle",
    ]);
    const { data } = await stream.sees(({ event }) => event === "agent.output");
    assertHas(data, { text: "Hello.", chat_id: chat.id, turn_id: turn.id });
    const unknown = await stream.sees(({ event }) => event === "agent.raw");
    assert.equal(unknown.data.line, "An update is out");
    const file = await app.ok("GET", `${chat.path}/turns/1/transcript`);
    assert.ok(file.slice(0, data.offset).endsWith(`${data.raw}\n`));
    await app.refused(404, "GET", `${chat.path}/turns/2/transcript`);
  });

  await t.step("archiving ends what a turn left running", async () => {
    const chat = await startChat(app);
    await chat.say("serve");
    const server = await pidIn(`${app.scratch}/server`);
    await chat.say("It outlives a turn");
    assert.ok(isAlive(server));
    await chat.act("archive");
    assert.ok(!isAlive(server));
  });

  await t.step("limits end a turn", async () => {
    const chat = await startChat(app);
    await configure(app, { transcript_max_bytes: 10_000, defaults: { input_timeout: "50ms" } });
    assert.equal((await chat.say("flood")).fail_reason, "transcript_limit");
    assert.equal((await chat.say("ask")).fail_reason, "input_timeout");
    await configure(app, { defaults: { agent_timeout: "50ms" } });
    assert.equal((await chat.say("hang")).fail_reason, "timeout");
  });
});

Deno.test("a turn that the daemon does not outlive is interrupted, and never sent again", async () => {
  await using app = await startApp({ agent: SCRIPT });
  const [working, asking] = [await startChat(app), await startChat(app)];
  const pid = await hang(working);
  await until("the session", async () => (await working.get()).session_id);
  await asking.send("ask");
  await asking.reaches("awaiting_input");

  await app.crashAndRestart();

  assert.ok(!isAlive(pid));
  for (const chat of [working, asking]) {
    assertHas(await chat.get(), { state: "idle", pending_input: undefined });
    assert.deepEqual((await chat.turns()).map(({ state }) => state), ["interrupted"]);
  }
  const next = await hang(working);
  assert.match(app.agentCalls().at(-1).args.join(" "), /--resume[ =]scripted/);

  await app.stop();
  await ended(next);
  await app.start();
  assert.equal((await working.turns())[1].state, "interrupted");
  assert.equal(app.agentCalls().length, 3);
});

Deno.test("a chat that names no agent gets one that is installed", async () => {
  await using app = await startApp();
  Deno.renameSync(`${app.root}/agent/claude`, `${app.root}/agent/pi`);
  assert.equal((await startChat(app)).opened.agent, "pi");
});
