import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { command, release, waitFor } from "../../kit/steps.ts";
import { openTui, WIDTHS } from "../../kit/tui.ts";
import { until } from "../../kit/wait.ts";

Deno.test("the Projects view", async (t) => {
  await using app = await startApp();
  const task = await app.addTask({ steps: [command("work", waitFor("go"))] });
  await task.reaches("running");
  const projects = () => app.ok("GET", "/v1/projects");
  await using tui = await openTui(app);
  tui.choose("Go to projects");

  await t.step("changes a setting, and refuses a cap that is no number", async () => {
    tui.type("\rat once\rmany\r");
    await tui.shows("Give a number from 1");
    tui.type("\x151\r");
    await tui.shows("✓ Tasks at once: 1");
    assert.equal((await projects())[0].max_parallel_tasks, 1);
  });

  for (const columns of WIDTHS) {
    await t.step(`shows the load in ${columns} columns`, async () => {
      await using tui = await openTui(app, { columns });
      tui.press("2");
      await tui.shows([
        "Projects  1/3 slots",
        "",
        "  ID  NAME  RUNNING  BRANCH  WORKFLOW",
        "❯  1  repo  1 of 1   main    adhoc",
      ].join("\n"));
      await tui.endsWith("/repo", "", "enter edit  a add  D remove  esc back  : more  ? keys");
    });
  }

  await t.step("follows the load, and clears a setting that is left blank", async () => {
    release(app, "go");
    await tui.shows("0 of 1");
    tui.type("eat once\r\x15\r");
    await tui.shows("✓ Tasks at once: no cap");
    assert.equal((await projects())[0].max_parallel_tasks, null);
  });

  await t.step("writes a note for its agents, and edits it", async () => {
    const note = async () => (await app.api("GET", "/v1/projects/1/scratch/plan.md")).body.content;
    await using tui = await openTui(app, { editor: 'echo More >> "$1"' });
    tui.press("2");
    tui.choose("edit a note");
    tui.type("\rplan.md\r");
    await tui.shows("✓ Saved plan.md");
    tui.choose("edit a note");
    await tui.shows(/plan\.md +5B/);
    tui.press("enter");
    await until("the note to grow", async () => await note() === "More\nMore\n");
  });

  await t.step("adds a repository, and keeps a path that was refused", async () => {
    const other = app.makeRepo("other");
    tui.type(`a${other}x\r`);
    await tui.shows(/\? Repository .*otherx *\n .*otherx/s);
    tui.press("backspace", "enter");
    await tui.shows(/❯ +2 +other.*✓ Added other/s);
    assert.equal((await projects())[1].path, other);
  });

  await t.step("asks twice before it discards a project's tasks", async () => {
    const { worktree_path } = await task.reaches("done");
    tui.press("D", "y");
    await tui.shows("✓ Removed other");
    tui.press("D", "y");
    await tui.shows("Discard its 1 unarchived task?");
    tui.press("n");
    await tui.hides("Discard its");
    assert.ok(exists(worktree_path));
    tui.press("D", "y");
    await tui.shows("Discard its 1 unarchived task?");
    tui.press("y");
    await tui.shows("No projects yet. Press a to add a git repository.");
    assert.deepEqual(await projects(), []);
  });
});
