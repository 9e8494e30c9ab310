import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { doneJob, job } from "../../scenarios/night/support.ts";
import { launchBrowser } from "../kit/browser.ts";

Deno.test("tasks are queued behind others, edited, synced and landed in the browser", async (t) => {
  await using app = await startApp({ agent: [{ run: "echo both > same" }] });
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const row = ({ id }) => page.locator(".task-row", { has: page.locator(`[data-task="${id}"]`) });
  const tick = ({ id }) => page.getByLabel(`Select task ${id}`, { exact: true }).check();
  const pick = (task, ...keys) => keys.map((key) => task[key]);

  await t.step("tries wait for a task, say why, and are edited", async () => {
    const first = await job(app, "true", { title: "Lay the ground", paused: true });
    writeFile(`${app.root}/agent/codex`, "#!/bin/sh\necho codex-cli 0.177.3\n", 0o755);
    await app.ok("GET", "/v1/agents?refresh=true");
    await page.keyboard.press("n");
    await page.getByLabel("Title").fill("Build on it");
    await page.getByLabel("Land it without a review").check();
    await page.getByText("After other tasks").click();
    await page.getByLabel("#1 Lay the ground").check();
    await page.getByText("Best of several tries").click();
    for (const agent of ["codex", "claude"]) await page.getByLabel(agent, { exact: true }).check();
    await page.getByLabel("Tries with each").fill("6");
    await page.push("Start 12 tries");
    await page.shows("the most is 10");
    await page.getByLabel("Tries with each").fill("");
    await page.assertAccessible();
    await page.push("Start 2 tries");
    await page.getByRole("link", { name: "#3", exact: true }).click();
    await page.shows("task 1 is paused");
    const made = await app.task(3).get();
    assert.deepEqual(pick(made, "after", "land", "agent_override"), [[1], true, "claude"]);

    await first.act("cancel");
    await page.shows("task 1 was cancelled");
    await page.push("Edit");
    await page.getByLabel("Title").fill("Build alone");
    await page.getByLabel("Land it without a review").uncheck();
    await page.getByLabel("#1 Lay the ground").uncheck();
    await page.assertAccessible();
    await app.ok("PATCH", "/v1/tasks/3", { description: "Written meanwhile" });
    await page.push("Save");
    assert.deepEqual(
      pick(await app.task(3).reaches("done"), "title", "description", "after", "land"),
      ["Build alone", "Written meanwhile", [], false],
    );
    await page.keyboard.press("b");
    await row(app.task(2)).getByRole("link", { name: "task 1" }).waitFor();
    await page.waitForFunction(() => document.title.startsWith("(1) "));
    await app.task(2).act("cancel");
  });

  await t.step("a conflict refuses a sync, fails a landing, and is resolved", async () => {
    const task = await doneJob(app, "echo mine > same");
    writeFile(`${app.repo}/same`, "theirs\n");
    app.git(["add", "same"]);
    app.git(["commit", "-qm", "Write the same file"]);
    await page.visit(`/tasks/${task.id}/review`);
    await page.shows("1 commit behind");
    await page.push("Sync");
    await page.push("Sync");
    await page.shows("Nothing was changed");
    await page.getByRole("button", { name: "Sync and resolve" }).waitFor();
    await page.assertAccessible();
    await page.push("Never mind");
    await page.push("Land");
    await page.push("Land");
    await page.shows("Have an agent try: “Land and resolve”");
    await page.assertAccessible();

    await page.keyboard.press("b");
    await page.waitForFunction(() => document.title === "(1) Board · vincent");
    await page.getByLabel("State").selectOption("Landed");
    await page.shows("No task matches");
    await page.getByLabel("State").selectOption("Not landed");
    await row(task).getByRole("link").click();
    await page.push("Sync and resolve");
    await page.push("Sync and resolve");
    await page.getByText("both", { exact: true }).waitFor();
    await task.reaches("done");

    app.git(["branch", "release"]);
    await page.push("Land");
    await page.getByLabel("Onto").fill("release");
    await page.push("Land");
    await page.shows("Landed on release");
    assert.deepEqual(["release", "main"].map((at) => app.git(["show", `${at}:same`])), [
      "both",
      "theirs",
    ]);
  });

  await t.step("several land first to last, and are archived last to first", async () => {
    const chain = async (...scripts) => {
      const tasks = [];
      for (const script of scripts) {
        tasks.push(await doneJob(app, script, { after: tasks.slice(-1) }));
      }
      return tasks;
    };
    const kept = await chain("echo a > a", "cp a b");
    const commit = (name) => `echo x > ${name}; git add ${name}; git commit -qm ${name}`;
    const dropped = await chain(commit("c"), commit("d"), "true");
    await page.visit("/");
    await row(dropped[2]).getByText("No changes").waitFor();
    await tick(kept[1]);
    await page.push("Land");
    await page.shows(`This lands task ${kept[0].id} too`);
    await page.push("Land them");
    await row(dropped[0]).locator("a:focus").waitFor();
    await row(kept[1]).getByText("Landed").waitFor();
    assert.equal(app.git(["log", "-2", "--format=", "--name-only", "main"]), "b\na");

    await row(dropped[0]).getByText("2 commits behind").waitFor();
    await tick(dropped[0]);
    await page.push("Sync");
    await page.push("Sync it");
    await page.shows("1 task synced");
    await dropped[0].reaches("done");
    await row(dropped[0]).getByText("commits behind").waitFor({ state: "detached" });
    await row(dropped[0]).getByText("1 file").waitFor();
    assert.equal(dropped[0].read("b"), "a\n");

    for (const task of dropped) await tick(task);
    await page.push("Archive");
    await page.push("Archive them");
    await page.shows("3 tasks archived");
  });

  await t.step("a finished task is told to land by itself, after another", async () => {
    const [first, second] = [await doneJob(app, "echo e > e"), await doneJob(app, "echo f > f")];
    await page.visit(`/tasks/${second.id}`);
    await page.getByLabel("More actions").click();
    await page.push("Edit");
    await page.getByLabel("Land it without a review").check();
    await page.getByText("After other tasks").click();
    await page.getByLabel(`#${first.id} `).check();
    await page.push("Save");
    await page.shows(`task ${first.id} has not landed`);
    await first.act("land");
    await page.shows("Landed on main");
    page.assertClean(/status of 40[09]/);
  });
});
