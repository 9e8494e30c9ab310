import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { command } from "../kit/steps.ts";
import { lines, output, refusal } from "./expect.ts";

Deno.test("a project is added, listed, edited and removed", async () => {
  await using app = await startApp();
  const path = app.makeRepo("shop");
  assert.equal(
    await output(app, ["project", "add", "../shop", "--name", "商店", "--max-parallel=2"]),
    lines(
      `project 2 registered: 商店 (${path}, default branch main)`,
      "  main was chosen because it is the usual name, and no remote says otherwise",
      "  To change that: vincent project edit 2 --default-branch BRANCH",
    ),
  );
  assert.equal(
    await output(app, ["project", "ls"]),
    lines(
      `ID  NAME  ${"PATH".padEnd(path.length)}  BRANCH  WORKFLOW  CAP`,
      `1   repo  ${app.repo}  main    adhoc     -`,
      `2   商店  ${path}  main    adhoc     2`,
    ),
  );
  assert.equal(
    await output(app, ["project", "edit", "商店", "--max-parallel", "", "--workflow", "ship"]),
    `project 2 updated: 商店 (${path}, default branch main, workflow ship, cap none, ` +
      "branch template inherited)\n",
  );
  assert.deepEqual(await app.json(["project", "rm", path]), { id: 2, removed: true });
  assert.match(await refusal(app, ["project", "rm", "repp"]), /not found; did you mean "repo"\?/);
  assert.match(
    await refusal(app, ["workflow", "ls", "--project", "../shop"]),
    /shop is not in a registered project\n.*vincent project add/,
  );
});

Deno.test("the current directory names its project, from worktrees too", async () => {
  await using app = await startApp({ files: { "src/deep/a.txt": "a" } });
  const task = await app.addTask({ steps: [command("one", "true")] });
  await task.reaches("done");
  app.git(["worktree", "add", "-q", `${app.root}/mine`]);

  const add = ["task", "add", "--title", "T", "--paused"];
  for (const cwd of [`${app.repo}/src/deep`, `${task.worktree}/src`, `${app.root}/mine`]) {
    assert.equal((await app.json(add, { cwd })).project_id, app.project.id);
  }
  const nested = app.makeRepo("repo/vendored");
  assert.match(
    await refusal(app, add, { cwd: nested }),
    /is not in a registered project\n.*--project/,
  );
});
