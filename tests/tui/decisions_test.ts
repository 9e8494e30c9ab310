import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { agent, command, gate } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";

const GATES = [gate("design", "Read the design."), gate("release", "Ship it?")];

Deno.test("a key decides only what was on show", async (t) => {
  await using app = await startApp({ agent: [{ permission: ["make test", "rm -rf build"] }] });
  await using tui = await openTui(app, { columns: 80 });
  async function open(steps, wanted) {
    const task = await app.addTask({ steps });
    tui.press("1");
    tui.choose("Open a task by its id");
    tui.type(`${task.id}\r`);
    await tui.shows(wanted);
    return task;
  }
  const atEnd = (text) => new RegExp(`${text}[^─]*$`);
  /** Waits until every key so far has been handled. */
  async function handled() {
    tui.press(":");
    await tui.shows(atEnd("\\? Command"));
    tui.press("esc");
  }

  await t.step("pressed twice or held, it passes one gate", async () => {
    const task = await open(GATES, atEnd("Read the design"));
    tui.press("a", "a");
    await tui.flashes(atEnd("Ship it"));
    tui.hold("a", 3000);
    await handled();
    assert.deepEqual(await task.history(), ["design approved", "release running"]);
    tui.press("a");
    await tui.shows(`✓ Approved step "release" of task ${task.id}`);
  });

  await t.step("it does nothing to a gate that has only just replaced another", async () => {
    const task = await open(GATES, atEnd("Read the design"));
    await task.act("approve");
    await tui.flashes(atEnd("Ship it"));
    tui.press("a");
    await tui.shows("This has only just appeared, so that key did nothing");
    assert.deepEqual(await task.history(), ["design approved", "release running"]);
    await task.act("cancel");
  });

  await t.step("a prompt names its step, and is about no later one", async () => {
    const task = await open(GATES, atEnd("Read the design"));
    tui.press("s");
    await tui.shows(`? Skip step "design" of task ${task.id} "Fix login"?`);
    await task.act("approve");
    await tui.shows(atEnd("Ship it"));
    tui.press("y");
    await tui.shows(`✗ task ${task.id} has moved on since you looked`);
    assert.deepEqual(await task.history(), ["design approved", "release running"]);
    await task.act("cancel");
  });

  await t.step("a prompt names a loop, and not the first step in it", async () => {
    const steps = [command("test", "exit 1", { max_retries: 0 })];
    const task = await open([{ id: "again", type: "loop", count: 2, steps }], atEnd("r retry"));
    tui.press("s");
    await tui.shows('? Skip step "again"');
    tui.press("n");
    await task.act("cancel");
  });

  await t.step("typed ahead, it allows one permission", async () => {
    const task = await open([agent("work", "Tidy")], atEnd("\\? Bash: make test"));
    tui.press("a");
    await tui.shows(`task ${task.id} asks in step "work"`);
    tui.press("1");
    await tui.flashes(atEnd("Bash: rm -rf build"));
    tui.press("a", "1");
    await handled();
    assert.equal((await task.get()).pending_input.permission.summary, "rm -rf build");
    await task.act("cancel");
  });

  await t.step(
    "words for a request that has gone are neither sent nor offered to the next",
    async () => {
      const task = await open([agent("work", "Tidy")], atEnd("\\? Bash: make test"));
      tui.press("a");
      await tui.shows(`task ${task.id} asks`);
      tui.type("tUse npm");
      await tui.shows(atEnd("Use npm"));
      await task.act("answer", { allow: true });
      await tui.shows(atEnd("Bash: rm -rf build"));
      tui.press("enter");
      await tui.shows(`That request of task ${task.id} is no longer waiting`);
      assert.equal((await task.get()).pending_input.permission.summary, "rm -rf build");
      await tui.shows(atEnd("\\? Bash: rm -rf build\\s+\\[Steps"));
      tui.press("a");
      await tui.shows(`task ${task.id} asks`);
      tui.press("t");
      await tui.shows(atEnd("Deny, saying\\s+enter accept"));
      tui.press("esc");
      await task.act("cancel");
      await tui.shows(`That request of task ${task.id} is no longer waiting`);
    },
  );

  await t.step("of several marked tasks, one that has moved on is refused", async () => {
    const tasks = [];
    for (const title of ["Pair one", "Pair two"]) {
      tasks.push(await app.addTask({ title, steps: GATES }));
      await tasks.at(-1).reaches("awaiting_gate");
    }
    tui.type("1/Pair\r");
    await tui.shows(/(needs review.*Pair.*\n.*){2}/);
    tui.press("V", "a");
    await tui.shows(`step "design" of task ${tasks[1].id} "Pair two"`);
    await tasks[0].act("approve");
    await tui.shows(/needs review +2\/2 .*Pair one/);
    tui.press("y");
    await tui.shows("Approve: 1 task; 1 refused and still marked");
    for (const task of tasks) assert.equal((await task.reaches("awaiting_gate")).current_step, 1);
  });
});
