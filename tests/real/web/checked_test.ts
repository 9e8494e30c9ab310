import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { launchBrowser } from "../kit/browser.ts";

const FILES = {
  ".vincent/project.yaml": "check: test ! -e broken\n",
  "tests/sum_test.js": "assert(sum(1, 1) === 2);\n",
  "tests/slow_test.js": "assert(isQuick());\n",
};

const WORK = "rm tests/slow_test.js; echo > tests/sum_test.js; touch .vincent/notes";

Deno.test("the pages say how a task's work was checked", async (t) => {
  await using app = await startApp({ files: FILES, agent: [{ run: WORK }] });
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const says = (text) => page.locator(".page-lead").getByText(text).waitFor();
  async function start(check, command) {
    await page.visit("/new");
    await page.getByLabel("Title").fill(`Check: ${check}`);
    await page.getByLabel("Check", { exact: true }).selectOption(check);
    if (command) {
      await page.getByLabel("Check command").fill(command);
      await page.assertAccessible();
    }
    await page.push("Start the task");
  }

  await t.step("by the project's check, a command of its own, or none", async () => {
    await start("None");
    await says("unchecked");
    await start("A command of my own", "test -e .vincent/notes");
    await says("check passed test -e .vincent/notes");
    await start("The project's");
    await says("check passed test ! -e broken");
  });

  await t.step(
    "changes to tests and to .vincent are pointed out wherever it can land",
    async () => {
      const assertNotes = async (scope) => {
        const note = (says, path) => scope.getByText(`It ${says}: ${path}`);
        await note("deletes tests", "tests/slow_test.js").waitFor();
        await note("edits existing tests", "tests/sum_test.js").waitFor();
        await note("changes vincent's own files", ".vincent/notes").waitFor();
        await page.assertAccessible();
      };
      await assertNotes(page);
      await page.getByRole("link", { name: "Review", exact: true }).click();
      await page.shows("3 files changed");
      await assertNotes(page);
      await page.push("Land");
      await assertNotes(page.getByRole("dialog"));
    },
  );

  await t.step("an edit by hand makes the check stale, on the board too", async () => {
    writeFile(`${app.task(3).worktree}/broken`, "");
    await page.visit("/tasks/3");
    await says(/check stale the files have changed since test ! -e broken \(from .*\) ran/);
    await page.visit("/");
    await page.shows("check stale");
    assert.deepEqual(
      (await page.locator(".task-row .badge").allTextContents()).filter((text) => text !== "Done")
        .toSorted(),
      ["check passed", "check stale", "unchecked"],
    );
    await page.assertAccessible();
    page.assertClean();
  });
});
