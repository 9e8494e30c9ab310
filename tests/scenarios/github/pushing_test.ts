import assert from "node:assert/strict";
import { startGitHubApp } from "../../kit/github.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, commitFile, release, waitFor } from "../../kit/steps.ts";
import { lands, taskThat } from "../landing/support.ts";
import { finished, hook } from "../lifecycle/support.ts";
import { until } from "../../kit/wait.ts";

Deno.test("a task's work and its pull request", async (t) => {
  await using app = await startGitHubApp({
    config: { github: { poll_interval: "0s" } },
    agent: [
      { when: "Redo", run: `${waitFor("redo")}; echo accepted > code` },
      { run: "echo rejected > code" },
    ],
  });
  const { github } = app;
  const branchOf = async (task) => (await task.get()).branch_name;
  const onOrigin = async (task, ...args) => github.git([...args, `main..${await branchOf(task)}`]);
  const filesOn = (task) => onOrigin(task, "diff", "--name-only");
  const pr = (task, ...args) => app.cli(["github", "pr", ...args, "--task", task.id]);
  const open = (task, body) => task.act("github/pull/create", { title: "Work", ...body });
  const refusal = (task, action, body = {}) =>
    app.refused(409, "POST", `${task.path}/github/pull/${action}`, body);
  const refusalToLand = (task) => app.refused(409, "POST", `${task.path}/land`, {});
  const merging = async (task) => ({
    method: "squash",
    head_sha: github.git(["rev-parse", await branchOf(task)]),
  });
  const merge = async (task) =>
    assert.ok((await task.act("github/pull/merge", await merging(task))).merged);
  async function cannotMerge(task, why) {
    const { details, message } = await refusal(task, "merge", await merging(task));
    assert.equal(details.reason, "unpushed_work");
    assert.match(message, why);
  }

  await t.step("a revision keeps it from being merged until that is pushed", async () => {
    const task = await finished(app, { steps: [agent("write", "Go")] });
    assert.equal((await refusal(task, "push")).details.reason, "pull_not_linked");
    await open(task);
    assert.equal(await filesOn(task), "code");
    const { tree } = await app.ok("GET", `${task.path}/diff?by=lane`);

    await task.act("revise", { prompt: "Redo" });
    await cannotMerge(task, /revision that has not finished/);
    release(app, "redo");
    await task.reaches("done");
    await cannotMerge(task, /1 commit that the pull request lacks/);
    assert.equal((await refusal(task, "push", { tree })).details.reason, "stale_tree");
    assert.match((await pr(task, "push")).stdout, /^pushed \S+ to origin/);
    const stale = await refusal(task, "merge", { ...await merging(task), tree });
    assert.equal(stale.details.reason, "stale_tree");

    writeFile(`${task.worktree}/note`, "by hand\n");
    await cannotMerge(task, /uncommitted changes in note/);
    Deno.removeSync(`${task.worktree}/note`);
    await merge(task);
    assert.equal(github.git(["show", `${await branchOf(task)}:code`]), "accepted");
    assert.equal((await refusal(task, "push")).details.reason, "pull_closed");

    assert.equal((await refusalToLand(task)).details.reason, "pull_merged");
    assert.equal((await task.get()).to_review, false);
    const { stdout } = await app.cli(["task", "show", task.id]);
    assert.match(stdout, /Merged on GitHub as #1; pull main/);
    assert.doesNotMatch(stdout, /task land/);
    writeFile(`${task.worktree}/later`, "more\n");
    assert.equal((await app.ok("GET", `${task.path}?measure=true`)).to_review, true);
  });

  await t.step("checks that cannot be read stop a merge", async () => {
    const task = await taskThat(app, commitFile("unread"));
    const { pull: { number } } = await open(task);
    github.failNext("checks", 502, "Bad gateway");
    assert.equal((await refusal(task, "merge", await merging(task))).details.reason, "unreachable");
    github.forbidden = ["checks", "statuses", "runs"];
    github.edit(number, { mergeState: "unknown" });
    assert.match((await refusal(task, "merge", await merging(task))).message, /yet to say/);
    github.forbidden = [];
  });

  await t.step("a merge on GitHub's own page is found by polling", async () => {
    const [whole, behind] = [await taskThat(app, ": > whole"), await taskThat(app, ": > part")];
    for (const task of [behind, whole]) github.merge((await open(task)).pull.number);
    writeFile(`${behind.worktree}/rest`, "unpushed\n");
    await app.ok("PATCH", "/v1/config", { github: { poll_interval: "1m" } });
    await until("both to be noted", async () => (await behind.get()).github_pull.merged);
    await app.ok("PATCH", "/v1/config", { github: { poll_interval: "0s" } });
    assert.deepEqual([(await whole.get()).to_review, (await behind.get()).to_review], [
      false,
      true,
    ]);
    await app.ok("DELETE", `${whole.path}/github/pull`);
    await lands(whole);
    app.git(["push", "-q", "origin", "main"]);
  });

  await t.step("suspect files stay off origin, history too, and an exclusion lasts", async () => {
    const task = await taskThat(app, `echo 1 > .env; ${commitFile("a")}; echo 2 > test.key`);
    const { details } = await refusal(task, "create", { title: "Work" });
    assert.deepEqual(details, { reason: "suspect_files", paths: '[".env","test.key"]' });
    assert.equal(github.git(["branch", "--list", await branchOf(task)]), "");
    await app.refused(400, "POST", `${task.path}/github/pull/create`, {
      title: "W",
      exclude: ["x"],
    });

    const flags = ["--title", "Work", "--exclude", ".env", "--include", "test.key"];
    assert.match((await pr(task, "create", ...flags)).stdout, /opened/);
    writeFile(`${task.worktree}/b`, "b\n");
    await task.act("github/pull/push", {});
    const history = await onOrigin(task, "log", "--reverse", "--format=", "--name-only");
    assert.equal(history, "a\ntest.key\nb");
    assert.equal(task.read(".env"), "1\n");
    await merge(task);
  });

  await t.step("the hook's refusal pushes nothing", async () => {
    const task = await taskThat(app, "touch untidy");
    const file = hook(app.repo, "pre-commit", "echo Untidy; exit 1");
    const { details, message } = await refusal(task, "create", { title: "Work" });
    Deno.removeSync(file);
    assert.equal(details.reason, "hook_refused");
    assert.match(message, /Untidy/);
    assert.equal(github.git(["branch", "--list", await branchOf(task)]), "");
  });

  await t.step("nothing is committed under a running step, but it is at a gate", async () => {
    const task = await app.addTask({
      steps: [
        command("write", "touch half"),
        command("hold", waitFor("hold")),
        { id: "gate", type: "manual", instructions: "Look" },
      ],
    });
    await task.runs("hold");
    assert.equal((await refusal(task, "create", { title: "W" })).details.reason, "task_busy");
    release(app, "hold");
    await task.reaches("awaiting_gate");
    await open(task);
    assert.equal(await filesOn(task), "half");
  });

  await t.step("commits that the task has dropped are not merged", async () => {
    const task = await taskThat(app, `${commitFile("good")}; ${commitFile("bad")}`);
    await open(task);
    app.git(["reset", "-q", "--hard", "HEAD^"], task.worktree);
    await cannotMerge(task, /dropped commits/);
  });

  await t.step("what others add or rebase is no obstacle, even once it is archived", async () => {
    const task = await taskThat(app, commitFile("shared"));
    await open(task);
    const mate = `${app.root}/mate`;
    app.git(["clone", "-q", github.bare, mate]);
    app.commit({ theirs: "1\n" }, mate);
    const identity = ["-c", "user.name=Mate", "-c", "user.email=mate@example.com"];
    app.git([...identity, "cherry-pick", `origin/${await branchOf(task)}`], mate);
    app.git(["push", "-qf", "origin", `HEAD:${await branchOf(task)}`], mate);
    await task.act("archive");
    await merge(task);
  });

  await t.step("a pull request from another branch takes no push, and lacks the work", async () => {
    const task = await taskThat(app, commitFile("mine"));
    github.git(["branch", "feature", "main"]);
    await task.act("github/pull", { number: github.openPull() });
    assert.equal((await refusal(task, "push")).details.reason, "pull_elsewhere");
    const request = { method: "merge", head_sha: github.git(["rev-parse", "feature"]) };
    assert.equal((await refusal(task, "merge", request)).details.reason, "unpushed_work");
  });
});
