import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { writeFile } from "../kit/installation.ts";
import { agent, command, commitFile, gate, release, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";

const FILES = { "cart.txt": "one\ntwo {{ .Task.ID }}\nthree\n", "old.txt": "kept\nfor\nlong\n" };
const comment = (task, path, line, body, side) => task.act("comments", { path, line, body, side });
const states = async (task) =>
  (await task.app.ok("GET", `${task.path}/comments`)).map(({ state }) => state);
const log = (task) => task.app.git(["log", "--format=%s", "main..HEAD"], task.worktree);

Deno.test("comments", async (t) => {
  await using app = await startApp({ files: FILES });
  const edits = "echo 'four\r' >> cart.txt; mv old.txt new.txt; printf 'a\\0' > blob; " +
    'echo secret > "$SCRATCH/key"; ln -s "$SCRATCH" out';
  const task = await app.addTask({ steps: [command("edit", edits), gate("review")] });
  await task.reaches("awaiting_gate");

  await t.step("quote their line, on either side and across a rename", async () => {
    const made = await comment(task, "./cart.txt", 4, "Why?");
    const expected = { path: "cart.txt", line: 4, side: "new", quote: "four", body: "Why?" };
    assert.deepEqual(made, { id: made.id, ...expected, state: "open" });
    assert.equal((await comment(task, "old.txt", 2, "Keep.", "old")).quote, "for");
    assert.equal((await comment(task, "new.txt", 3, "Keep.", "old")).quote, "long");
  });

  await t.step("on no line of the worktree are refused", async () => {
    const cases = [
      [{ line: 5 }, /no line 5: its last is 4/],
      [{ line: 4, side: "old" }, /no line 4 on the old side/],
      [{ line: 0 }, /line/],
      [{ body: " " }, /blank/],
      [{ path: "old.txt" }, /no file old\.txt/],
      [{ path: "blob" }, /binary/],
      [{ path: "out/key" }, /no file/],
      [{ path: `${app.scratch}/key` }, /not a file of the task's worktree/],
      [{ path: ".git" }, /not a file of the task's worktree/],
    ];
    for (const [change, message] of cases) {
      const body = { path: "cart.txt", line: 1, body: "Hm.", ...change };
      assert.match(
        (await app.refused(400, "POST", `${task.path}/comments`, body)).message,
        message,
      );
    }
  });

  await t.step("are made, listed and removed from the command line", async () => {
    const made = await app.cli(["task", "comment", task.id, "cart.txt:1", "Spell it 1."]);
    assert.equal(made.stdout, "comment 4 on cart.txt:1\n  > one\n");
    await app.json(["task", "comments", task.id, "--delete", 2]);
    const { stdout } = await app.cli(["task", "comments", task.id]);
    assert.match(
      stdout,
      /^1 .*\n.*\n.*\n3 .*\(old side\)[^]*4 +cart.txt:1 +open\n +> one\n +Spell/,
    );
    await app.refused(404, "DELETE", `${task.path}/comments/2`);
  });

  await t.step("are edited and restored, and search follows", async () => {
    const found = async (q) => (await app.ok("GET", `/v1/search?q=${q}`)).hits.length > 0;
    const cli = (...args) => app.cli(["task", "comments", task.id, ...args]);
    assert.match((await cli("--edit", 2, "Gone.")).stderr, /comment 2 of task 1 has been deleted/);
    assert.match((await cli("--edit", 1)).stderr, /--edit and a text go together/);
    await app.refused(400, "PATCH", `${task.path}/comments/1`, { body: " " });
    await app.refused(404, "POST", `${task.path}/comments/9/restore`);

    assert.equal(
      (await cli("--restore", 2)).stdout,
      "2  old.txt:2 (old side)  open\n  > for\n  Keep.\n",
    );
    assert.match((await cli("--edit", 2, "Zebra.")).stdout, /> for\n {2}Zebra\.\n$/);
    assert.ok(await found("Zebra"));
    await app.ok("PATCH", `${task.path}/comments/2`, { body: "Okapi." });
    assert.deepEqual([await found("Zebra"), await found("Okapi")], [false, true]);
    await app.ok("DELETE", `${task.path}/comments/2`);
    assert.equal(await found("Okapi"), false);
    assert.equal((await app.ok("GET", `${task.path}/land`)).open_comments, 3);

    await app.stop();
    // Nothing asked for the database to be written anew, and the comment can still come back.
    assert.ok(Deno.readTextFileSync(`${app.dataDir}/vincent.db`).includes("Okapi."));
    await app.start();
  });

  await t.step("go with a deleted task, and come back with its import", async () => {
    await task.act("cancel");
    await task.act("archive", { force: true });
    const path = `${app.scratch}/backup.tar.gz`;
    await app.ok("POST", "/v1/daemon/backup", { path });
    await app.ok("DELETE", task.path);
    const isStored = () => Deno.readTextFileSync(`${app.dataDir}/vincent.db`).includes("Okapi");
    await until("the deleted comment's erasure", () => !isStored());
    await app.ok("POST", "/v1/tasks/import", { path, task_id: task.id });
    const comments = await app.ok("GET", `${task.path}/comments`);
    assert.deepEqual(comments.map(({ quote }) => quote), ["four", "long", "one"]);
  });
});

Deno.test("revise", async (t) => {
  await using app = await startApp({
    files: FILES,
    agent: [
      { when: "Write it.", run: "touch passes" },
      { when: "Break it.", run: "rm -f passes" },
      { when: "Be slow.", run: `echo early > early.txt; ${waitFor("go")}` },
      { when: "Spend.", run: "echo dear > dear.txt", cost: 2 },
      { when: "Say 2.", run: "echo 2 >> cart.txt; git rm -q old.txt; echo x > ':odd [1]'" },
      { when: "Move it.", run: "git mv old.txt new.txt; echo extra > extra.txt" },
      { when: "Add a line.", run: "echo more >> new.txt" },
      { when: "Merge main.", run: "git merge main" },
      { when: "Once more.", run: "echo again >> cart.txt" },
    ],
  });
  const work = agent("work", "Write it.", { check: "test -e passes", model: "opus" });
  const atGate = async (request) => {
    const task = await app.addTask({ steps: [work, gate("review")], ...request });
    await task.reaches("awaiting_gate");
    return task;
  };

  await t.step("gives the agent the line as it was, and commits only its changes", async () => {
    const task = await atGate();
    await app.refused(400, "POST", `${task.path}/revise`, { prompt: " " });
    await comment(task, "cart.txt", 2, "Say 2. {{ not a template");
    await comment(task, "cart.txt", 3, "And this.");
    writeFile(`${task.worktree}/cart.txt`, "zero\none\ntwo {{ .Task.ID }}\n3\n");
    writeFile(`${task.worktree}/passes`, "minified ".repeat(9_000));
    await comment(task, "passes", 1, "Too long.");
    await app.json(["task", "revise", task.id]);
    await task.reaches("awaiting_gate");

    const { prompt, args } = app.agentCalls().at(-1);
    const first = "line: 2 (now line 3)\nquoted line: two {{ .Task.ID }}\ncomment: Say 2. {{ not";
    assert.ok(prompt.includes(first), prompt);
    assert.match(prompt, /title: Fix login[^]*line: 3 \(it has since.*\nquoted line: three\n/);
    assert.match(prompt, /line: 1\nquoted line: minified/);
    assert.ok(args.includes("opus"));
    assert.deepEqual(await states(task), ["sent", "sent", "sent"]);
    assert.equal(log(task), "Revise: Fix login");
    assert.equal(app.git(["status", "--porcelain"], task.worktree), "?? passes");

    await task.act("approve");
    await task.reaches("done");
    await task.act("revise", { prompt: "Once more." });
    await task.reaches("done");
    assert.doesNotMatch(app.agentCalls().at(-1).prompt, /Say 2/);
    assert.equal(log(task), "Revise: Fix login\nRevise: Fix login");
    const revised = "__revise succeeded";
    assert.deepEqual(await task.history(), ["work succeeded", "review approved", revised, revised]);
  });

  await t.step("of work that a done task left uncommitted commits that work first", async () => {
    const task = await app.addTask({ steps: [agent("move", "Move it.")] });
    await task.reaches("done");
    await task.act("revise", { prompt: "Add a line." });
    await task.reaches("done");
    const commits = app.git(["log", "--format=%s", "--name-status", "main..HEAD"], task.worktree);
    assert.deepEqual(commits.split(/\n+/), [
      ...["Revise: Fix login", "M\tnew.txt"],
      ...["Fix login", "A\textra.txt", "R100\told.txt\tnew.txt"],
    ]);
    assert.equal(app.git(["status", "--porcelain"], task.worktree), "");
  });

  await t.step("commits a merge that its agent leaves open, once no marker is left", async () => {
    const task = await app.addTask({ steps: [command("work", commitFile("torn", "ours"))] });
    await task.reaches("done");
    const base = app.commit({ torn: "theirs\n" });
    await task.act("revise", { prompt: "Merge main." });
    assert.match((await task.blocks("git_error")).block_detail, /conflict markers in: torn/);
    writeFile(`${task.worktree}/torn`, "both\n");
    await task.act("retry");
    await task.reaches("done");
    assert.equal(app.git(["rev-parse", "HEAD^2"], task.worktree), base);
    assert.equal(app.git(["show", "HEAD:torn"], task.worktree), "both");
  });

  await t.step("after a follow-up goes by its step, unless that was a bare prompt", async () => {
    const terms = { check: "test {{ .Task.Fields.n }} = 2", permission_mode: "restricted" };
    app.writeWorkflow("again", { fields: [{ name: "n" }], steps: [agent("redo", "Redo.", terms)] });
    const task = await app.addTask({ steps: [work] });
    for (const body of [{ workflow: "again", fields: { n: "2" } }, { prompt: "A word." }]) {
      await task.reaches("done");
      await task.act("follow_up", body);
    }
    await task.reaches("done");
    await task.act("revise", { prompt: "Once more." });
    await task.reaches("done");
    const run = (await task.steps()).find(({ step_id }) => step_id === "__revise");
    assert.deepEqual([run.rendered_check, run.permission_mode], ["test 2 = 2", "restricted"]);
  });

  await t.step("blocks when the step's check keeps failing; skip returns to the gate", async () => {
    const task = await atGate();
    await comment(task, "cart.txt", 1, "Break it.");
    await task.act("revise");
    await task.blocks("check_failed");
    assert.match(app.agentCalls().at(-1).prompt, /<previous-attempt-failure attempt="1">/);
    assert.equal((await task.act("skip")).state, "awaiting_gate");
    const failed = "__revise failed check_failed";
    assert.deepEqual((await task.history()).slice(1), ["review running", failed, failed]);
    assert.deepEqual([await states(task), log(task)], [["open"], ""]);
    await task.act("approve");
    await task.reaches("done");
  });

  await t.step("survives a crash, and leaves a later comment open", async () => {
    const task = await atGate();
    const { id } = await comment(task, "cart.txt", 1, "Be slow.");
    await task.act("revise");
    await until("the agent's first edit", async () => (await task.diff()).includes("early.txt"));
    await app.refused(409, "DELETE", `${task.path}/comments/${id}`);
    await app.refused(409, "PATCH", `${task.path}/comments/${id}`, { body: "Too late." });
    await comment(task, "cart.txt", 3, "Later.");
    await app.crashAndRestart();
    release(app, "go");
    await task.reaches("awaiting_gate");
    assert.deepEqual(await states(task), ["sent", "open"]);
    assert.equal(app.git(["show", "--format=", "--name-only"], task.worktree), "early.txt");
    const runs = ["review running", "__revise interrupted interrupted", "__revise succeeded"];
    assert.deepEqual((await task.history()).slice(1), runs);
    await app.ok("PATCH", `${task.path}/comments/${id}`, { body: "Be slower." });
    assert.deepEqual(await states(task), ["open", "open"]);
  });

  await t.step("is paid for once, though a cap and then a hook hold up its commit", async () => {
    const task = await atGate({ max_task_cost_usd: 1 });
    await task.act("revise", { prompt: "Spend." });
    await task.blocks("cost_limit");
    const hook = writeFile(`${app.repo}/.git/hooks/pre-commit`, "echo Untidy; exit 1", 0o755);
    await task.act("retry");
    assert.match((await task.blocks("git_error")).block_detail, /Untidy/);
    Deno.removeSync(hook);
    await task.act("retry");
    await task.reaches("awaiting_gate");
    assert.equal(log(task), "Revise: Fix login");
    assert.deepEqual((await task.history()).slice(1), ["review running", "__revise succeeded"]);
  });

  await t.step(
    "at a follow-up's gate borrows its loop's check, and the round goes on",
    async () => {
      const each = agent("each", "Write it.", { check: "test {{ .Loop.Item }} = b -o -e passes" });
      const loop = { id: "all", type: "loop", for_each: ["a", "b"], steps: [each] };
      app.writeWorkflow("more", [loop, gate("look"), command("last", "true")]);
      const task = await app.addTask({ steps: [command("first", "true")] });
      await task.reaches("done");
      await task.act("follow_up", { workflow: "more" });
      await task.reaches("awaiting_gate");
      await task.act("revise", { prompt: "Break it." });
      await task.reaches("awaiting_gate");
      await task.act("approve");
      await task.reaches("done");
      const runs = Object.fromEntries((await task.steps()).map((run) => [run.step_id, run]));
      assert.equal(runs.__revise.rendered_check, "test b = b -o -e passes");
      assert.deepEqual([runs.last.state, runs.last.step_index], [
        "succeeded",
        runs.look.step_index,
      ]);
    },
  );
});
