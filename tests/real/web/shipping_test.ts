import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { startGitHubApp } from "../../kit/github.ts";
import { writeFile } from "../../kit/installation.ts";
import { command, commitFile } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";

const CHANGED = "The task's files have changed since you looked";

/** Opens the review page of a new task that has run `script`. */
async function review(app, page, script) {
  const task = await app.addTask({ steps: [command("work", script)] });
  await task.reaches("done");
  await page.visit(`/tasks/${task.id}/review`);
  await page.shows(/files? changed/);
  return task;
}

const choose = (page, path, choice) =>
  page.getByRole("group", { name: path }).getByLabel(choice).check();

Deno.test("the web UI lands and comments on only the diff that it showed", async (t) => {
  await using app = await startApp();
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const tip = () => app.git(["rev-parse", "main"]);

  await t.step("an edit after the dialog opened is refused, and the message kept", async () => {
    const task = await review(app, page, "echo reviewed > a.txt");
    const before = tip();
    await page.push("Land");
    await page.shows("as you reviewed it");
    await page.shows(/no check is known; to have one, commit .* in .vincent\/project.yaml/);
    await page.getByLabel("Commit message").fill("My own words");
    writeFile(`${task.worktree}/a.txt`, "unseen\n");
    await page.push("Land");
    await page.shows(CHANGED);
    await page.assertAccessible();
    assert.equal(tip(), before);

    await page.push("Show the new diff");
    await page.shows("unseen");
    await page.push("Land");
    await page.push("Land");
    await page.shows("Landed on main");
    assert.equal(app.git(["log", "-1", "--format=%s", "main"]), "My own words");
  });

  await t.step("work from elsewhere does not replace the diff under review, or land", async () => {
    const task = await review(app, page, "echo reviewed > b.txt");
    const before = tip();
    await task.act("follow_up", { run: "echo unseen > b.txt" });
    await task.reaches("done");
    await page.shows("The diff has changed");
    assert.equal(await page.getByText("unseen", { exact: true }).count(), 0);
    await page.assertAccessible();
    await page.push("Land");
    await page.shows(CHANGED);
    await page.getByRole("dialog").getByRole("button", { name: "Land", disabled: true }).waitFor();

    await page.visit("/");
    await page.getByLabel(`Select task ${task.id}`, { exact: true }).check();
    await page.push("Land");
    await page.shows("not as you reviewed it");
    await page.assertAccessible();
    await page.push("Land it");
    await page.shows("1 task not");
    assert.equal(tip(), before);
  });

  await t.step("the board lands the diffs whose sizes it showed", async () => {
    const [edited, still] = [
      await app.addTask({ steps: [command("work", "echo e > e.txt")] }),
      await app.addTask({ steps: [command("work", "echo s > s.txt")] }),
    ];
    await page.visit("/");
    for (const task of [edited, still]) {
      await task.reaches("done");
      await page.getByLabel(`Select task ${task.id}`, { exact: true }).check();
    }
    await page.push("Land");
    await page.shows("which you have not opened");
    writeFile(`${edited.worktree}/more.txt`, "unseen\n");
    await page.push("Land them");
    await page.shows(`#${edited.id}: The diff of task ${edited.id} has changed`);
    await page.visit(`/tasks/${still.id}`);
    await page.shows("Landed on main");
    assert.equal(app.git(["ls-tree", "--name-only", "main", "e.txt", "s.txt"]), "s.txt");
  });

  await t.step("a comment is never put on a line that was not on screen", async () => {
    const task = await review(app, page, "printf 'first\\nsecond\\n' > c.txt");
    await page.getByText("second", { exact: true }).click();
    await page.getByLabel("Your comment").fill("Not this");
    await page.push("Revise");
    await page.shows("You have not added what you wrote on c.txt:2");
    await page.push("Never mind");
    writeFile(`${task.worktree}/c.txt`, "zeroth\nfirst\nsecond\n");
    await page.push("Add comment");
    await page.shows("The line that you were commenting on has changed");
    await page.assertAccessible();
    assert.deepEqual(await app.ok("GET", `${task.path}/comments`), []);

    await page.locator(".diff-file").getByText("second", { exact: true }).click();
    await page.push("Add comment");
    await page.getByRole("article").getByText("Not this").waitFor();
    const [{ line, quote }] = await app.ok("GET", `${task.path}/comments`);
    assert.deepEqual([line, quote], [3, "second"]);
  });

  await t.step("suspect files are included or excluded one by one", async () => {
    await review(app, page, "echo A=1 > .env; echo B=2 > .env.ci; echo d > d.txt");
    await page.push("Land");
    await page.getByLabel("Commit message").fill("With the settings for CI");
    await page.push("Land");
    await page.shows("Not landed: some files may not belong");
    await page.assertAccessible();
    await page.reload();
    await page.push("Choose what lands");
    await choose(page, /\.env$/, "Exclude");
    await choose(page, ".env.ci", "Include");
    await page.assertAccessible();
    await page.push("Land");
    await page.shows("Landed on main");
    assert.equal(
      app.git(["show", "--format=%s", "--name-only", "main"]),
      "With the settings for CI\n\n.env.ci\nd.txt",
    );
  });

  await t.step("a pre-commit hook's refusal is shown with what to do", async () => {
    await review(app, page, "echo h > h.txt");
    writeFile(
      `${app.repo}/.git/hooks/pre-commit`,
      "#!/bin/sh\necho 'h is untidy'; exit 1\n",
      0o755,
    );
    await page.push("Land");
    await page.push("Land");
    await page.shows("Not landed: your pre-commit hook");
    await page.shows("h is untidy");
    await page.shows("try again");
    await page.assertAccessible();
    Deno.removeSync(`${app.repo}/.git/hooks/pre-commit`);
    await page.push("Review the diff again");
    await page.push("Land again");
    await page.push("Land");
    await page.shows("Landed on main");
    page.assertClean(/status of 409/);
  });
});

Deno.test("a pull request is merged only with the work that was reviewed", async () => {
  await using app = await startGitHubApp();
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { reducedMotion: "reduce" });
  const task = await review(app, page, `${commitFile("answer", "rejected")}; echo A=1 > .env`);
  const { branch_name } = await task.get();

  await page.push("Open a pull request");
  await page.getByLabel("Title").fill("My own title");
  await page.push("Push and open");
  await choose(page, ".env", "Exclude");
  await page.assertAccessible();
  await page.push("Push and open");
  await page.getByRole("link", { name: "Pull request #1" }).waitFor();
  assert.equal(app.github.item(1).title, "My own title");
  assert.doesNotMatch(app.github.git(["ls-tree", branch_name]), /\.env/);

  await page.getByLabel("More actions").click();
  await page.push("Follow up");
  await page.push("Command");
  await page.getByRole("textbox", { name: "Command" }).fill("echo revised > answer; rm -f .env");
  await page.push("Run it");
  await page.getByText("revised", { exact: true }).waitFor();
  await task.reaches("done");
  await page.push("Merge");
  await page.push("Merge on GitHub");
  await page.shows("push it, so that");
  await page.assertAccessible();
  await page.push("Push the new work");
  const reloaded = page.waitForResponse("**/pull/checks");
  await page.push("Push");
  await page.shows("Pushed");
  await (await reloaded).finished();
  assert.equal(app.github.git(["show", `${branch_name}:answer`]), "revised");

  await page.push("Merge");
  await page.push("Merge on GitHub");
  await page.getByText("merged", { exact: true }).waitFor();
  page.assertClean(/status of 409/);
});
