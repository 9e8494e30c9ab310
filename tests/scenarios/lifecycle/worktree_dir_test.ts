import assert from "node:assert/strict";
import { dirname } from "node:path";
import { App, startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command, commitFile } from "../../kit/steps.ts";
import { lands, setCommands } from "../landing/support.ts";

async function finished(app, name) {
  const task = await app.addTask({ title: name, steps: [command("work", commitFile(name))] });
  return Object.assign(task, { worktree: (await task.reaches("done")).worktree_path });
}

const orphansOf = async (app) =>
  (await app.json(["gc", "--force"])).orphans.map(({ path }) => path);

Deno.test("a data directory with a space in it, as on macOS, gets no worktree", async () => {
  await using app = new App();
  app.dataDir = app.env.VINCENT_DATA_DIR = `${app.home}/Library/Application Support/vincent/data`;
  await app.start();
  app.project = await app.ok("POST", "/v1/projects", { path: app.repo });
  setCommands(app, { check: 'pwd > "$SCRATCH/checked"' });

  const task = await finished(app, "first");
  const root = dirname(dirname(task.worktree));
  assert.match(root.slice(app.home.length), /^\/\.local\/share\/vincent-[\da-f]{8}$/);
  assert.equal(Deno.statSync(root).mode & 0o777, 0o700);

  app.commit({ later: "" });
  await lands(task);
  assert.equal(Deno.readTextFileSync(`${app.scratch}/checked`), `${root}/landings/1\n`);

  const chat = await app.ok("POST", "/v1/chats", { project_id: app.project.id, title: "Ask" });
  assert.equal(chat.worktree_path, `${root}/worktrees/chat-${chat.id}`);
  await app.ok("POST", `/v1/chats/${chat.id}/archive`, {});
  assert.ok(!exists(chat.worktree_path));
});

Deno.test("worktree_dir", async (t) => {
  await using app = await startApp();
  const choose = (worktree_dir) => app.ok("PATCH", "/v1/config", { worktree_dir });
  const shared = `${app.root}/shared`;
  const mine = writeFile(`${shared}/worktrees/7/mine`, "");
  const old = await finished(app, "old");
  let moved;

  await t.step("a folder that cannot serve blocks a task, until another is named", async () => {
    await choose(`${app.repo}/trees`);
    const task = await app.addTask({ steps: [command("work", commitFile("moved"))] });
    assert.match((await task.blocks("git_error")).block_detail, /own checkout\n.*worktree_dir/);
    await choose(`${mine}/trees`);
    await task.act("retry");
    assert.match((await task.blocks("git_error")).block_detail, /Cannot keep .*Not a directory/);
    await choose(shared);
    await task.act("retry");
    moved = Object.assign(task, { worktree: (await task.reaches("done")).worktree_path });
    assert.ok(moved.worktree.startsWith(`${shared}/vincent-`));
    assert.equal((await old.get()).worktree_path, `${app.dataDir}/worktrees/${old.id}`);
  });

  await t.step("gc and doctor look in a former one, at nothing but vincent's own", async () => {
    await choose(dirname(moved.worktree));
    const inner = await finished(app, "inner");
    const stray = dirname(writeFile(`${dirname(moved.worktree)}/99/file`, ""));
    assert.deepEqual(await orphansOf(app), [stray]);
    for (const path of [mine, old.worktree, moved.worktree, inner.worktree]) {
      assert.ok(exists(path));
    }
    await inner.act("archive");
    await choose(shared);
    const { storage } = await app.ok("GET", "/v1/doctor?probe=false");
    assert.equal(storage.worktrees_dir, dirname(moved.worktree));
    const { stderr } = await app.cli(["daemon", "backup", `${moved.worktree}/backup.tar.gz`]);
    assert.match(stderr, /gc and archiving clear out/);
  });

  await t.step("a backup that is restored beside its original leaves those worktrees", async () => {
    const archive = `${app.scratch}/backup.tar.gz`;
    await app.json(["daemon", "backup", archive]);
    await using copy = new App();
    await copy.json(["daemon", "restore", archive, "--force"]);
    await copy.start();
    assert.notEqual((await copy.task(moved.id).get()).worktree_path, moved.worktree);
    await copy.task(moved.id).act("archive", { force: true });
    assert.deepEqual(await orphansOf(copy), []);
    assert.equal(moved.read("moved"), "moved\n");

    await app.stop();
    await app.json(["daemon", "restore", archive, "--force"]);
    await app.start();
    assert.equal((await moved.get()).worktree_path, moved.worktree);
  });

  await t.step("a moved repository finds them, and archiving removes them", async () => {
    await choose("");
    const path = `${app.root}/renamed`;
    Deno.renameSync(app.repo, path);
    app.repo = path;
    await app.ok("PATCH", `/v1/projects/${app.project.id}`, { path });
    assert.equal(app.git(["status", "--porcelain"], moved.worktree), "");
    for (const task of [old, moved]) {
      await task.act("archive");
      assert.ok(!exists(task.worktree));
    }
  });
});
