import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { commitFile, release, waitFor } from "../../kit/steps.ts";
import * as s from "./support.ts";

const STRATEGIES = ["squash", "merge", "rebase"];

const patchOf = (app, from) => app.git(["diff", "--binary", from, "main"]);
const filesIn = (diff) => [...diff.matchAll(/^diff --git .* b\/(.*)$/gm)].map(([, path]) => path);
const message = (app) => app.git(["log", "-1", "--format=%B"]);

async function review(task) {
  const { body, headers } = await task.app.api("GET", `${task.path}/diff`);
  return { patch: body.trimEnd(), tree: headers.get("x-tree") };
}

async function followUp(task, run) {
  await task.act("follow_up", { run });
  await task.reaches("done");
}

/** Lands what the diff shows, which must be all that the base gains. Gives the files. */
async function landsAsShown(task, strategy) {
  const [{ patch, tree }, before] = [await review(task), s.tip(task.app)];
  await s.lands(task, { strategy, tree });
  assert.equal(patchOf(task.app, before), patch);
  return filesIn(patch);
}

function revertSince(app, before) {
  const isMerge = app.git(["log", "-1", "--format=%P"]).includes(" ");
  app.git(["revert", "--no-edit", ...isMerge ? ["-m1", "HEAD"] : [`${before}..HEAD`]]);
}

Deno.test("the base gains the diff that was shown", async (t) => {
  await using app = await startApp();

  for (
    const [name, script] of [
      ["amend", "git rm -q amend; : > amended; git add -A; git commit -q --amend --no-edit"],
      ["reset", `git reset -q --hard HEAD^; ${commitFile("anew")}`],
    ]
  ) {
    await t.step(`after an ${name} past the task's start, and only by squash`, async () => {
      app.commit({ [name]: "bad\n" });
      const task = await s.taskThat(app, script);
      app.commit({ [`after-${name}`]: "later\n" });
      for (const strategy of ["merge", "rebase"]) {
        assert.match((await s.failsToLand(task, "git_error", { strategy })).hint, /squash/);
      }
      assert.ok((await landsAsShown(task)).includes(name));
      assert.match(message(app), name === "amend" ? /^Fix login\n\nVincent/ : /^Write anew\n/);
    });
  }

  for (const strategy of STRATEGIES) {
    await t.step(`again after a revert, and after a follow-up, by ${strategy}`, async () => {
      const [one, two, more] = ["one", "two", "more"].map((name) => `${strategy}-${name}`);
      const task = await s.taskThat(app, `${commitFile(one)} && ${commitFile(two)}`);
      const before = s.tip(app);
      await landsAsShown(task, strategy);
      revertSince(app, before);
      assert.deepEqual(await landsAsShown(task, strategy), [one, two]);
      assert.deepEqual(filesIn(await task.diff()), [one, two]);

      await followUp(task, `rm ${one}; : > ${more}`);
      assert.deepEqual(await landsAsShown(task, strategy), [more, one]);
      assert.deepEqual(filesIn(await task.diff()), [more, two]);
      await s.failsToLand(task, "nothing_to_land", { strategy });
    });
  }

  await t.step("when one of its commits was reverted", async () => {
    const task = await s.taskThat(app, `${commitFile("stays")} && ${commitFile("goes")}`);
    await s.lands(task, { strategy: "rebase" });
    app.git(["revert", "--no-edit", "HEAD"]);
    assert.deepEqual(await landsAsShown(task), ["goes"]);
  });

  await t.step("when the task merged its own landing before that was reverted", async () => {
    const task = await s.taskThat(app, commitFile("own"));
    await s.lands(task, { strategy: "rebase" });
    app.commit({ next: "next\n" });
    await followUp(task, "git merge -q --no-edit main");
    assert.deepEqual(filesIn(await task.diff()), ["own"]);
    app.git(["revert", "--no-edit", "HEAD^"]);
    assert.deepEqual(await landsAsShown(task), ["own"]);
  });

  await t.step("when the landing was rebased, or made by hand", async () => {
    const task = await s.taskThat(app, commitFile("moved"));
    await s.lands(task);
    app.git(["commit", "-q", "--amend", "-m", "Reworded"]);
    await followUp(task, `${commitFile("moved", "twice")} && ${commitFile("also")}`);
    await landsAsShown(task);

    const other = await s.taskThat(app, commitFile("by-hand"));
    app.git(["merge", "-q", "--no-ff", "--no-edit", (await other.get()).branch_name]);
    await s.failsToLand(other, "nothing_to_land");
    await followUp(other, "echo again > by-hand");
    await landsAsShown(other, "rebase");
  });

  await t.step("and after a resolver, the diff is what landed", async () => {
    const task = await s.taskThat(app, "echo task > torn");
    const before = app.commit({ torn: "base\n" });
    app.scriptAgent([{ run: "echo both > torn" }]);
    await s.lands(task, { resolve: true });
    assert.equal((await review(task)).patch, patchOf(app, before));
    const comment = await task.act("comments", { path: "torn", line: 1, body: "Why?" });
    assert.equal(comment.quote, "both");
    await followUp(task, ": > apart");
    assert.deepEqual(await landsAsShown(task), ["apart"]);
  });
});

