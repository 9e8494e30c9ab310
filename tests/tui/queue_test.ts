import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { command } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";
import { until } from "../kit/wait.ts";
import { doneJob, job } from "../scenarios/night/support.ts";

const landed = (task) =>
  until(`task ${task.id} to land`, async () => (await task.get()).landed_sha);

Deno.test("queueing work", async (t) => {
  await using app = await startApp({ workflows: { quick: [command("go", "true")] } });
  await using tui = await openTui(app, { columns: 80, rows: 24 });
  /** Goes to the form's line with this label. */
  async function goTo(label) {
    tui.press("home");
    const lines = (await tui.shows("❯ Project")).split("\n");
    const distance = lines.findLastIndex((line) => line.startsWith(`  ${label} `)) -
      lines.findLastIndex((line) => line.startsWith("❯"));
    tui.press(...Array(distance).fill("down"));
  }
  await job(app, "exit 1", { title: "First" });
  await tui.shows(/❯ +1 +blocked/);

  await t.step(
    "the form makes tries by several agents, after a task, to land by themselves",
    async () => {
      tui.type("nquick\rSecond\r\r");
      await tui.shows("❯ Create and start");
      await goTo("Agent");
      tui.type("\rSeveral\r\t\x1b[B\t\r");
      await tui.shows(/Agent +claude, codex\n +Tries/);
      tui.type("j\r6\r");
      await tui.shows("Give a number from 1 to 5");
      tui.type("\x152\rj\rFirst\t\rj\r");
      tui.press("end");
      await tui.shows("❯ Create 4 tries, to start after task 1");
      tui.press("enter");
      await tui.shows(/It waits to start: task 1 is blocked.*Created tasks 2, 3, 4 and 5/s);
      const { after, land, agent_override } = await app.task(5).get();
      assert.deepEqual([after, land, agent_override], [[1], true, "codex"]);
    },
  );

  await t.step("a task says what it waits for, and w leads there", async () => {
    tui.press("w");
    await tui.shows(/task 1 {2}First {2}blocked[^─]*$/);
    tui.press("c", "y");
    await tui.shows(/First {2}aborted[^─]*! next/);
    tui.press("1");
    await tui.shows(
      /Needs you {2}4\n❯ +5 +queued after 1 .*\n +waits to start: task 1 was cancelled/,
    );
  });

  await t.step("an edit sends only what was changed, which outlasts esc", async () => {
    tui.press("e");
    await tui.shows(/Edit task 5\n.*❯ Title +Second/s);
    tui.type("\r\x15Renamed\r");
    tui.press("esc");
    await tui.hides("Edit task 5");
    await app.ok("PATCH", app.task(5).path, { description: "Written meanwhile" });
    tui.press("e");
    await tui.shows("Unsent draft of the edit of task 5");
    tui.press("enter", "down", "down", "d", "a");
    await tui.shows("✓ Saved task 5");
    const task = await app.task(5).get();
    assert.deepEqual(
      [task.title, task.branch_name, task.agent_override, task.description, task.after],
      ["Renamed", "vincent/5-renamed", null, "Written meanwhile", [1]],
    );
  });

  await t.step("land and after change later, and a task that changed nothing says so", async () => {
    tui.choose("Do not let it land");
    await tui.shows("✓ Task 5 waits for your review");
    tui.choose("comes after");
    tui.type("First\t\r");
    await tui.shows(/❯ +4 +queued after 1.* 5 +done, no changes/s);
    assert.equal((await app.task(5).get()).land, false);
  });
});

Deno.test("clearing work", async (t) => {
  await using app = await startApp({ agent: [{ run: "echo both > README.md" }] });
  const first = await doneJob(app, "echo 1 > one", { title: "First" });
  const second = await doneJob(app, "echo 2 > two", { title: "Second", after: [first] });
  const clash = await doneJob(app, "echo mine > README.md", { title: "Clash" });
  app.git(["branch", "release"]);
  app.commit({ "README.md": "theirs\n" });
  await using tui = await openTui(app, { columns: 80, rows: 24 });

  await t.step("a failed landing needs you, and its sync offers to resolve", async () => {
    await tui.shows(/To review {2}3\n❯ +1 .*\n +1 file, \+1 -0 · 1 behind\n +2 .*\n.* · after 1\n/);
    tui.press("end", "L", "y");
    await tui.shows(/Needs you {2}1\n. +3 +not landed.*\n +the merge has conflicts · 1 file/);
    tui.press("home", "enter");
    await tui.shows("S sync, and let its agent fix that · L land and resolve");
    tui.press("S", "y");
    await tui.shows("Let the agent of task 3 resolve the conflict?");
    tui.press("y");
    await tui.shows(/Syncing task 3/);
    await clash.reaches("done");
    assert.equal(clash.read("README.md"), "both\n");
    tui.press("1");
    await tui.shows(/To review {2}3\n[^─]*$/);
  });

  await t.step(
    "work that another task needs is archived only after a second question",
    async () => {
      tui.press("home", "A");
      await tui.shows("The work of task 1 has not landed.");
      tui.press("y");
      await tui.shows(/all the same.*task 2 cannot land without its work/s);
      tui.press("n");
      await tui.shows("Land it, or archive those first.");
    },
  );

  await t.step("a task lands on another branch with the one before it", async () => {
    tui.press("down");
    tui.choose("Land onto");
    tui.type("release\r");
    await tui.shows(/Land 2 tasks on release\?\n +task 1 "First", needed by task 2/);
    tui.press("y");
    await landed(second);
    assert.equal(app.git(["log", "--format=%s", "main..release"]), "Second\nFirst");
    await tui.shows(/To review {2}1\n❯ +3 /);
  });

  await t.step("marked tasks are archived from the last to the first", async () => {
    const third = await doneJob(app, "echo 3 > three && git add . && git commit -qm 3");
    await doneJob(app, "echo 4 > four && git add . && git commit -qm 4", { after: [third] });
    await tui.shows("To review  3");
    tui.type("/login\rV");
    tui.choose("delete the branch");
    tui.press("y");
    await tui.shows("✓ Archive, and delete the branch: 2 tasks");
    assert.match(app.git(["branch"]), /4-fix-login.*5-fix-login/s, "unlanded work is kept");
  });
});
