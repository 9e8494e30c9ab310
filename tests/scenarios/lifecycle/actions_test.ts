import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { agent, command, gate, release, waitFor } from "../../kit/steps.ts";
import { ended, pidIn } from "../../kit/wait.ts";
import { assertHas, failing, finished, held, notePid, passing } from "./support.ts";

/** Where each action leads from each state. Anything else is refused. */
const TABLE = {
  queued: { cancel: "aborted", pause: "paused" },
  running: { cancel: "aborted", pause: "running" },
  awaiting_input: { answer: "running", cancel: "aborted" },
  awaiting_gate: {
    approve: "queued",
    cancel: "aborted",
    reject: "blocked",
    revise: "queued",
    skip: "queued",
  },
  awaiting_children: { cancel: "aborted", retry: "awaiting_children" },
  blocked: { cancel: "aborted", repair: "queued", retry: "queued", skip: "queued" },
  paused: { cancel: "aborted", resume: "queued" },
  done: {
    archive: "archived",
    follow_up: "queued",
    land: "done",
    revise: "queued",
    sync: "queued",
  },
  aborted: { archive: "archived", follow_up: "queued" },
  archived: {},
};
/** A chat moves nothing. */
const CHATTABLE = ["awaiting_gate", "blocked", "done", "aborted"];
/** These have no route of their own name. */
const OTHERS = {
  queued: ["priority"],
  paused: ["edit", "priority"],
  blocked: ["edit_retry"],
  archived: ["delete"],
};
const ACTIONS = new Set(Object.values(TABLE).flatMap(Object.keys));
const BODIES = {
  revise: { prompt: "Again." },
  answer: { allow: true },
  repair: { prompt: "Correct." },
  follow_up: { run: "true" },
};

const WORKFLOWS = {
  queued: [failing("work", { max_retries: 1, retry_backoff: "1h" })],
  running: [held("never")],
  awaiting_input: [agent("ask", "Ask first.")],
  awaiting_gate: [gate("review")],
  awaiting_children: [{ id: "split", type: "fan_out", lanes: [{ id: "a", steps: [gate("g")] }] }],
  blocked: [failing()],
  done: [passing()],
};

async function taskIn(app, state) {
  const paused = !(state in WORKFLOWS);
  const task = await app.addTask({ workflow: paused ? "done" : state, paused });
  if (state === "aborted" || state === "archived") await task.act("cancel");
  if (state === "archived") await task.act("archive");
  await (state === "queued" ? task.isHeld("retry_backoff") : task.reaches(state));
  return task;
}

Deno.test("each state allows its own actions and no others", async (t) => {
  await using app = await startApp({
    config: { max_parallel_tasks: 8 },
    workflows: WORKFLOWS,
    agent: [{ when: "Ask first.", permission: "ls" }, "succeed"],
  });
  for (const [state, moves] of Object.entries(TABLE)) {
    await t.step(state, async () => {
      const task = await taskIn(app, state);
      const offered = [...Object.keys(moves), ...CHATTABLE.includes(state) ? ["chat"] : []];
      if (state in OTHERS) offered.push(...OTHERS[state]);
      assert.deepEqual((await task.get()).available_actions, offered.toSorted());
      for (const action of [...ACTIONS].filter((action) => !(action in moves))) {
        const error = await app.refused(409, "POST", `${task.path}/${action}`, BODIES[action]);
        assert.deepEqual([error.code, error.details.state], ["invalid_state", state], action);
      }
      const { status } = await app.api("PATCH", task.path, { priority: 1 });
      assert.equal(status, state === "queued" || state === "paused" ? 200 : 409);

      for (const [i, [action, next]] of Object.entries(moves).entries()) {
        const subject = i === 0 ? task : await taskIn(app, state);
        assert.equal((await subject.act(action, BODIES[action])).state, next, action);
      }
    });
  }
});