Deno.test("a decision about a diff that has changed is refused", async (t) => {
  await using app = await startApp();
  const isStale = async (task, action, body) => {
    const { details } = await app.refused(409, "POST", `${task.path}/${action}`, body);
    assert.equal(details.reason, "stale_tree");
  };

  await t.step("when a file has changed", async () => {
    const task = await s.taskThat(app, "echo seen > file");
    const { tree } = await review(task);
    assert.equal((await app.ok("GET", `${task.path}/diff?by=lane`)).tree, tree);
    const comment = { path: "file", line: 1, body: "Why?", tree };
    assert.equal((await task.act("comments", comment)).quote, "seen");
    writeFile(`${task.worktree}/file`, "unseen\n");
    await isStale(task, "comments", comment);
    await isStale(task, "land", { tree });
  });

  await t.step("when no file has, but the task would now undo the base's work", async () => {
    const task = await s.taskThat(app, commitFile("mine"));
    const { tree } = await review(task);
    app.commit({ theirs: "theirs\n" });
    assert.equal((await review(task)).tree, tree);
    await followUp(task, "git merge -q -s ours --no-edit main");
    await isStale(task, "land", { tree });
  });

  await t.step("when it changes while the landing waits its turn", async () => {
    const [first, second] = [await s.taskThat(app, ": > a"), await s.taskThat(app, ": > b")];
    s.setCommands(app, { check: waitFor("edited") });
    await first.act("land");
    await second.act("land", { tree: (await review(second)).tree });
    writeFile(`${second.worktree}/b`, "unseen\n");
    release(app, "edited");
    assert.equal((await s.outcome(second)).land_failure.reason, "diff_changed");
    assert.equal(s.tip(app), await s.landed(first));
  });
});

Deno.test("what setup or git wrote is not the task's work", async (t) => {
  await using app = await startApp({ files: { lock: "name: repo\n", "dos.txt": "a\r\nb\r\n" } });
  writeFile(`${app.repo}/.git/info/attributes`, "*.txt text\n");
  const library = app.makeRepo("library");
  const setup = "pwd > lock; mkdir made; echo x > made/one";
  s.setCommands(app, { setup });

  for (const strategy of STRATEGIES) {
    await t.step(`though a commit swept it up, by ${strategy}`, async () => {
      const sweep = `touch dos.txt ${strategy}; git add -A; git commit -qm Sweep`;
      const [task, before] = [await s.taskThat(app, sweep), s.tip(app)];
      assert.deepEqual(await landsAsShown(task, strategy), [strategy]);
      if (strategy !== "merge") assert.deepEqual(s.subjects(app, before), ["Sweep"]);
      await task.act("archive");
    });
  }

  await t.step("so only the task's own files keep it from being archived", async () => {
    s.setCommands(app, { setup: `${setup}; git clone -q ${library} cloned` });
    const task = await s.taskThat(app, "touch dos.txt made/mine");
    const refusal = await app.refused(409, "POST", `${task.path}/archive`);
    assert.match(refusal.message, /uncommitted changes: made\/$/);
    assert.deepEqual(await landsAsShown(task), ["made/mine"]);
    await task.act("archive");
  });
});

Deno.test("a squash says what the task's commits said", async () => {
  await using app = await startApp();
  const commit = (text) => `echo x >> file; git add file; git commit -qm '${text}'`;
  const signed = "Round once\n\nAfter the sum.\n\nSigned-off-by: A <a@example.com>";
  for (
    const [script, expected] of [
      ["echo x >> file", "Fix login\n\n"],
      [commit("fix: round once"), "fix: round once\n\n"],
      [commit(signed), `${signed}\n`],
      [`${commit("One\n\nBody.")}; ${commit("Two")}`, "Fix login\n\n* One\n* Two\n\n"],
      [`${commit("One")}; : > left`, "Fix login\n\n* One\n\n"],
    ]
  ) {
    const task = await s.taskThat(app, script);
    await s.lands(task);
    assert.equal(message(app), `${expected}Vincent-Task: ${task.id}`);
  }
});

Deno.test("a task starts from what has landed, though the upstream has diverged", async () => {
  await using app = await startApp();
  const origin = `${app.root}/origin`;
  app.git(["clone", "-q", app.repo, origin]);
  app.git(["remote", "add", "-f", "origin", origin]);
  app.git(["branch", "--set-upstream-to=origin/main"]);
  const landed = await s.lands(await s.taskThat(app, ": > ours"));
  app.commit({ theirs: "theirs\n" }, origin);

  const task = await s.taskThat(app, "test -e ours");

  assert.equal((await task.get()).base_sha, landed);
  const { stdout, stderr } = await app.cli(["task", "show", task.id]);
  assert.match(stdout + stderr, /main and its upstream had diverged/);
});
