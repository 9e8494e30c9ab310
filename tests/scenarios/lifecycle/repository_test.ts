import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { command, commitFile, gate } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { assertHas, hasBranch, hook, passing } from "./support.ts";

Deno.test("trouble in the repository blocks, spends no retry, and can be fixed", async (t) => {
  await using app = await startApp({ workflows: { quick: [passing()] } });
  /** A task that meets what `spoil` does between its creation and its admission. */
  const blockedBy = async (reason, spoil, request) => {
    const task = await app.addTask({ workflow: "quick", paused: true, ...request });
    spoil(task);
    await task.act("resume");
    const { block_detail } = await task.blocks(reason);
    assert.deepEqual(await task.steps(), []);
    return Object.assign(task, { detail: block_detail });
  };
  const goesOn = async (task, body) => {
    await task.act("retry", body);
    return await task.reaches("done");
  };
  const atGate = async (run, last) => {
    const task = await app.addTask({ steps: [command("work", run), gate("look"), last] });
    await task.reaches("awaiting_gate");
    return task;
  };

  await t.step("project_path_missing", async () => {
    const away = `${app.repo}-away`;
    const task = await blockedBy("project_path_missing", () => Deno.renameSync(app.repo, away));
    Deno.renameSync(away, app.repo);
    assert.ok(task.detail.includes(app.repo));
    await goesOn(task);
  });

  await t.step("a worktree follows its repository to a new path", async () => {
    const task = await app.addTask({ steps: [command("edit", "echo kept > new")] });
    const { id, project_id } = await task.reaches("done");
    const away = `${app.repo}-away`;
    for (const [from, path] of [[app.repo, away], [away, app.repo]]) {
      Deno.renameSync(from, path);
      await app.ok("PATCH", `/v1/projects/${project_id}`, { path });
      assert.match((await app.cli(["task", "diff", id], { cwd: path })).stdout, /^\+kept$/m);
    }
  });

  await t.step(
    "a project is not pointed at a stranger, nor at a copy that lacks its work",
    async () => {
      const [stranger, clone] = [`${app.root}/stranger`, `${app.root}/clone`];
      app.git(["init", "-qb", "main", stranger]);
      app.git(["commit", "-qm", "Another history", "--allow-empty"], stranger);
      app.git(["clone", "-q", app.repo, clone]);
      const url = `/v1/projects/${app.project.id}`;
      for (
        const [path, reason] of [[stranger, "unrelated_repository"], [clone, "copied_repository"]]
      ) {
        assert.equal((await app.refused(400, "PATCH", url, { path })).details.reason, reason);
      }
      assert.equal((await app.ok("GET", url)).path, app.repo);
    },
  );

  await t.step("base_branch_missing", async () => {
    app.git(["branch", "release"]);
    const drop = () => app.git(["branch", "-D", "release"]);
    const task = await blockedBy("base_branch_missing", drop, { base_branch: "release" });
    assert.match(task.detail, /release/);
    app.git(["branch", "release"]);
    await goesOn(task);
  });

  await t.step("branch_exists: the other branch is neither adopted nor renamed", async () => {
    const take = () => app.git(["branch", "taken"]);
    const task = await blockedBy("branch_exists", take, { branch_name: "taken" });
    assert.match(task.detail, /--branch/);
    await task.act("retry");
    await task.blocks("branch_exists");
    assertHas(await goesOn(task, { branch_override: "free" }), { branch_name: "free" });
    assert.ok(hasBranch(app, "taken") && hasBranch(app, "free"));
  });

  await t.step("worktree_path_occupied", async () => {
    const occupy = (task) => writeFile(`${task.worktree}/precious`, "mine");
    const task = await blockedBy("worktree_path_occupied", occupy);
    assert.equal(task.read("precious"), "mine");
    Deno.removeSync(`${task.worktree}/precious`);
    await goesOn(task);
  });

  const failedCheckout = async (request) => {
    const refuse = () => hook(app.repo, "post-checkout", "echo LFS is missing >&2; exit 1");
    const task = await blockedBy("git_error", refuse, request);
    Deno.removeSync(`${app.repo}/.git/hooks/post-checkout`);
    return task;
  };

  await t.step("git_error quotes a failing hook, and a retry rebuilds the worktree", async () => {
    const task = await failedCheckout();
    assert.match(task.detail, /LFS is missing/);
    await goesOn(task);
    assert.equal(task.read("README.md"), "# Scratch\n");
  });

  await t.step("a half-made branch that somebody has since worked on is theirs", async () => {
    const task = await failedCheckout({ branch_name: "borrowed" });
    const theirs = app.commit({ theirs: "1" }, task.worktree);
    app.git(["worktree", "remove", task.worktree]);
    await task.act("retry");
    await task.blocks("branch_exists");
    await goesOn(task, { branch_override: "ours" });
    assert.equal(app.git(["rev-parse", "borrowed"]), theirs);
  });

  await t.step("worktree_missing: a retry checks the branch out again", async () => {
    const task = await atGate(commitFile("kept"), command("read", "cat kept"));
    Deno.removeSync(task.worktree, { recursive: true });
    await task.act("approve");
    await task.blocks("worktree_missing");
    await goesOn(task);
    assert.deepEqual(await task.attempts(), ["succeeded", "approved", "succeeded"]);
  });

  await t.step("worktree_missing between two attempts", async () => {
    const run = `test $VINCENT_STEP_ATTEMPT = 2 || { rm -rf "$VINCENT_WORKTREE"; exit 1; }`;
    const task = await app.addTask({ steps: [command("work", run)] });
    await task.blocks("worktree_missing");
    await goesOn(task);
    assert.deepEqual(await task.history(), ["work failed nonzero_exit", "work succeeded"]);
  });

  await t.step("a missing worktree that is put back keeps its uncommitted work", async () => {
    const task = await atGate("echo unsaved > draft", passing("last"));
    Deno.renameSync(task.worktree, `${app.scratch}/moved`);
    await task.act("approve");
    await task.blocks("worktree_missing");
    Deno.renameSync(`${app.scratch}/moved`, task.worktree);
    await goesOn(task);
    assert.equal(task.read("draft"), "unsaved\n");
  });

  await t.step("files are not rebuilt over when only their .git is gone", async () => {
    const task = await app.addTask({ steps: [command("work", "echo unsaved > draft; rm .git")] });
    await task.blocks("worktree_missing");
    await task.act("retry");
    await task.blocks("worktree_path_occupied");
    assert.equal(task.read("draft"), "unsaved\n");
    Deno.renameSync(task.worktree, `${app.scratch}/rescued`);
    await goesOn(task);
    assert.ok(exists(`${task.worktree}/.git`));
  });

  await t.step("branch_moved, before the end and before a gate, names both", async () => {
    for (
      const [move, place, rest, state] of [
        ["git switch -qc stray", /"stray"/, [], "done"],
        ["git switch -q --detach", /detached/, [gate("look")], "awaiting_gate"],
      ]
    ) {
      const task = await app.addTask({ steps: [command("work", move), ...rest] });
      const { block_detail, branch_name } = await task.blocks("branch_moved");
      assert.match(block_detail, place);
      assert.ok(block_detail.includes(branch_name));
      app.git(["switch", "-q", branch_name], task.worktree);
      await task.act("retry");
      await task.reaches(state);
      assert.equal((await task.steps()).filter((run) => run.step_id === "work").length, 1);
    }
  });
});

Deno.test("tasks that wait for another's checkout can be cancelled, or outlive a crash", async () => {
  const config = { max_parallel_tasks: 4 };
  await using app = await startApp({ workflows: { quick: [passing()] }, config });
  const [entered, open] = [`${app.repo}/.git/entered`, `${app.repo}/.git/open`];
  hook(app.repo, "post-checkout", `: > '${entered}'; until [ -e '${open}' ]; do sleep 0.02; done`);
  const add = () => app.addTask({ workflow: "quick" });
  const slow = await add();
  await until("the first checkout", () => exists(entered));
  const [dropped, kept] = [await add(), await add()];
  const [lost, held] = [(await dropped.get()).branch_name, (await kept.get()).branch_name];
  await until("their branches", () => hasBranch(app, lost) && hasBranch(app, held));
  assert.equal(app.git(["worktree", "list"]).trim().split("\n").length, 2);

  await dropped.act("cancel");
  await app.crash();
  writeFile(open, "");
  await app.start();

  for (const task of [slow, kept]) await task.reaches("done");
  await dropped.act("archive");
  assert.deepEqual([hasBranch(app, lost), hasBranch(app, held)], [false, true]);
});
