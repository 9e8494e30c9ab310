import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { openChat } from "../../kit/chat.ts";
import { exists } from "../../kit/files.ts";
import { command, gate } from "../../kit/steps.ts";
import { ended, isAlive, until } from "../../kit/wait.ts";
import { ON, reaction, TriggerHandle } from "../../triggers/support.ts";
import { assertHas } from "../lifecycle/support.ts";

const BROKEN = command("test", "test -e fixed || { echo no such widget; exit 1; }", {
  max_retries: 0,
});
const SCRIPT = [
  { when: "Stall", hang: true },
  { when: "Correct it", run: "touch fixed" },
  "succeed",
];

async function stopped(app, state, steps, more) {
  const task = await app.addTask({ steps, ...more });
  await task.reaches(state);
  return task;
}

async function stall(chat) {
  const calls = chat.app.agentCalls().length;
  await chat.send("Stall");
  return (await until("the agent", () => chat.app.agentCalls()[calls])).pid;
}

async function assertLocked(task, chat, action, body) {
  const { code, details } = await task.app.refused(409, "POST", `${task.path}/${action}`, body);
  assert.deepEqual([code, details.chat_id], ["task_locked_by_chat", String(chat.id)], action);
}

Deno.test("a chat on a stopped task", async (t) => {
  await using app = await startApp({ ...ON, agent: SCRIPT });
  const lastPrompt = () => app.agentCalls().at(-1).prompt;

  await t.step("is told of the failure once, and fixes the task's own files", async () => {
    const task = await stopped(app, "blocked", [BROKEN], { description: "Users cannot sign in." });
    const chat = await openChat(task);
    assertHas(chat.opened, {
      title: "Fix login",
      linked_task_id: task.id,
      worktree_path: undefined,
    });

    await chat.say("Why?");
    assert.match(
      lastPrompt(),
      /Users cannot sign in[^]*nonzero_exit[^]*no such widget[^]*\nWhy\?$/,
    );
    await chat.say("Correct it");
    assert.equal(lastPrompt(), "Correct it");

    assert.equal((await chat.act("close")).state, "closed");
    await task.act("retry");
    await task.reaches("done");
    assert.equal((await app.ok("GET", "/v1/tasks"))[0].cost_usd, null);
  });

  await t.step("is told of a gate, or of how the task ended", async () => {
    const task = await stopped(app, "awaiting_gate", [gate("review", "Mind the colours.")]);
    await (await openChat(task)).say("Well?");
    assert.match(lastPrompt(), /id: review\ninstructions: Mind the colours\./);
    await task.act("cancel");
    await (await openChat(task)).say("Well?");
    assert.match(lastPrompt(), /state: aborted\nabort reason: canceled/);
  });

  await t.step("takes the task's agent settings and restraint", async () => {
    const defaults = { permission_mode: "restricted", effort: "low" };
    const task = await stopped(app, "blocked", [BROKEN], { defaults, model: "opus" });
    for (const agent of ["pi", "nobody"]) {
      const error = await app.refused(400, "POST", `${task.path}/chat`, { agent });
      assert.match(error.message, new RegExp(agent));
    }
    const chat = await openChat(task);
    assertHas(chat.opened, { agent: "claude", model: "opus", effort: "low", restricted: true });
    await chat.say("Hello");
    assert.doesNotMatch(app.agentCalls().at(-1).args.join(" "), /skip-permissions|bypass/i);
  });

  await t.step("needs a stopped task with a worktree", async () => {
    const task = await app.addTask({ steps: [BROKEN], paused: true });
    const refusal = async () => (await app.refused(409, "POST", `${task.path}/chat`)).code;
    assert.equal(await refusal(), "invalid_state");
    await task.act("cancel");
    assert.equal(await refusal(), "task_has_no_worktree");
  });

  await t.step("leaves the worktree and branch to the task, and is deleted with it", async () => {
    const task = await stopped(app, "done", [command("work", "true")]);
    const chat = await openChat(task);
    await chat.say("Hello");
    assert.deepEqual((await task.get()).available_actions, []);
    for (const action of ["archive", "land", "chat"]) await assertLocked(task, chat, action);
    await assertLocked(task, chat, "follow_up", { run: "true" });
    await assertLocked(task, chat, "revise", { prompt: "Again." });
    for (const action of ["archive", "handoff"]) {
      assert.deepEqual((await chat.refuses(action)).details, { task_id: String(task.id) });
    }
    await chat.act("close");
    await chat.refuses("close");
    const error = await app.refused(409, "DELETE", `${chat.path}?delete_branch=true`);
    assert.equal(error.code, "chat_linked_to_task");

    await task.act("archive");
    await app.ok("DELETE", task.path);
    await app.refused(404, "GET", chat.path);
    assert.ok(!exists(`${app.dataDir}/transcripts/chat-${chat.id}`));
  });

  await t.step("closing stops the turn before it answers", async () => {
    const task = await stopped(app, "blocked", [BROKEN]);
    const chat = await openChat(task);
    const pid = await stall(chat);
    await chat.act("close");
    assert.ok(!isAlive(pid));
    assertHas((await chat.turns())[0], { state: "failed", fail_reason: "canceled" });
    assertHas(await task.get(), { state: "blocked", open_chat_id: undefined });
  });

  await t.step(
    "a parent's retry passes over the lane, and its cancel closes the chat",
    async () => {
      const lanes = ["a", "b"].map((id) => ({ id, steps: [BROKEN] }));
      const parent = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
      const [a, b] = await parent.lanes(2);
      await Promise.all([a.reaches("blocked"), b.reaches("blocked")]);
      const chat = await openChat(a);
      const pid = await stall(chat);

      assert.equal((await parent.act("retry")).retried_descendants, 1);
      assert.equal((await a.attempts()).length, 1);
      await parent.act("cancel");
      assertHas(await a.get(), { state: "aborted", open_chat_id: undefined });
      assert.equal((await chat.get()).state, "closed");
      await ended(pid);

      await assertLocked(parent, await openChat(a), "archive");
      assert.ok(exists(a.worktree) && exists(b.worktree));
    },
  );

  await t.step("the lock outlasts a crash, and binds triggers too", async () => {
    const task = await stopped(app, "blocked", [BROKEN], { branch_name: "locked" });
    const chat = await openChat(task);
    await app.crashAndRestart();

    assertHas(await task.get(), { open_chat_id: chat.id, available_actions: ["cancel"] });
    await assertLocked(task, chat, "retry", { branch_override: "renamed" });
    await assertLocked(task, chat, "repair", { prompt: "Correct it" });
    await assertLocked(task, chat, "skip");
    assert.equal(app.git(["branch", "--show-current"], task.worktree), "locked");
    const trigger = new TriggerHandle(app, "again", { action: reaction("retry") });
    const { outcome, refusal } = await trigger.push({ id: "1", branch: "locked" });
    assert.deepEqual([outcome, refusal.code], ["refused", "task_locked_by_chat"]);
  });
});
