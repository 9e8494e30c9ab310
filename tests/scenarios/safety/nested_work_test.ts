import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists, namesIn } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command } from "../../kit/steps.ts";

Deno.test("work in an ignored worktree inside one of ours", async (t) => {
  await using app = await startApp({ files: { ".gitignore": "inner/\n" } });
  const nest = (worktree) => {
    app.git(["worktree", "add", "-q", "--detach", "inner"], worktree);
    return writeFile(`${worktree}/inner/unsaved`, "work");
  };
  /** `args` spares the work, and once that is gone removes `worktree` without a trace. */
  const spares = async (worktree, args, said) => {
    const unsaved = nest(worktree);
    const { stdout, stderr } = await app.cli(args);
    assert.match(stdout + stderr, said);
    assert.ok(exists(unsaved));
    Deno.removeSync(unsaved);
    await app.json(args);
    assert.deepEqual([exists(worktree), namesIn(`${app.repo}/.git/worktrees`)], [false, []]);
  };
  const named = /inner, which has uncommitted changes: unsaved/;

  await t.step("stops a task's archive", async () => {
    const task = await app.addTask({ steps: [command("work", "true")] });
    await task.reaches("done");
    await spares(task.worktree, ["task", "archive", task.id], named);
  });

  await t.step("stops a chat's archive", async () => {
    const chat = await app.ok("POST", "/v1/chats", { project_id: app.project.id, title: "Talk" });
    await spares(chat.worktree_path, ["chat", "archive", chat.id], named);
  });

  await t.step("stops gc", async () => {
    const orphan = `${app.dataDir}/worktrees/99`;
    app.git(["worktree", "add", "-q", "--detach", orphan]);
    await spares(orphan, ["gc"], /worktree_dirty/);
  });
});