Deno.test("cancel and pause", async (t) => {
  await using app = await startApp({ config: { max_parallel_tasks: 8 } });

  await t.step("cancel ends the step and what earlier ones left, and keeps the files", async () => {
    const task = await app.addTask({
      steps: [
        command("serve", `sh -c '${notePid("server")}; ${waitFor("never")}' >/dev/null 2>&1 &`),
        command("work", `echo draft > notes; ${notePid("worker")}; ${waitFor("never")}`),
        passing("later"),
      ],
    });
    const pids = [await pidIn(`${app.scratch}/server`), await pidIn(`${app.scratch}/worker`)];

    const aborted = await task.act("cancel");

    assert.ok(aborted.finished_at);
    await Promise.all(pids.map(ended));
    assert.deepEqual(await task.history(), ["serve succeeded", "work interrupted canceled"]);
    assert.equal(task.read("notes"), "draft\n");
    assert.equal(app.git(["branch", "--show-current"], task.worktree), aborted.branch_name);
  });

  await t.step("cancel closes an open gate", async () => {
    const task = await app.addTask({ steps: [gate("review")] });
    await task.reaches("awaiting_gate");
    await task.act("cancel");
    assert.deepEqual(await task.history(), ["review interrupted canceled"]);
  });

  await t.step("a follow-up waits for the cancelled step to wind down", async () => {
    const trap = `trap '${waitFor("wound")}; echo step >> order; exit 1' TERM`;
    const task = await app.addTask({
      steps: [command("work", `${trap}; ${notePid("slow")}; ${waitFor("never")}`)],
    });
    await pidIn(`${app.scratch}/slow`);
    await task.act("cancel");
    await task.act("follow_up", { run: "echo follow-up >> order" });
    await finished(app);
    assert.equal((await task.get()).state, "queued");

    release(app, "wound");
    await task.reaches("aborted");
    assert.equal(task.read("order"), "step\nfollow-up\n");
  });

  await t.step("pause lets the step finish, and resume goes on from the next", async () => {
    const task = await app.addTask({ steps: [held("first"), passing("second")] });
    await task.runs("first");
    assertHas(await task.act("pause"), { state: "running", pause_requested: true });

    release(app, "first");
    assertHas(await task.reaches("paused"), { current_step: 1, pause_requested: false });
    await task.act("resume");
    await task.reaches("done");
    assert.deepEqual(await task.history(), ["first succeeded", "second succeeded"]);
  });

  await t.step("a pending pause takes effect when the task re-queues", async () => {
    const run = `${waitFor("fail")}; exit 1`;
    const task = await app.addTask({ steps: [command("work", run, { retry_backoff: "1h" })] });
    await task.runs("work");
    await task.act("pause");
    release(app, "fail");
    assertHas(await task.reaches("paused"), { queued_reason: null, admit_not_before: null });
  });

  await t.step("any other action clears a pending pause", async () => {
    const run = `${waitFor("block")}; exit 1`;
    const task = await app.addTask({ steps: [command("work", run), passing("last")] });
    await task.runs("work");
    await task.act("pause");
    release(app, "block");
    await task.blocks("nonzero_exit");
    assert.equal((await task.act("skip")).pause_requested, false);
    await task.reaches("done");
  });

  await t.step("a task created paused has no worktree until it is resumed", async () => {
    const task = await app.addTask({ steps: [passing()], paused: true });
    await finished(app);
    assertHas(await task.get(), { state: "paused", worktree_path: null, started_at: null });
    assert.ok(!exists(task.worktree));
    await task.act("resume");
    assert.equal((await task.reaches("done")).worktree_path, task.worktree);
  });

  await t.step("either succeeds at any moment of admission", async () => {
    app.writeWorkflow("racing", [held("raced"), gate("end")]);
    const outcomes = { cancel: "aborted", pause: "paused" };
    const racers = [];
    for (const wait of [0, 1, 3, 8, 20, 50]) {
      for (const action of Object.keys(outcomes)) {
        const task = await app.addTask({ workflow: "racing" });
        await new Promise((resolve) => setTimeout(resolve, wait));
        await task.act(action);
        racers.push({ task, action });
      }
    }
    release(app, "raced");
    for (const { task, action } of racers) {
      await task.reaches(outcomes[action]);
      assert.ok(!(await task.attempts()).includes("running"));
      if (action === "cancel") await task.act("archive");
      if (action === "cancel") assert.ok(!exists(task.worktree));
    }
    assert.deepEqual(app.log().match(/.*error.*/gi), null);
  });
});

Deno.test("a blocked task names the step that a retry would edit", async () => {
  await using app = await startApp();
  const steps = [passing("first"), {
    id: "second",
    type: "command",
    run: "exit 3",
    max_retries: 0,
  }];
  const task = await app.addTask({ steps: [{ id: "twice", type: "loop", count: 2, steps }] });
  const { editable_step } = await task.reaches("blocked");
  assert.deepEqual(editable_step, {
    id: "second",
    type: "command",
    text: "exit 3",
    failure_reason: "nonzero_exit",
  });

  await task.act("retry", { run_override: "true" });
  assert.equal((await task.reaches("done")).editable_step, undefined);

  await task.act("follow_up", { run: "exit 1" });
  const followUp = await task.reaches("blocked");
  assert.equal(followUp.editable_step, undefined);
  assert.ok(!followUp.available_actions.includes("edit_retry"));
});
