import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { openChat, startChat } from "../../kit/chat.ts";
import { agent, command, gate, release, waitFor } from "../../kit/steps.ts";
import { fanOut, group } from "../flow/kit/steps.ts";
import { until } from "../../kit/wait.ts";

const count = (text, part) => text.split(part).length - 1;
const states = async (task) => (await task.get()).messages.map(({ state }) => state);
const hasSession = (task) => until("a session", async () => (await task.get()).session);

Deno.test("a message reaches an agent, whatever its task is doing", async (t) => {
  const slow = 'cat >> "$SCRATCH/prompts"; until [ -e "$SCRATCH/end" ]; do sleep 0.02; done; echo';
  const agents = { slow: { command: ["sh", "-c", slow], protocol: "text" } };
  await using app = await startApp({ config: { agents } });
  const heardIn = (text) => app.agentCalls().filter(({ prompt }) => prompt.includes(text));

  await t.step("one that can take it mid-run is not interrupted", async () => {
    app.scriptAgent([{ listens: true }]);
    const task = await app.addTask();
    await hasSession(task);
    const { stdout } = await app.cli(["task", "say", task.id, "use", "tabs"]);
    assert.match(stdout, /your message goes to the agent at work/);
    const { final_message, steps: [run] } = await task.reaches("done");
    assert.match(final_message, /use tabs/);
    assert.equal(app.agentCalls().length, 1);
    const shown = (await task.transcript(run.id)).filter(({ type }) => type === "vincent.message");
    assert.deepEqual(shown.map(({ text }) => text), ["use tabs"]);
    assert.match((await app.cli(["task", "transcript", task.id])).stdout, /you: use tabs/);
  });

  await t.step("any other, or any with `now`, is interrupted and resumed", async () => {
    const questions = [{ question: "Which?" }];
    for (const first of [{ hang: true }, { hang: true, listens: true }, { questions }]) {
      app.scriptAgent([{ when: "<user-message" }, first]);
      const task = await app.addTask();
      const session = await hasSession(task);
      if (first.questions) await task.reaches("awaiting_input");
      await task.say(`stop ${task.id}`, { now: !!first.listens });
      await task.reaches("done");
      assert.deepEqual(heardIn(`stop ${task.id}`).map((call) => call.resumed), [session.id]);
      assert.deepEqual(await task.attempts(), ["succeeded"]);
    }
  });

  await t.step("one that cannot resume finishes first, and runs again", async () => {
    const task = await app.addTask({ agent: "slow" });
    await task.runs("run");
    await task.say("and docs");
    release(app, "end");
    await task.reaches("done");
    const prompts = Deno.readTextFileSync(`${app.scratch}/prompts`);
    assert.deepEqual([count(prompts, "# Fix login"), count(prompts, "and docs")], [2, 1]);
  });

  await t.step("of two agents at work, one gets it", async () => {
    app.scriptAgent([{ when: "<user-message" }, { run: waitFor("both") }]);
    const task = await app.addTask({ steps: [group("g", [agent("x", "X"), agent("y", "Y")])] });
    await Promise.all([task.runs("x"), task.runs("y")]);
    await task.say("just one");
    await until("it to be heard", () => heardIn("just one")[0]);
    release(app, "both");
    await task.reaches("done");
    assert.equal(heardIn("just one").length, 1);
  });

  await t.step("before a start, it goes in the prompt, and in a retry's new session", async () => {
    app.scriptAgent([{ when: "previous-attempt" }, { when: "Later" }, "fail"]);
    const steps = [agent("a", "First"), agent("b", "Later")];
    const task = await app.addTask({ steps, paused: true });
    const { effect, state } = await task.say("keep it small");
    assert.deepEqual([effect, state], ["next_prompt", "paused"]);
    await task.act("resume");
    await task.reaches("done");
    const prompts = heardIn("keep it small").map(({ prompt }) => prompt);
    assert.deepEqual(prompts.map((prompt) => prompt.slice(0, 5)), ["First", "First"]);
  });

  await t.step("at rest, it retries, repairs, revises or follows up", async () => {
    app.scriptAgent([{ when: "<user-message", run: "touch fixed" }, "fail"]);
    const once = { max_retries: 0 };
    const cases = [
      ["retry", [agent("a", "A", once)], "blocked", "done"],
      ["repair", [command("test", "test -e fixed", once)], "blocked", "done"],
      ["revise", [gate("look")], "awaiting_gate", "awaiting_gate"],
      ["follow_up", [command("a", "true")], "done", "done"],
    ];
    for (const [effect, steps, before, after] of cases) {
      const task = await app.addTask({ steps });
      await task.reaches(before);
      assert.equal((await task.get()).say_effect, effect);
      assert.equal((await task.say(`by ${effect}`)).effect, effect);
      await task.reaches(after);
      assert.equal(heardIn(`by ${effect}`).length, 1, effect);
      assert.deepEqual(await states(task), ["delivered"]);
    }
  });

  await t.step("too late for the last agent, it is acted on before the task rests", async () => {
    app.scriptAgent(["succeed"]);
    for (const [rest, ...more] of [["done"], ["awaiting_gate", gate("look")]]) {
      const task = await app.addTask({ steps: [command("build", waitFor(rest)), ...more] });
      await task.runs("build");
      await task.say(`late for ${rest}`);
      release(app, rest);
      await task.reaches(rest);
      assert.equal(heardIn(`late for ${rest}`).length, 1);
    }
  });

  await t.step("two at once, and one sent twice, each arrive once", async () => {
    const task = await app.addTask();
    await task.reaches("done");
    const say = (text) => app.ok("POST", `${task.path}/say`, { text }, { "idempotency-key": text });
    await Promise.all([say("one 1"), say("two 2"), say("one 1")]);
    await task.reaches("done");
    assert.deepEqual(await states(task), ["delivered", "delivered"]);
    assert.deepEqual([heardIn("one 1").length, heardIn("two 2").length], [1, 1]);
  });

  await t.step("a cancel drops it, and an archived task refuses it", async () => {
    const task = await app.addTask({ paused: true });
    await app.refused(400, "POST", `${task.path}/say`, { text: " " });
    await task.say("never mind");
    await task.act("cancel");
    assert.match((await app.cli(["task", "show", task.id])).stdout, /not delivered: never mind/);
    await task.act("archive");
    const { message } = await app.refused(409, "POST", `${task.path}/say`, { text: "Hello" });
    assert.match(message, /archived/);
  });

  await t.step("a lane whose work would never be merged refuses it", async () => {
    const lanes = [{ id: "x", steps: [command("a", "true")] }];
    const task = await app.addTask({ steps: [fanOut("f", lanes)] });
    await task.reaches("done");
    const [lane] = await task.lanes(1);
    const { hint } = await app.refused(409, "POST", `${lane.path}/say`, { text: "More" });
    assert.equal(hint, `Tell its parent task instead: vincent task say ${task.id} TEXT`);
  });

  await t.step("skipping the follow-up that it started drops it", async () => {
    const task = await app.addTask({ steps: [command("a", "true")] });
    await task.reaches("done");
    app.scriptAgent([{ forgets: true }]);
    await task.say("delete it all");
    await task.reaches("blocked");
    await task.act("skip");
    assert.deepEqual(await states(task), ["dropped"]);
  });

  await t.step("a chat takes it in its turn, or in a new one", async () => {
    app.scriptAgent([{ listens: true }]);
    const chat = await startChat(app);
    await chat.act("say", { text: "begin" });
    await until("a session", async () => (await chat.get()).session_id);
    await app.json(["chat", "say", chat.id, "and this"]);
    const turn = await chat.settles();
    assert.deepEqual([turn.seq, turn.prompt], [1, "begin"]);
    assert.match(turn.result_text, /and this/);

    app.scriptAgent([{ when: "instead" }, { listens: true, hang: true }]);
    await chat.send("a long job");
    await until("the turn", () => heardIn("a long job")[0]);
    await chat.act("say", { text: "this instead" });
    await chat.act("cancel");
    await until("a third turn", async () => (await chat.turns())[2]?.state === "done");
    assert.deepEqual(heardIn("this instead").map(({ prompt }) => prompt), ["this instead"]);
  });

  await t.step("a task with an open chat passes it there", async () => {
    app.scriptAgent(["succeed"]);
    const task = await app.addTask();
    await task.reaches("done");
    const chat = await openChat(task);
    assert.equal((await task.say("to the chat")).effect, "chat");
    assert.equal((await chat.settles()).prompt, "to the chat");
  });
});

Deno.test("across a crash, a message is neither lost nor repeated", async () => {
  await using app = await startApp({ agent: [{ listens: true, hang: true }, "hang", "succeed"] });
  const task = await app.addTask();
  await hasSession(task);
  await task.say("mind the tests");
  assert.deepEqual(await states(task), ["waiting"]);
  await app.crashAndRestart();
  await until("it to be heard", async () => (await states(task))[0] === "delivered");
  await app.crashAndRestart();
  await task.reaches("done");
  const calls = app.agentCalls().map((
    call,
  ) => [call.resumed, count(call.prompt, "mind the tests")]);
  assert.deepEqual(calls, [[undefined, 0], ["scripted", 1], ["scripted", 0]]);
});
