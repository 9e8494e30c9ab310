import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, commitFile } from "../../kit/steps.ts";
import { finished, hook, passing } from "../lifecycle/support.ts";
import * as s from "./support.ts";

const changed = (app, commit = "main") => app.git(["diff", "--name-only", `${commit}^`, commit]);

Deno.test("what a landing puts on the base", async (t) => {
  await using app = await startApp();

  /** A follow-up to a line that has landed must not conflict with the task's own work. */
  async function landsAgain(task, file, strategy) {
    await task.act("follow_up", { run: `echo second > ${file}` });
    await task.reaches("done");
    await s.lands(task, { strategy });
    assert.equal(s.read(app, file), "second\n");
  }

  await t.step("squash makes one commit, of committed and uncommitted work", async () => {
    const task = await s.taskThat(app, `${commitFile("one")} && echo two > two`);
    const start = app.commit({ other: "other\n" });
    hook(app.repo, "commit-msg", "exit 1");
    await s.lands(task, { message: "#12 Count\n\nTo two." });
    hook(app.repo, "commit-msg", "");
    assert.equal(
      app.git(["log", "-1", "--format=%P%n%B"]),
      `${start}\n#12 Count\n\nTo two.\n\nVincent-Task: 1`,
    );
    assert.equal(changed(app), "one\ntwo");
    assert.match(await s.transcriptText(task), /Committed 1 file .*\n {2}two\n/);
    await s.failsToLand(task, "nothing_to_land");
  });

  await t.step("a follow-up lands again, signed if the user's commits are", async () => {
    const signer =
      `#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo seal\n`;
    app.git(["config", "gpg.program", writeFile(`${app.scratch}/gpg`, signer, 0o755)]);
    app.git(["config", "commit.gpgSign", "true"]);
    await landsAgain(app.task(1), "two", "squash");
    app.git(["config", "commit.gpgSign", "false"]);
    assert.match(app.git(["cat-file", "commit", "main"]), /^gpgsig seal$/m);
  });

  await t.step("merge keeps the task's commits as a second parent", async () => {
    const task = await s.taskThat(app, commitFile("merged"));
    const [start, diff] = [s.tip(app), await task.diff()];
    await s.lands(task, { strategy: "merge" });
    const branch = s.tip(app, (await task.get()).branch_name);
    assert.equal(app.git(["log", "-1", "--format=%P %s"]), `${start} ${branch} Fix login`);
    assert.equal(await task.diff(), diff);
    await landsAgain(task, "merged", "merge");
  });

  await t.step("rebase replays them with their authors, less those already there", async () => {
    const task = await s.taskThat(
      app,
      `${commitFile("same")} && export GIT_AUTHOR_NAME=Zoë GIT_AUTHOR_DATE="@86400 +0530" &&
      ${commitFile("r1")} && ${commitFile("r2")}`,
    );
    const { branch_name } = await task.get();
    const [start, own] = [app.commit({ same: "same\n", more: "" }), s.tip(app, branch_name)];
    await app.refused(400, "POST", `${task.path}/land`, { strategy: "rebase", message: "No" });
    await s.lands(task, { strategy: "rebase" });
    assert.deepEqual(s.subjects(app, start), ["Write r1", "Write r2"]);
    assert.equal(app.git(["log", "-1", "--date=raw", "--format=%an %ad"]), "Zoë 86400 +0530");
    assert.equal(s.tip(app, branch_name), own);
    await landsAgain(task, "r2", "rebase");
  });

  await t.step("a fan-out lands through its root, in a line if rebased", async () => {
    const lanes = ["l1", "l2"].map((id) => ({
      id,
      steps: [{ ...passing(), run: commitFile(id) }],
    }));
    const task = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
    const start = (await task.reaches("done")).base_sha;
    const [lane] = await task.lanes(2);
    assert.match((await app.refused(409, "POST", `${lane.path}/land`)).message, /is a lane/);
    await s.lands(task, { strategy: "rebase" });
    assert.equal(app.git(["rev-list", "--count", "--no-merges", `${start}..main`]), "2");
    assert.deepEqual([changed(app, "main^"), changed(app)], ["l1", "l2"]);
  });

  await t.step("commits that were taken off the base do not come back", async () => {
    const undone = await s.taskThat(app, ": > regret");
    await s.lands(undone);
    const task = await s.taskThat(app, ": > later");
    app.git(["reset", "-q", "--hard", "HEAD^"]);
    assert.match((await s.failsToLand(task, "git_error", { strategy: "merge" })).hint, /squash/);
    await s.lands(task);
    assert.equal(changed(app), "later");
    await s.lands(undone);
    assert.equal(changed(app), "regret");
  });

  await t.step("a worktree with conflicts, or off its branch, is not committed", async () => {
    const task = await s.taskThat(app, commitFile("torn", "ours"));
    app.commit({ torn: "theirs\n" });
    await task.act("follow_up", { run: "! git merge main" });
    await task.reaches("done");
    assert.match((await s.failsToLand(task, "git_error")).detail, /unresolved conflicts in torn/);
    app.git(["checkout", "-qf", "--detach"], task.worktree);
    assert.match((await s.failsToLand(task, "git_error")).detail, /detached HEAD/);
  });

  await t.step("a task whose worktree was deleted lands what its branch holds", async () => {
    const task = await s.taskThat(app, commitFile("orphan"));
    Deno.removeSync(task.worktree, { recursive: true });
    await s.lands(task);
    assert.equal(changed(app), "orphan");
  });

  await t.step("work that is only in a submodule is not left behind", async () => {
    const library = app.makeRepo("library");
    const add = `git -c protocol.file.allow=always submodule add -q ${library} "a lib"`;
    const task = await s.taskThat(app, `${add} && echo edit > "a lib/README.md"`);
    assert.match((await s.failsToLand(task, "git_error")).detail, /pushed: a lib$/);
    app.git(["commit", "-qam", "Edit"], `${task.worktree}/a lib`);
    assert.match((await s.failsToLand(task, "git_error")).detail, /pushed: a lib$/);
  });

  await t.step("nor are the files of a repository that the task made inside its own", async () => {
    const task = await s.taskThat(app, `git init -q made && cd made && ${commitFile("inner")}`);
    assert.match((await s.failsToLand(task, "git_error")).detail, /would not land: made$/);
    app.git(["-c", "advice.addEmbeddedRepo=false", "add", "made"], task.worktree);
    assert.match((await s.failsToLand(task, "git_error")).detail, /pushed: made$/);
  });

  await t.step("a remote that is ahead is built on, and never pushed to", async () => {
    const remote = `${app.root}/remote`;
    app.git(["clone", "-q", app.repo, remote]);
    app.git(["remote", "add", "-f", "origin", remote]);
    app.git(["branch", "-q", "--set-upstream-to=origin/main"]);
    app.commit({ up1: "" }, remote);
    // An edit keeps the local base from following, so the task starts ahead of it.
    Deno.writeTextFileSync(`${app.repo}/README.md`, "edited\n");
    const task = await s.taskThat(app, ": > down");
    const ahead = app.commit({ up2: "" }, remote);
    await s.lands(task);
    assert.deepEqual([s.tip(app, "main^"), changed(app)], [ahead, "down"]);
    assert.deepEqual([exists(`${app.repo}/up2`), s.status(app)], [true, " M README.md"]);
    assert.equal(app.git(["rev-parse", "main"], remote), ahead);

    app.commit({ up3: "" }, remote);
    const diverged = await s.taskThat(app, "[ -e down ] && [ ! -e up3 ] && : > apart");
    assert.match((await diverged.get()).warnings.join(), /diverged, so the task started from your/);
    await s.lands(diverged);
    assert.equal(changed(app), "apart");
    assert.match(await s.transcriptText(diverged), /have diverged/);
  });
});

