import assert from "node:assert/strict";
import { startGitHubApp } from "../kit/github.ts";
import { writeFile } from "../kit/installation.ts";
import { command } from "../kit/steps.ts";
import { output, refusal } from "./expect.ts";

Deno.test("--tree holds each command to the diff that was read", async () => {
  await using app = await startGitHubApp();
  const task = await app.addTask({ steps: [command("write", "echo one > a.txt")] });
  const { worktree_path } = await task.reaches("done");
  const treeNow = async () => (await app.json(["task", "diff", 1])).tree;
  const stale = await treeNow();
  writeFile(`${worktree_path}/a.txt`, "two\n");
  const tree = await treeNow();
  async function needsTree(...args) {
    assert.match(await refusal(app, [...args, "--tree", stale]), /changed since it was shown/);
    return await output(app, [...args, "--tree", tree]);
  }

  assert.match(await needsTree("task", "comment", 1, "a.txt:1", "Why?"), /> two/);
  await needsTree("github", "pr", "create", "--task", 1, "--title", "Two");
  await needsTree("github", "pr", "push", "--task", 1);
  const head = ["--head-sha", app.git(["rev-parse", "HEAD"], worktree_path).trim()];
  await needsTree("github", "pr", "merge", "--task", 1, "--method", "squash", ...head);
  // What was merged on GitHub does not land again.
  await output(app, ["github", "pr", "unlink", "--task", 1]);
  assert.match(await refusal(app, ["task", "land", 1, 2, "--tree", tree]), /of one task/);
  assert.match(await needsTree("task", "land", 1), /task 1 landed/);
});
