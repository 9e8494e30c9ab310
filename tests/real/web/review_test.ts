import assert from "node:assert/strict";
import { startGitHubApp } from "../../kit/github.ts";
import { writeFile } from "../../kit/installation.ts";
import { command, commitFile } from "../../kit/steps.ts";
import { setCommands, taskThat } from "../../scenarios/landing/support.ts";
import { launchBrowser } from "../kit/browser.ts";

Deno.test("reviewing in the web UI", async (t) => {
  const files = { "déjà.txt": "one\ntwo\nthree\nfour\nfive\n" };
  await using app = await startGitHubApp({ files, agent: ["hang"] });
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const inThread = (text) => page.locator(".thread article").filter({ hasText: text });
  async function assertNoLand() {
    await page.getByLabel("More actions").click();
    await button("Put on another branch").waitFor();
    assert.equal(await page.getByRole("button", { name: /^Land/ }).count(), 0);
  }
  const task = await taskThat(
    app,
    "printf '\\357\\273\\277top\\r\\n' > bom.txt; sed 1d déjà.txt > vu.txt; rm déjà.txt",
  );
  const bodies = async () => (await app.ok("GET", `${task.path}/comments`)).map(({ body }) => body);

  await t.step("a comment stands under a byte order mark, and on a rename's old side", async () => {
    await task.act("comments", { path: "déjà.txt", line: 2, side: "old", body: "By old name" });
    await page.visit(`/tasks/${task.id}/review`);
    await inThread("By old name").waitFor();
    for (
      const [place, text] of [["line 1 of bom.txt", "On top"], ["old line 1 of vu.txt", "Keep"]]
    ) {
      await page.push(`Comment on ${place}`);
      await page.getByLabel("Your comment").fill(text);
      await page.push("Add comment");
      await inThread(text).waitFor();
    }
  });

  await t.step("what is being typed or edited outlasts Esc, a tab, Back and a reload", async () => {
    await page.push("Comment on line 2 of vu.txt");
    await page.getByLabel("Your comment").fill("Half written");
    await page.keyboard.press("Escape");
    await inThread("On top").getByLabel("Edit the comment").click();
    await page.getByLabel("The comment's text").fill("On top of it");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Activity" }).click();
    await page.goBack();
    writeFile(`${task.worktree}/more.txt`, "a changed diff\n");
    await page.reload();
    await page.shows("a changed diff");
    assert.equal(await page.getByLabel("Your comment").inputValue(), "Half written");
    await page.assertAccessible();
    await page.push("Save");
    await button("Save").waitFor({ state: "detached" });
    assert.deepEqual(await bodies(), ["By old name", "On top of it", "Keep"]);

    await page.push("Never mind");
    await page.push("Undo");
    assert.equal(await page.getByLabel("Your comment").inputValue(), "Half written");
  });

  await t.step("a deletion is undone", async () => {
    await inThread("Keep").getByLabel("Delete the comment").click();
    await inThread("Keep").waitFor({ state: "detached" });
    assert.equal((await bodies()).length, 2);
    await page.push("Undo");
    await inThread("Keep").waitFor();
  });

  await t.step("Land says what will run, and its failure goes to the agent", async () => {
    await page.push("Land");
    await page.shows("No check will run: no check is known");
    await page.shows("3 open comments have not been sent");
    await page.push("Never mind");
    setCommands(app, { check: "echo BROKE-$((6 * 7)); exit 1" });
    await page.push("Land");
    await page.shows("The check (from .vincent/project.yaml) will run");
    await page.shows("echo BROKE-");
    await page.push("Land");
    await button("Land again").waitFor();
    await page.push("Have the agent fix it");
    await page.getByRole("dialog").getByText("BROKE-42").waitFor();
    await page.push("Send to the agent");
    assert.match((await app.agentCall(1)).prompt, /Fix what kept[^]*BROKE-42/);
    setCommands(app, { check: "true" });
  });

  await t.step("a link to a far file arrives, with Revise and Land in reach", async () => {
    // These lines wrap, so each file is far taller than the room that was kept for it.
    const long = await taskThat(app, "for n in $(seq 10 49); do seq -f %0400g 50 > f$n; done");
    const isAtTop = (name) =>
      page.waitForFunction((id) => {
        const file = document.getElementById(id);
        return file?.querySelector(".diff-line") &&
          Math.abs(file.getBoundingClientRect().top - 48) < 2;
      }, `file:${name}`);
    await page.visit(`/tasks/${long.id}/review#file:f40`);
    await isAtTop("f40");
    await page.getByRole("link", { name: /^f25/ }).click();
    await isAtTop("f25");
    for (const name of ["Revise", "Land"]) {
      const { y } = await button(name).boundingBox();
      assert.ok(y >= 0 && y < 48, `${name} is at ${y}`);
    }
    await page.push("Land");
    await page.push("Land");
    await page.getByText("Landed on main").waitFor();
    await assertNoLand();
  });

  await t.step("each lane has a diff of its own", async () => {
    const lanes = ["left", "right"].map((id) => ({
      id,
      steps: [command("a", `echo ${id}-line > ${id}`)],
    }));
    const whole = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
    await whole.reaches("done");
    const showsOnlyLeft = async () => {
      await page.shows("1 file changed");
      await page.shows("left-line");
    };
    await page.visit(`/tasks/${whole.id}/review`);
    await page.shows("2 files changed");
    await page.getByLabel("Show").selectOption({ label: `Only lane left #${whole.id + 1}` });
    await showsOnlyLeft();
    await page.visit(`/tasks/${whole.id + 1}/review`);
    await showsOnlyLeft();

    app.git(["merge", "-q", "--no-edit", (await whole.get()).branch_name]);
    await page.visit(`/tasks/${whole.id}/review`);
    await page.shows("Its work is on main");
    await assertNoLand();
    await page.getByLabel("Show").selectOption({ label: `Only lane left #${whole.id + 1}` });
    await showsOnlyLeft();
  });

  await t.step("checks that cannot be read say so, and a merge takes Land away", async () => {
    app.git(["push", "-q", "origin", "main"]);
    const pushed = await taskThat(app, commitFile("answer"));
    await pushed.act("github/pull/create", { title: "Answer" });
    app.github.edit(1, { checks: [{ name: "unit", status: "completed", conclusion: "failure" }] });
    await page.visit(`/tasks/${pushed.id}/review`);
    await page.shows("unit failure");
    app.github.failNext("checks", 502, "Bad gateway");
    await page.getByLabel("More for the pull request").click();
    await page.push("Refresh");
    await page.shows("The checks could not be read");
    await page.shows("Details are in: “Doctor” under “Settings”");
    await page.shows("unit failure");
    assert.equal(await button("Merge").count(), 0);

    await page.push("Try again");
    await page.push("Merge");
    await page.shows("A check on GitHub has failed");
    await page.push("Merge on GitHub");
    await page.shows("Merged on GitHub as #1");
    await assertNoLand();
    page.assertClean();
  });
});
