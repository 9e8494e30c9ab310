import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { startApp } from "../../kit/app.ts";
import { testing } from "../../kit/slow.ts";
import { command, gate, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { launchBrowser } from "../kit/browser.ts";

/** Three tasks, then 400 finished ones: copied in the database, as running them would take long. */
async function fillHistory(app) {
  const finished = await app.addTask({ title: "Old and finished", steps: [command("go", "true")] });
  const waiting = await app.addTask({ title: "Old and waiting", steps: [gate("look")] });
  const steps = [command("go", "echo new > file")];
  await (await app.addTask({ title: "Old and to review", steps })).reaches("done");
  await Promise.all([finished.reaches("done"), waiting.reaches("awaiting_gate")]);
  await app.stop();
  const database = new DatabaseSync(`${app.dataDir}/vincent.db`);
  const own = { id: "NULL", title: "'Newer'" };
  const columns = database.prepare("PRAGMA table_info(tasks)").all().map(({ name }) =>
    own[name] ?? name
  );
  database.exec(`WITH RECURSIVE copies(n) AS (SELECT 1 UNION SELECT n + 1 FROM copies WHERE n < 400)
    INSERT INTO tasks SELECT ${columns} FROM tasks, copies WHERE id = ${finished.id};
    INSERT INTO workspaces (kind, project_id, task_id, folder, branch, base_branch)
    SELECT 'task', project_id, id, 'worktrees/' || id, 'b' || id, 'main' FROM tasks WHERE title = 'Newer'`);
  database.close();
  await app.start();
}

// What would freeze a page is reading or drawing all of something, so that is what these count.
testing({ isSlow: true })("large work", async (t) => {
  await using app = await startApp();
  await fillHistory(app);
  await using browser = await launchBrowser();
  const page = await browser.signIn(app);
  const elements = () => page.evaluate("document.querySelectorAll('*').length");

  await t.step(
    "among many tasks, an old one that waits is shown, and a finished one found",
    async () => {
      await page.shows("Old and waiting");
      await page.shows("Old and to review");
      await app.task(3).act("archive", { force: true });
      await page.getByText("Old and to review").waitFor({ state: "detached" });
      await page.shows("Show older finished tasks");
      assert.ok(await elements() < 2_000);
      await page.getByLabel("Search tasks").fill("and finished");
      await page.shows("Old and finished");
    },
  );

  await t.step("a bulk action takes the whole group, shows its progress and stops", async () => {
    const held = [];
    await page.route("**/archive", (route) => void held.push(route));
    const next = () => until("the next request", () => held.shift());
    const archived = async () => (await app.ok("GET", "/v1/tasks?archived=true")).length - 1;
    await page.getByRole("link", { name: "Board" }).click();
    await page.getByLabel("Select all under Finished").check();
    await page.shows(/^300 selected\s*without the older finished tasks/);

    await page.push("Archive");
    await page.push("Archive them");
    await (await next()).continue();
    await page.shows("1 of 300 archived");
    await page.push("Stop");
    await (await next()).continue();
    await page.shows("Stopped: 2 of 300 tasks archived, 298 not touched");
    await page.shows("298 selected");

    const leaves = [() => page.keyboard.press("Escape"), () => page.goBack()];
    for (const [at, leave] of leaves.entries()) {
      await page.getByRole("link", { name: "Insights" }).click();
      await page.getByRole("link", { name: "Board" }).click();
      const [{ id }] = await app.ok("GET", "/v1/tasks?archived=true");
      await page.locator(`[data-task="${id}"]`).waitFor({ state: "detached" });
      await page.getByLabel("Select all under Finished").check();
      await page.push("Archive");
      await page.push("Archive them");
      await page.shows("0 of 300 archived");
      await leave();
      await page.getByRole("dialog").waitFor({ state: "hidden" });
      await (await next()).continue();
      await page.getByText("Stopped: 1 of 300 tasks archived").nth(at).waitFor();
    }
    assert.deepEqual([await archived(), held], [4, []]);
  });

  await t.step(
    "a diff of 50,000 lines is drawn only near the screen, to its last line",
    async () => {
      const write = `seq -f 'const line%g = 1;' 50000 > big.ts; mkdir z; ` +
        `for n in $(seq 1000 1999); do echo "small $n" > z/$n.txt; done`;
      const task = await app.addTask({ steps: [command("write", write)] });
      await task.reaches("done");
      await page.visit(`/tasks/${task.id}/review`);
      await page.shows("1001 files changed");
      await page.locator(".hljs-keyword").first().waitFor();
      await page.getByText("const line3 = 1;").click();
      await page.getByLabel("Your comment").fill("Half written");
      assert.ok(await elements() < 10_000);

      await page.getByRole("link", { name: /^1000\.txt/ }).click();
      await page.shows("const line50000 = 1;");
      await page.getByLabel("Your comment").waitFor({ state: "detached" });
      await page.getByLabel("Find a file").fill("1999");
      await page.getByRole("link", { name: /^1999\.txt/ }).click();
      await page.shows("small 1999");
      assert.ok(await elements() < 10_000);

      await page.evaluate("scrollTo(0, 0)");
      assert.equal(await page.getByLabel("Your comment").inputValue(), "Half written");
    },
  );

  await t.step(
    "a large file is left out of a diff, and shown or downloaded on request",
    async () => {
      const write = "seq -f '%0999g' 11000 > huge.log; seq -f '%0999g' 2200 > large.txt";
      const task = await app.addTask({ steps: [command("write", write)] });
      await task.reaches("done");
      await page.visit(`/tasks/${task.id}/review`);
      await page.shows("This file has 10.5MB, which is too large to compare.");
      const saving = page.waitForEvent("download");
      await page.getByRole("button", { name: "Download its patch" }).click();
      const saved = Deno.readTextFileSync(await (await saving).path());
      assert.equal(saved.match(/^\+0/gm).length, 11_000);

      const reviewed = task.read("large.txt");
      Deno.writeTextFileSync(`${task.worktree}/large.txt`, `unseen\n${reviewed}`);
      await page.push("Show");
      await page.shows("This file has changed since the diff was drawn");
      Deno.writeTextFileSync(`${task.worktree}/large.txt`, reviewed);
      await page.push("Show");
      await page.getByText(/^0+1$/).click();
      await page.getByLabel("Your comment").fill("Why so long?");
      await page.reload();
      await page.getByLabel("Your comment").press("Control+Enter");
      await page.locator(".diff-file").getByRole("button", { name: "Edit" }).waitFor();
    },
  );

  await t.step("of a transcript of 100 MB, only the end is read", async () => {
    const flood = `echo begun; ${
      waitFor("go")
    }; yes "$(printf %0999d 7)" | head -n 100000; echo ended`;
    const task = await app.addTask({ steps: [command("flood", flood)] });
    let longest = 0;
    page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) => longest = Math.max(longest, payload.length));
    });
    await page.visit(`/tasks/${task.id}`);
    const printed = (line) => page.getByRole("log").getByText(line, { exact: true }).waitFor();
    await printed("begun");
    release(app, "go");
    await printed("ended");
    await page.shows(/This is the end of 10\d\.\dMB of output/);
    assert.ok(longest > 0 && longest < 300_000);
    assert.ok(await elements() < 2_000);
    page.assertClean();
  });
});
