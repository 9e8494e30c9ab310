import assert from "node:assert/strict";
import { inbox, run } from "../../delegation/support.ts";
import { startApp } from "../../kit/app.ts";
import { openChat, startChat } from "../../kit/chat.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command, release, waitFor } from "../../kit/steps.ts";
import { openTui, WIDTHS } from "../../kit/tui.ts";

const questions = [{
  question: "Which store?",
  options: [{ label: "Redis" }, { label: "Cookie" }],
}];
const agent = [
  { when: "Inquire", questions },
  { when: "Linger", hang: true },
  { when: "Scribble", run: `echo x > notes.txt`, say: "Written." },
  { when: "Be slow", run: waitFor("go"), say: "At last." },
  { say: "It posts twice." },
];
const DEFAULT_AGENT = "\r";

Deno.test("the Chats view", async (t) => {
  await using app = await startApp({ agent, workflows: { quick: [command("only", "true")] } });
  const chat = async (id) => (await app.ok("GET", `/v1/chats/${id}`)).chat;
  await using tui = await openTui(app);

  await t.step("starts a chat, and prints each turn once", async () => {
    tui.press("5");
    await tui.shows("No open chats.");
    tui.type(`aSlow login\r${DEFAULT_AGENT}Why?\r`);
    await tui.shows(/> Why\?\n {2}It posts twice\.\n.*Slow login {2}idle/s);
    tui.type("\rBe slow\r");
    await tui.shows(/> Be slow\n.*Slow login {2}running for/s);
    release(app, "go");
    const text = await tui.shows(/At last\..*Slow login {2}idle\nclaude · 2 turns/s);
    assert.equal(text.match(/It posts twice|At last|> Be slow/g).length, 3);
  });

  await t.step("answers a question, to which the board and ! lead, and stops a turn", async () => {
    tui.type("\rInquire\r");
    await tui.shows("It asks: Which store?");
    tui.press("1");
    await tui.shows(
      /Needs you {2}1\n❯ +question +Which store\? .*chat c1 {2}Slow login\n\nenter open {2}a answer/,
    );
    assert.match((await app.cli([])).stdout, /question .*chat c1 {2}Slow login/);
    tui.press("!", "a", "2");
    await tui.shows(/answered: Cookie.*idle/s);
    tui.type("\rLinger\r");
    await tui.shows("c stop");
    tui.press("c", "y");
    await tui.shows(/! canceled.*idle/s);
  });

  await t.step("is not archived by a message typed too soon", async () => {
    tui.type("Are you sure>");
    await tui.shows("--- turn 4 (");
    assert.equal((await chat(1)).state, "idle");
  });

  await t.step("sends a file with a message", async () => {
    tui.choose("Send a file");
    tui.type(`${writeFile(`${app.scratch}/trace.log`, "boom")}\rRead this\r`);
    await tui.shows(/> Read this.*It posts twice.*idle/s);
    assert.match(JSON.stringify(app.agentCalls().at(-1)), /trace\.log/);
  });

  await run(app, "Linger", { coordinator: "chat:1", title: "Profile it" });
  await run(app, "Look", { title: "Audit" });
  await inbox(app, { wait: 60 });

  for (const columns of WIDTHS) {
    await t.step(`shows subagents and the inbox in ${columns} columns`, async () => {
      await using tui = await openTui(app, { columns });
      tui.press("5");
      await tui.shows("Chats  1 report in the inbox");
      await tui.shows(/❯ +c3 +idle +claude .*session default .* Audit\n +c1 +idle .* Slow login\n/);
      await tui.shows(/Slow login\n +c2 +running +claude .*chat c1 .* └ Profile it/);
      assert.equal(tui.text().includes("PROJECT"), columns === 140);
      tui.press("tab");
      await tui.endsWith(
        "  CHAT  STATUS     FOR              TITLE",
        "❯   c3  completed  session default  Audit",
        "",
        "  vincent/3-audit",
        "  It posts twice.",
        "",
        "enter open  d dismiss  tab chats  esc back  : more  ? keys",
      );
      tui.press("enter");
      await tui.shows(/> Look\n {2}It posts twice\..*subagent of session default/s);
    });
  }

  await t.step("queues a message for a busy subagent", async () => {
    tui.type("l\r\rAnd the cache\r");
    await tui.shows(/Profile it {2}running.*1 message queued/s);
  });

  await t.step("takes a report from its coordinator only when told to", async () => {
    assert.equal((await inbox(app)).items.length, 1);
    tui.press("5", "tab", "d", "y");
    await tui.shows("Nothing waits.");
    assert.deepEqual((await inbox(app)).items, []);
  });

  await t.step("asks before archiving loses changes, then deletes from the archive", async () => {
    const messy = await startChat(app, { title: "Messy" });
    await messy.say("Scribble");
    tui.press("5", "A", "y");
    await tui.shows("Discard for good what only its worktree has?");
    assert.ok(exists(`${messy.worktree}/notes.txt`));
    tui.press("y", "s");
    await tui.shows(/❯ +c4 +archived .*Messy/);
    tui.press("D", "y", "enter");
    await tui.shows("No chat has ended.");
    await app.refused(404, "GET", messy.path);
  });

  await t.step("hands off to a task, which can be chatted with in turn", async () => {
    const plan = await startChat(app, { title: "Plan" });
    tui.type("5Fquick\r it\rAs agreed\r");
    await tui.shows(/Hand off chat c\d+\n {2}Workflow +quick\n.*Branch +vincent\/\d+-plan\n/s);
    tui.press("up", "enter");
    tui.type("2.5\r");
    tui.press("home", "down", "down", "down", "enter");
    tui.type("claude\rj\ropus\ra");
    await tui.shows(`✓ Handed chat c${plan.id} off to task 1`);
    const task = await app.task(1).reaches("done");
    assert.deepEqual(
      [task.title, task.description, task.worktree_path],
      ["Plan it", "As agreed", plan.worktree],
    );
    const { agent_override, model_override, max_task_cost_usd } = task;
    assert.deepEqual([agent_override, model_override, max_task_cost_usd], ["claude", "opus", 2.5]);

    await tui.shows("Plan it  done");
    tui.type(`T${DEFAULT_AGENT}Explain\r`);
    await tui.shows(/> Explain\n {2}It posts twice\..*idle\nclaude opus · on task 1/s);
    tui.press("esc", "T");
    tui.choose("Close the chat");
    tui.press("y");
    await tui.shows("task 1 is unlocked");
    assert.equal((await chat(plan.id + 1)).state, "closed");
  });

  await t.step("shows the lock of a chat that was opened elsewhere", async () => {
    tui.press("1");
    await tui.shows(/A archive.*keys$/);
    await openChat(app.task(1));
    await tui.shows(/enter open {2}T chat {2}\/ filter.*keys$/);
  });
});
