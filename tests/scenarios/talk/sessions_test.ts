import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { openChat, startChat } from "../../kit/chat.ts";
import { agent, gate } from "../../kit/steps.ts";
import { group } from "../flow/kit/steps.ts";
import { until } from "../../kit/wait.ts";

const ECHO = { command: ["sh", "-c", 'cat > "$SCRATCH/prompt"; echo Echoed.'], protocol: "text" };

Deno.test("one conversation runs through a task's extra work", async (t) => {
  const agents = { echo: ECHO };
  await using app = await startApp({ config: { agents } });
  const last = () => app.agentCalls().at(-1);
  const more = async (task, action, body) => {
    await task.act(action, body);
    await task.reaches("done");
    return last();
  };
  const finished = async () => {
    app.scriptAgent([{ run: "echo x > parse.js", say: "Wrote parse()." }]);
    const task = await app.addTask({ title: "Write parse" });
    const { session } = await task.reaches("done");
    app.scriptAgent(["succeed"]);
    return [task, session.id];
  };

  await t.step("a follow-up, a revision and a chat continue it", async () => {
    const [task, session] = await finished();
    const followUp = await more(task, "follow_up", { prompt: "Also format()" });
    assert.deepEqual([followUp.resumed, followUp.prompt], [session, "Also format()"]);
    assert.equal((await more(task, "revise", { prompt: "Shorter" })).resumed, session);
    const chat = await openChat(task);
    await chat.say("Why?");
    assert.equal(last().resumed, session);
    assert.match(last().prompt, /has stopped[^]*Why\?/);
    assert.match((await task.steps())[1].session_note, /continues the session of run \d/);
    const { stdout } = await app.cli(["task", "show", task.id]);
    assert.match(stdout, new RegExp(`session +claude ${session}\\n[^]*final message:\\n +Done\\.`));
  });

  await t.step("a new session is told the task, the last result and the changes", async () => {
    const told = /^More[^]*title: Write parse[^]*Wrote parse\(\)[^]*added parse\.js/;
    const note = async (task) => (await task.steps()).at(-1).session_note;
    const [asked] = await finished();
    await app.json(["task", "follow-up", asked.id, "--prompt", "More", "--fresh"]);
    await asked.reaches("done");
    assert.equal(last().resumed, undefined);
    assert.match(last().prompt, told);
    assert.match(await note(asked), /fresh one was asked for/);
    const { session } = await asked.get();
    assert.equal((await more(asked, "follow_up", { prompt: "Again" })).resumed, session.id);

    const [lost] = await finished();
    app.scriptAgent([{ when: "<last-run>" }, { forgets: true }]);
    assert.match((await more(lost, "follow_up", { prompt: "More" })).prompt, told);
    assert.deepEqual(await lost.attempts(), ["succeeded", "succeeded"]);
    assert.match(await note(lost), /lost: .*No conversation found/);

    const [other] = await finished();
    await more(other, "follow_up", { prompt: "More", agent: "echo" });
    assert.match(Deno.readTextFileSync(`${app.scratch}/prompt`), told);
    assert.match(await note(other), /echo cannot resume/);
    await more(other, "say", { text: "Told to echo" });
    const back = await more(other, "follow_up", { prompt: "Back" });
    assert.ok(back.resumed);
    assert.match(back.prompt, /last result: Echoed\.[^]*Told to echo/);
  });

  await t.step("work that was rewound is not remembered", async () => {
    const [task] = await finished();
    await more(task, "follow_up", { prompt: "A mistake" });
    const again = await more(task, "rewind", { to: "follow-up", prompt: "Better" });
    assert.equal(again.resumed, undefined);
    assert.doesNotMatch(again.prompt, /A mistake/);
  });

  await t.step("a step chooses, and two that run at once never share", async () => {
    const before = app.agentCalls().length;
    const on = { session: "continue" };
    const both = group("both", [agent("x", "X", on), agent("y", "Y", on)]);
    const steps = [agent("a", "A"), agent("b", "B"), agent("c", "C", on), both, gate("end")];
    await (await app.addTask({ steps })).reaches("awaiting_gate");
    const resumed = app.agentCalls().slice(before).map((call) => call.resumed);
    const ofB = `scripted-${before + 1}`;
    assert.deepEqual(resumed.slice(0, 3), [undefined, undefined, ofB]);
    assert.deepEqual(resumed.slice(3).sort(), [ofB, undefined]);
  });

  await t.step("adhoc's retries and a repair continue it", async () => {
    const before = app.agentCalls().length;
    app.scriptAgent([{ run: "date +%N > changed" }]);
    const task = await app.addTask({ check: "false" });
    await task.blocks("check_failed");
    await task.act("repair", { prompt: "Correct it" });
    await task.blocks("check_failed");
    const resumed = app.agentCalls().slice(before + 1).map((call) => call.resumed);
    assert.deepEqual(resumed, Array(3).fill(`scripted-${before}`));
  });

  await t.step("a hand-off continues the chat, unless it is fresh", async () => {
    for (const fresh of [false, true]) {
      const chat = await startChat(app);
      const { session_id } = await chat.say("Plan it");
      const { task } = await chat.act("handoff", { title: "Do it", fresh });
      await app.task(task.id).reaches("done");
      assert.equal(last().resumed, fresh ? undefined : session_id);
    }
  });
});

for (const how of ["crash", "stop", "usage limit"]) {
  Deno.test(`after a ${how}, a step resumes its session and is told so`, async () => {
    const limit = { error: "Limit", apiError: "usage_limit_reached", cost: 0.25 };
    await using app = await startApp({
      agent: [how === "usage limit" ? limit : "hang", { cost: 1 }],
      config: { usage_limit_recheck_interval: "100ms" },
    });
    const task = await app.addTask({ steps: [agent("work", "Work", { max_retries: 0 })] });
    await until("a session", async () => (await task.get()).session);
    if (how !== "usage limit") {
      await (how === "crash" ? app.crash() : app.stop());
      await app.start();
    }
    const { steps } = await task.reaches("done");
    const { resumed, prompt } = app.agentCalls()[1];
    assert.equal(resumed, "scripted");
    assert.match(prompt, /^Work\n\nYou were interrupted/);
    // The agent reports its session's total.
    assert.equal(steps.reduce((sum, run) => sum + run.cost_usd, 0), 1);
  });
}
