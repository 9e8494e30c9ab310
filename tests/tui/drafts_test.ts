import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { command } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";

Deno.test("what is typed at a prompt", async (t) => {
  await using app = await startApp();
  const steps = [command("go", "exit 1", { max_retries: 0 })];
  const tasks = [await app.addTask({ steps }), await app.addTask({ steps })];
  for (const task of tasks) await task.reaches("blocked");
  await using tui = await openTui(app);
  const openTask = (id) => {
    tui.choose("Open a task by its id");
    tui.type(`${id}\r`);
  };

  await t.step("comes back after esc, for its own task alone, until it is discarded", async () => {
    openTask(1);
    tui.choose("Repair");
    tui.type("Mind the cache");
    tui.press("esc");
    openTask(2);
    tui.choose("Repair");
    await tui.shows(/\? What to \w+ *\nenter accept/);
    tui.press("esc");
    openTask(1);
    tui.choose("Repair");
    await tui.shows(/Mind the cache\n.*ctrl\+x discard/);
    tui.press("ctrl+x", "esc");
    tui.choose("Repair");
    await tui.shows(/\? What to \w+ *\nenter accept/);
    tui.press("esc");
  });

  await t.step("is asked for again above the daemon's refusal", async () => {
    const { branch_name } = await tasks[0].get();
    tui.choose("Retry on another branch");
    tui.type("\x15a b\r");
    await tui.shows(/\? Branch a b\n +"a b" is not a valid branch name/);
    tui.type(`\x15${branch_name}-2\r`);
    await tui.shows("✓");
    assert.equal((await tasks[0].reaches("blocked")).branch_name, `${branch_name}-2`);
  });
});
