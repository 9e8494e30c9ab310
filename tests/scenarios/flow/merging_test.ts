import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, commitFile, gate, release, waitFor } from "../../kit/steps.ts";
import { ended, pidIn, until } from "../../kit/wait.ts";
import { fanOut, lane, mergedLanes, once, released } from "./kit/steps.ts";

/** Lane b conflicts with lane a in `shared`, and also brings `extra`. */
const CLASHING = [
  lane("a", commitFile("shared", "a")),
  lane("b", `echo b > extra; ${commitFile("shared", "b")}`),
  lane("c"),
];
const RESOLVE = "echo both > shared";

const resolving = (prompt, more) => ({
  merge: { on_conflict: "agent", agent: { id: "resolve", prompt, max_retries: 0, ...more } },
});
const unmerged = ({ app, worktree }) =>
  app.git(["diff", "--name-only", "--diff-filter=U"], worktree);

function resolveByHand({ app, worktree }) {
  writeFile(`${worktree}/shared`, "by hand\n");
  app.git(["add", "shared"], worktree);
}

function installHook(app, name, script) {
  const path = writeFile(`${app.repo}/.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  return { [Symbol.dispose]: () => Deno.removeSync(path) };
}

Deno.test("merging lanes", async (t) => {
  await using app = await startApp({
    agent: [
      { when: "Resolve", run: RESOLVE },
      { when: "Shrug", run: "git add -A" },
      { when: "Commit", run: `${RESOLVE}; git commit -qam Mine` },
      { when: "Abandon", run: "git merge --abort" },
      {
        when: "Dawdle",
        run: `git add mine; echo half > extra; echo $$ > $SCRATCH/pid; ${waitFor("dawdled")}`,
      },
    ],
  });
  const split = (lanes, more) => app.addTask({ steps: [fanOut("split", lanes, more)] });

  await t.step("a conflict waits for a person, whose staged resolution is committed", async () => {
    const steps = [fanOut("split", CLASHING)];
    const task = await app.addTask({ steps, defaults: { max_retries: 3 } });
    assert.match((await task.blocks("merge_conflict")).block_detail, /"b".*shared/);
    assert.deepEqual([mergedLanes(task), unmerged(task)], [["a"], "shared"]);

    writeFile(`${task.worktree}/shared`, "half done\n");
    await task.act("retry");
    await task.blocks("merge_conflict");
    assert.equal(task.read("shared"), "half done\n");

    resolveByHand(task);
    await task.act("retry");
    const done = await task.reaches("done");
    assert.deepEqual([mergedLanes(task), task.read("shared")], [["a", "b", "c"], "by hand\n"]);
    assert.deepEqual(await task.attempts(), ["failed", "failed", "succeeded"]);
    assert.equal(done.steps.at(-1).result_summary, "merged a, b, c");
  });

  await t.step("a resolution survives a wait for a lane that is being followed up", async () => {
    const task = await split(CLASHING);
    await task.blocks("merge_conflict");
    resolveByHand(task);
    await (await task.lanes(3))[2].act("follow_up", { run: waitFor("followed") });
    await task.act("retry");
    await task.reaches("awaiting_children");
    release(app, "followed");
    await task.reaches("done");
    assert.equal(task.read("shared"), "by hand\n");
  });

  await t.step("dropping the lane that conflicts takes its merge back", async () => {
    const task = await split(CLASHING);
    await task.blocks("merge_conflict");
    await task.act("retry", { drop_lanes: ["b"] });
    await task.reaches("done");
    assert.deepEqual([mergedLanes(task), task.read("shared")], [["a", "c"], "a\n"]);
  });

  await t.step("a resolver is told each conflict, and its work is committed", async () => {
    const lanes = [...CLASHING, lane("d", commitFile("shared", "d"))];
    const task = await split(lanes, resolving("Resolve {{.Conflicts}}"));
    const { steps } = await task.reaches("done");
    assert.deepEqual([mergedLanes(task), task.read("shared")], [["a", "b", "c", "d"], "both\n"]);
    const resolvers = steps.filter((run) => run.step_id === "resolve");
    assert.deepEqual(
      resolvers.map((run) => run.rendered_prompt),
      Array(2).fill("Resolve [shared]"),
    );
    assert.match(resolvers[0].transcript_path, /0-resolve-1\.jsonl$/);
  });

  await t.step("a resolver that leaves markers blocks, even if it staged them", async () => {
    const task = await split(CLASHING, { ...resolving("Shrug"), max_retries: 1 });
    await task.blocks("merge_conflict");
    assert.deepEqual([mergedLanes(task), unmerged(task)], [["a"], "shared"]);
    resolveByHand(task);
    await task.act("retry");
    await task.reaches("done");
  });

  await t.step("a resolver whose check fails retries with no backoff, then blocks", async () => {
    const more = { check: "echo broken; exit 1", max_retries: 1, retry_backoff: "1h" };
    const task = await split(CLASHING, resolving("Resolve", more));
    assert.match((await task.blocks("merge_conflict")).block_detail, /broken/);
    assert.deepEqual(await task.history(), [
      "split failed merge_conflict",
      "resolve failed check_failed",
      "resolve failed check_failed",
    ]);
  });

  await t.step("a resolver's own commit counts only once its check has passed", async () => {
    const checked = await split(CLASHING, resolving("Commit"));
    await checked.reaches("done");
    assert.deepEqual([mergedLanes(checked), checked.read("shared")], [["a", "b", "c"], "both\n"]);

    const task = await split(CLASHING, resolving("Commit", { check: "exit 1" }));
    await task.blocks("merge_conflict");
    await task.act("retry");
    await task.blocks("merge_conflict");
    assert.deepEqual([unmerged(task), task.read("shared")], ["shared", "both\n"]);
    resolveByHand(task);
    await task.act("retry");
    await task.reaches("done");
    assert.deepEqual([mergedLanes(task), task.read("extra")], [["a", "b", "c"], "b\n"]);
  });

  await t.step("a resolver that abandons the merge has not merged the lane", async () => {
    const task = await split(CLASHING, resolving("Abandon"));
    assert.match((await task.blocks("merge_conflict")).block_detail, /abandoned the merge/);
  });

  await t.step("skipping a conflict takes the merge back and ends the lanes at work", async () => {
    const lanes = [
      lane("a", `${waitFor("b-begun")}; ${commitFile("shared", "a")}`),
      lane("b", `: > $SCRATCH/b-begun; ${waitFor("a-merged")}; ${commitFile("shared", "b")}`),
      { id: "slow", steps: [gate("wait")] },
      lane("late", undefined, { needs: "b" }),
    ];
    const task = await app.addTask({
      steps: [fanOut("split", lanes, { schedule: "eager" }), once("after", commitFile("after"))],
    });
    // Eager lanes merge as they finish, and a merged b would start `late`.
    await task.lanes(3);
    await until("the merge of a", () => mergedLanes(task).includes("a"));
    release(app, "a-merged");
    await task.blocks("merge_conflict");
    await task.act("skip");
    assert.deepEqual((await task.reaches("done")).children.by_state, { done: 2, aborted: 1 });
    assert.equal(task.read("shared"), "a\n");
  });

  await t.step("a hook that rejects a merge is a git_error in the hook's words", async () => {
    using _hook = installHook(app, "pre-merge-commit", `echo Not today.; ${released("today")}`);
    const task = await split([lane("a")], resolving("Resolve"));
    const blocked = await task.blocks("git_error");
    assert.match(blocked.block_detail, /Not today\./);
    assert.equal((await task.transcript(blocked.steps[0].id)).at(-1).reason, "git_error");
    release(app, "today");
    await task.act("retry");
    await task.reaches("done");
    assert.deepEqual(await task.history(), ["split failed git_error", "split succeeded"]);
  });

  await t.step("a hook that rejects a resolution does not cost a second one", async () => {
    using _hook = installHook(
      app,
      "pre-commit",
      `! grep -qs both shared || ${released("lenient")}`,
    );
    const task = await split(CLASHING, resolving("Resolve"));
    await task.blocks("git_error");
    release(app, "lenient");
    await task.act("retry");
    await task.reaches("done");
    assert.equal((await task.history()).filter((run) => run.startsWith("resolve")).length, 1);
  });

  await t.step("a resolver that a cap kept from starting runs once that is raised", async () => {
    const steps = [agent("first", "Shrug"), fanOut("split", CLASHING, resolving("Resolve"))];
    const task = await app.addTask({ steps, max_task_cost_usd: 0.01 });
    await task.blocks("cost_limit");
    assert.equal(unmerged(task), "");
    await task.act("retry", { max_task_cost_usd: 1 });
    await task.reaches("done");
    assert.equal(task.read("shared"), "both\n");
  });

  await t.step("what a lane left uncommitted is merged with it", async () => {
    const task = await split([
      lane("a", `${commitFile("a")}; touch crumbs`),
      lane("b", "touch whole"),
    ]);
    const { steps } = await task.reaches("done");
    assert.deepEqual(mergedLanes(task), ["a", "b"]);
    assert.equal(
      app.git(["diff", "--name-only", "main", "HEAD"], task.worktree),
      "a\ncrumbs\nwhole",
    );
    assert.match(steps.at(-1).result_summary, /"a".*crumbs\n.*"b".*whole/);
  });

  await t.step("leftovers that are suspect, or that the hook refuses, fail the round", async () => {
    const refuse = "! git diff --cached --name-only | grep draft";
    using _hook = installHook(app, "pre-commit", `${refuse} || ${released("drafts")}`);
    const task = await split([lane("a", "touch .env kept"), lane("b", "touch draft")]);
    const { block_detail } = await task.blocks("lane_failed");
    assert.match(block_detail, /"a".*\.env is named like.*"b".*hook refused.*draft/s);
    assert.deepEqual(mergedLanes(task), []);

    Deno.removeSync(`${(await task.lanes(2))[0].worktree}/.env`);
    release(app, "drafts");
    await task.act("retry");
    await task.reaches("done");
    assert.equal(app.git(["diff", "--name-only", "main", "HEAD"], task.worktree), "draft\nkept");
  });

  await t.step("a finished lane is merged though it is archived or its worktree gone", async () => {
    const waiting = { id: "wait", steps: [gate("wait")] };
    const task = await split([lane("archived"), lane("empty", "true"), lane("gone"), waiting]);
    const [archived, empty, gone, last] = await task.lanes(4);
    for (const finished of [archived, empty, gone]) await finished.reaches("done");
    await archived.act("archive");
    await empty.act("archive");
    assert.equal((await app.refused(409, "DELETE", archived.path)).details.reason, "lane_in_use");
    Deno.removeSync(gone.worktree, { recursive: true });
    await last.reaches("awaiting_gate");
    await last.act("approve");
    await task.reaches("done");
    assert.deepEqual(mergedLanes(task), ["archived", "gone"]);
    await app.ok("DELETE", archived.path);
  });

  await t.step("a crash aborts and redoes our own merge, but never a person's", async () => {
    const persons = await split(CLASHING);
    await persons.blocks("merge_conflict");
    resolveByHand(persons);
    const resolvers = await app.addTask({
      steps: [once("before", "echo mine > mine"), fanOut("split", CLASHING, resolving("Dawdle"))],
    });
    await pidIn(`${app.scratch}/pid`);
    const check = `${released("again")} || { echo $$ > $SCRATCH/check; ${waitFor("never")}; }`;
    const unchecked = await split(CLASHING, resolving("Commit", { check }));
    await pidIn(`${app.scratch}/check`);
    using _hook = installHook(
      app,
      "pre-merge-commit",
      `test -e y || exit 0; echo $PPID > $SCRATCH/git; ${waitFor("crashed")}; ${released("again")}`,
    );
    const plain = await app.addTask({
      steps: [once("before", "touch mine"), fanOut("split", [lane("x"), lane("y"), lane("z")])],
    });
    const git = await pidIn(`${app.scratch}/git`);

    await app.crash();
    // The orphaned git gives up, with the merge staged and not committed.
    release(app, "crashed");
    await ended(git);
    assert.equal(app.git(["diff", "--cached", "--name-only"], plain.worktree), "y");
    release(app, "again");
    app.scriptAgent([{ run: RESOLVE }]);
    await app.start();
    await persons.act("retry");

    for (const task of [plain, resolvers, persons, unchecked]) await task.reaches("done");
    assert.deepEqual(mergedLanes(unchecked), ["a", "b", "c"]);
    assert.equal((await unchecked.history()).at(-1), "resolve succeeded");
    assert.deepEqual([mergedLanes(plain), plain.read("mine")], [["x", "y", "z"], ""]);
    assert.deepEqual(await plain.history(), ["before succeeded", "split succeeded"]);
    assert.deepEqual(["shared", "extra", "mine"].map((file) => resolvers.read(file)), [
      "both\n",
      "b\n",
      "mine\n",
    ]);
    assert.equal(persons.read("shared"), "by hand\n");
  });
});
