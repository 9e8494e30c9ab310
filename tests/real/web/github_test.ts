import assert from "node:assert/strict";
import { startGitHubApp } from "../../kit/github.ts";
import { command, commitFile } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";

const BODY = '<img class=planted src="http://127.0.0.1:1/pixel"><script>alert(1)</script>';

Deno.test("an issue becomes a task, and the task a merged pull request", async () => {
  const solve = {
    fields: [{ name: "issue", type: "integer", required: true }],
    steps: [command("work", commitFile("answer"))],
  };
  await using app = await startGitHubApp({ workflows: { solve } });
  await using browser = await launchBrowser();
  const { github } = app;
  github.openIssue({ title: "Something else" });
  github.openIssue({ title: "<b class=planted>Crash</b> on save", body: BODY });
  const page = await browser.signIn(app);

  await page.visit("/new");
  await page.getByLabel("Title").fill("Not to be started");
  await page.getByRole("button", { name: "Start the task", disabled: false }).waitFor();
  await page.push("From an issue or pull request");
  await page.getByRole("searchbox").fill("crash");
  await page.keyboard.press("Control+Enter");
  await page.getByRole("button", { name: "on save" }).click();
  await page.getByLabel("Workflow").selectOption("solve");
  await page.waitForFunction(() =>
    document.querySelector("[type=number][required]")?.value === "2"
  );
  await page.push("Start the task");
  await page.shows("octo/widgets#2");
  await page.shows(BODY);
  assert.equal(await page.locator(".planted").count(), 0);

  await app.task(1).reaches("done");
  await page.getByRole("link", { name: "Review", exact: true }).click();
  await page.push("Open a pull request");
  await page.push("Push and open");
  await page.getByRole("link", { name: "Pull request #3" }).waitFor();
  assert.match(github.item(3).body, /Closes #2$/);

  const check = { name: "unit", status: "completed", conclusion: "success" };
  github.edit(3, { checks: [{ ...check, details_url: "javascript:alert(1)" }] });
  const fromMenu = async (item) => {
    await page.getByLabel("More for the pull request").click();
    await page.push(item);
  };
  await fromMenu("Refresh");
  await page.shows("unit success");
  assert.equal(await page.locator("a[href^=javascript]").count(), 0);
  await page.assertAccessible();

  await fromMenu("Comment");
  await page.getByRole("textbox").fill("Looks right");
  await page.keyboard.press("Escape");
  await fromMenu("Comment");
  await page.push("Post on GitHub");
  await page.shows("Commented");
  assert.deepEqual(github.item(3).comments, ["Looks right"]);

  await fromMenu("Close without merging");
  await page.push("Close on GitHub");
  await page.getByText("closed", { exact: true }).waitFor();
  github.edit(3, { draft: true });
  github.forbidden = ["checks"];
  await fromMenu("Reopen");
  await page.shows("The token may not read every check");
  await page.push("Mark ready");
  await page.push("Merge");
  await page.push("Rebase");
  await page.push("Merge on GitHub");
  await page.getByText("merged", { exact: true }).waitFor();
  assert.equal(github.item(3).method, "rebase");
  page.assertClean();
});
