import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command, commitFile, gate, waitFor } from "../../kit/steps.ts";
import { ended, isAlive, pidIn, until } from "../../kit/wait.ts";
import { assertHas, finished, hasBranch, notePid, passing } from "./support.ts";

Deno.test("archive and delete", async (t) => {
  await using app = await startApp();
  const after = (run, more) => finished(app, { steps: [command("work", run)], ...more });
  const configure = (settings) => app.ok("PATCH", "/v1/config", settings);

  await t.step("an empty branch goes with the worktree, and the record stays", async () => {
    const task = await after("true", { branch_name: "empty" });
    const archived = await task.act("archive");
    assertHas(archived, { worktree_path: null, branch: { name: "empty", result: "deleted" } });
    assert.ok(archived.archived_at && archived.finished_at);
    assert.ok(!exists(task.worktree) && !hasBranch(app, "empty"));
    assert.ok(!app.git(["worktree", "list"]).includes(task.worktree));
    assert.ok(exists((await task.steps())[0].transcript_path));
  });

  await t.step(
    "its files are deleted after the answer, or after a crash, and no others",
    async () => {
      const trash = `${app.dataDir}/trash`;
      const held = () => [...Deno.readDirSync(trash)].map(({ name }) => name).join();
      await until("the trash to be empty", () => held() === "");
      writeFile(`${trash}/7-${crypto.randomUUID()}/left.txt`, "");
      writeFile(`${trash}/mine/kept.txt`, "");
      await app.crashAndRestart();
      await until("only the user's own to be left", () => held() === "mine");

      // Where the trash cannot take a worktree, that is deleted in place.
      Deno.removeSync(trash, { recursive: true });
      writeFile(trash, "");
      const task = await after("true");
      await task.act("archive");
      assert.ok(!exists(task.worktree));
      Deno.removeSync(trash);
    },
  );

  await t.step("deleting again finishes a deletion that a crash cut short", async () => {
    await configure({ delete_empty_branch_on_archive: false });
    const task = await after("true", { branch_name: "cut-short" });
    const chat = await startChat(app);
    for (const [owner, branch] of [[task, "cut-short"], [chat, chat.opened.branch]]) {
      await owner.act("archive");
      const crash = `#!/bin/sh\nrm "$0"; kill -9 ${app.daemon.pid}; exit 1\n`;
      writeFile(`${app.repo}/.git/hooks/reference-transaction`, crash, 0o755);
      await assert.rejects(app.api("DELETE", `${owner.path}?delete_branch`), TypeError);
      await app.crashAndRestart();
      assert.ok(hasBranch(app, branch));
      await app.ok("DELETE", `${owner.path}?delete_branch`);
      assert.ok(!hasBranch(app, branch));
    }
    await configure({ delete_empty_branch_on_archive: true });
  });

  await t.step("a branch with a commit outlives archive and delete", async () => {
    const task = await after(commitFile("kept"), { branch_name: "kept" });
    assert.equal((await task.act("archive")).branch.result, "has_commits");
    const deleted = await app.ok("DELETE", `${task.path}?delete_branch=true`);
    const branch = {
      name: "kept",
      result: "has_commits",
      reason: "main lacks its changes to kept",
    };
    assert.deepEqual(deleted, { deleted: true, branch });
    assert.ok(hasBranch(app, "kept"));
  });

  await t.step("work that only the worktree holds needs force", async () => {
    const detached = `git checkout -q --detach && ${commitFile("lost")}; exit 1`;
    const stranded = await app.addTask({ steps: [command("work", detached, { max_retries: 0 })] });
    await stranded.reaches("blocked");
    await stranded.act("cancel");
    for (const task of [await after("touch untracked"), stranded]) {
      const error = await app.refused(409, "POST", `${task.path}/archive`);
      assert.equal(error.details.reason, "worktree_dirty");
      assert.ok(exists(task.worktree));
      assert.equal((await task.act("archive", { force: true })).state, "archived");
      assert.ok(!exists(task.worktree));
    }
  });

  await t.step("a task that never had a worktree leaves a branch of its name alone", async () => {
    const task = await app.addTask({ steps: [passing()], branch_name: "theirs", paused: true });
    app.git(["branch", "theirs"]);
    await task.act("cancel");
    assert.equal((await task.act("archive")).branch, undefined);
    assert.deepEqual(await app.ok("DELETE", task.path, { delete_branch: true }), { deleted: true });
    assert.ok(hasBranch(app, "theirs"));
  });

  await t.step("trouble with the branch never fails the archive", async () => {
    const task = await after("true", { branch_name: "in-use" });
    app.git(["worktree", "add", "-q", "--force", `${app.scratch}/elsewhere`, "in-use"]);
    const { state, branch } = await task.act("archive");
    assert.deepEqual([state, branch.result], ["archived", "error"]);
    assert.match(branch.error, /elsewhere/);
  });

  await t.step("a missing project needs force, and its branch is unknown", async () => {
    const path = app.makeRepo("doomed");
    const { id: project_id } = await app.ok("POST", "/v1/projects", { path });
    const task = await after("true", { project_id });
    Deno.renameSync(path, `${path}-moved`);
    const error = await app.refused(409, "POST", `${task.path}/archive`);
    assert.equal(error.details.reason, "project_path_missing");
    assert.equal((await task.act("archive?force")).branch.result, "unknown");
    assert.ok(!exists(task.worktree));
  });

  await t.step("the upstream is deleted only when the setting asks", async () => {
    const remote = `${app.scratch}/remote.git`;
    app.git(["init", "-q", "--bare", remote]);
    app.git(["remote", "add", "hub", remote]);
    const pushed = (branch_name) => after("git push -qu hub HEAD", { branch_name });
    assert.equal((await (await pushed("stays")).act("archive")).branch.remote, undefined);

    await configure({ delete_remote_branch_on_archive: true });
    const { branch } = await (await pushed("goes")).act("archive");
    assertHas(branch.remote, { remote: "hub", result: "deleted" });
    assert.deepEqual(["stays", "goes"].map((name) => hasBranch(app, name, remote)), [true, false]);
    const local = await after("true");
    assert.deepEqual((await local.act("archive")).branch.remote, { result: "no_upstream" });

    const unreachable = await pushed("stuck");
    Deno.renameSync(remote, `${remote}-moved`);
    assert.equal((await unreachable.act("archive")).branch.remote.result, "error");
  });

  await t.step("delete takes the row and transcripts, and on request an empty branch", async () => {
    await configure({ delete_empty_branch_on_archive: false });
    for (const delete_branch of [false, true]) {
      const branch_name = `asked-${delete_branch}`;
      const task = await after("true", { branch_name });
      const error = await app.refused(409, "DELETE", task.path);
      assertHas(error.details, { action: "delete", reason: "not_archived" });
      assert.equal((await task.act("archive")).branch, undefined);

      const { branch } = await app.ok("DELETE", task.path, { delete_branch });
      assert.equal(branch?.result, delete_branch ? "deleted" : undefined);
      assert.equal(hasBranch(app, branch_name), !delete_branch);
      assert.ok(!exists(`${app.dataDir}/transcripts/${task.id}`));
      await app.refused(404, "GET", task.path);
    }
  });

  await t.step("a background child serves later steps, and ends with the task", async () => {
    const task = await app.addTask({
      steps: [
        command("serve", `sh -c '${notePid("server")}; ${waitFor("never")}' &`),
        gate("look"),
      ],
    });
    await task.reaches("awaiting_gate");
    const server = await pidIn(`${app.scratch}/server`);
    assert.ok(isAlive(server));
    await task.act("approve");
    await ended(server);
  });
});