Deno.test("a conflict, and an agent that tries it", async (t) => {
  await using app = await startApp({
    files: { "a file": "start\n" },
    agent: [{ run: "echo task > 'a file'" }],
  });
  const steps = [agent("fix", "Fix.", { model: "opus", permission_mode: "restricted" })];
  const task = await finished(app, { steps });
  app.commit({ "a file": "base\n" });
  const resolveBy = (run) => app.scriptAgent([{ run }]);

  await t.step("names its files, and calls no agent unasked", async () => {
    for (const strategy of ["squash", "rebase"]) {
      const { paths, hint } = await s.failsToLand(task, "merge_conflict", { strategy });
      assert.deepEqual([paths, /--resolve/.test(hint)], [["a file"], true]);
    }
    assert.deepEqual([task.read("a file"), app.agentCalls().length], ["task\n", 1]);
  });

  await t.step("stands if the agent leaves markers or walks away", async () => {
    for (
      const [run, why] of [["git commit -qam x", /markers/], ["git merge --abort", /abandoned/]]
    ) {
      resolveBy(run);
      assert.match((await s.failsToLand(task, "merge_conflict", { resolve: true })).detail, why);
    }
  });

  await t.step("is resolved by the task's own agent, and then checked", async () => {
    resolveBy("echo both > 'a file'; : > .env");
    s.setCommands(app, { check: "grep -qx both 'a file' && [ ! -e .env ]" });
    await s.lands(task, { resolve: true });
    assert.deepEqual([s.read(app, "a file"), changed(app)], ["both\n", "a file"]);
    const run = (await task.steps()).findLast(({ step_id }) => step_id === "__resolve");
    assert.deepEqual([run.model, run.permission_mode, run.cost_usd], ["opus", "restricted", 0.01]);
    assert.match(app.agentCalls().at(-1).prompt, /Fix login.*<conflicts>\na file\n/s);
  });
});
