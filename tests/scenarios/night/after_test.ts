import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { command, commitFile, release, waitFor } from "../../kit/steps.ts";
import { failsToLand, landed, lands, read, setCommands, tip } from "../landing/support.ts";
import { editDatabase } from "../lifecycle/support.ts";
import {
  doneJob,
  filesInDiff,
  job,
  landedFiles,
  landsItself,
  NUMBERS,
  redo,
  setLine,
  waitsFor,
} from "./support.ts";

Deno.test("a diamond starts from its predecessors' results, and each task lands only its own work", async () => {
  await using app = await startApp({ config: { max_parallel_tasks: 2 } });
  const start = tip(app);
  const top = await job(app, `${waitFor("go")}; echo a > a; echo secret > .env.local`);
  const left = await job(app, `cat a && ${commitFile("b")}`, { after: [top] });
  const { branch_name } = await top.get();
  const right = await job(app, "cat a && echo c > c", { base_branch: branch_name });
  const bottom = await job(app, "cat a b c > d", { after: [left, right] });
  const waiting = await waitsFor(right, [top, "unfinished"]);
  assert.deepEqual(
    [waiting.state, waiting.queued_reason, waiting.base_branch, waiting.after],
    ["queued", "dependency", "main", [top.id]],
  );
  // The three that wait hold no slot.
  await doneJob(app, "true");
  release(app, "go");
  await bottom.reaches("done");
  assert.equal(bottom.read("d"), "a\nb\nc\n");
  assert.throws(() => bottom.read(".env.local"));
  assert.deepEqual(await filesInDiff(bottom), ["d"]);

  const { hint } = await app.refused(409, "POST", `${bottom.path}/land`);
  assert.match(hint, /vincent task land 1 2 3 4$/);
  const { details } = await app.refused(409, "POST", `${top.path}/archive`);
  assert.equal(details.reason, "has_successors");
  await lands(top, { exclude: [".env.local"] });
  await lands(left, { strategy: "merge" });
  const results = await app.json(["task", "land", "4", "3", "--strategy", "rebase"]);
  assert.deepEqual(results.map(({ id }) => id), [3, 4]);
  assert.deepEqual(landedFiles(app, start), ["a", "b", "c", "d"]);
  assert.doesNotMatch(app.git(["log", "--format=%s", "main"]), /Stand in/);
});

Deno.test("a task behind one that is blocked or cancelled says so, and goes on when that does", async () => {
  await using app = await startApp();
  const first = await job(app, 'test -e "$SCRATCH/fixed" && echo a > a');
  const second = await job(app, "cat a > b", { after: [first] });
  const third = await job(app, "cat b > c", { after: [second] });
  await waitsFor(third, [second, "unfinished"], [first, "blocked"]);
  const waited = await app.cli(["task", "wait", "3"]);
  assert.equal(waited.code, 3);
  assert.match(waited.stdout, /queued \(waits to start: task 1 is blocked; task 2 is not done\)/);

  const circle = await app.refused(400, "PATCH", second.path, { after: [third.id] });
  assert.match(circle.message, /cycle: 2 after 3 after 2/);
  await second.act("cancel");
  await waitsFor(third, [second, "aborted"]);
  await second.act("archive");
  await waitsFor(third, [second, "archived"]);
  await app.refused(409, "DELETE", second.path);
  const create = (more) =>
    app.refused(400, "POST", "/v1/tasks", { project_id: 1, title: "x", ...more });
  assert.match((await create({ after: [second.id] })).message, /archived without landing/);
  assert.match((await create({ after: [99] })).message, /no such task/);
  app.git(["branch", "other"]);
  assert.match((await create({ after: [1], base_branch: "other" })).message, /lands on main/);

  app.writeWorkflow("copy", [{ id: "copy", type: "command", run: "cat a > c" }]);
  await app.json(["task", "edit", "3", "--after", "1", "--workflow", "copy", "--title", "Copy it"]);
  await app.crash();
  // As if it had died while it removed the worktree in which a start is merged.
  app.git(["worktree", "add", "--detach", `${app.dataDir}/landings/3`]);
  Deno.removeSync(`${app.dataDir}/landings/3/.git`);
  editDatabase(
    app,
    `INSERT INTO workspaces (kind, project_id, task_id, state, folder, branch, base_branch)
    VALUES ('scratch', 1, 3, 'made', 'landings/3', 'b', 'main')`,
  );
  await app.start();
  assert.doesNotMatch(app.git(["worktree", "list"]), /landings/);
  await waitsFor(third, [first, "blocked"]);
  release(app, "fixed");
  await first.act("retry");
  assert.equal((await third.reaches("done")).branch_name, "vincent/3-copy-it");
  assert.equal(third.read("c"), "a\n");
  assert.match(
    (await app.refused(409, "PATCH", third.path, { title: "x" })).message,
    /has started/,
  );
});

Deno.test("predecessors that conflict block the task, but a base that has moved on does not", async () => {
  await using app = await startApp({
    files: { numbers: NUMBERS },
    agent: [{ run: "git checkout --ours numbers" }],
  });
  const one = await doneJob(app, setLine(2, "one"));
  const two = await doneJob(app, setLine(2, "two"));
  const both = await job(app, "cp numbers copy", { after: [one, two] });
  const { block_detail } = await both.blocks("dependency_conflict");
  assert.match(block_detail, /Task 2 conflicts with main or task 1 in: numbers/);
  assert.match(block_detail, /vincent task land 1 && vincent task sync 2 --resolve/);

  await lands(one);
  const lagging = await doneJob(app, "cp numbers old", { after: [two] });
  assert.match(lagging.read("old"), /^two$/m);
  await two.act("sync", { resolve: true });
  await two.reaches("done");
  await both.act("retry");
  await both.reaches("done");
  assert.match(both.read("copy"), /^two$/m);
  assert.deepEqual(await filesInDiff(both), ["copy"]);
});

Deno.test("a task lands after the work that it has, wherever that went", async () => {
  await using app = await startApp({ files: { numbers: NUMBERS } });
  const first = await doneJob(app, setLine(2, "first"));
  const second = await doneJob(app, setLine(3, "second"), { after: [first] });
  const sha = await lands(first);
  app.git(["revert", "--no-edit", sha]);
  await failsToLand(second, "dependency_unlanded");
  await lands(first);

  // More work on the first holds up nobody who has not taken it.
  await redo(first, "echo later > later");
  await lands(second);
  assert.match(read(app, "numbers"), /^1\nfirst\nsecond\n4\n/);

  const byHand = await doneJob(app, commitFile("hand"));
  const next = await doneJob(app, "echo more >> hand", { after: [byHand] });
  app.git(["merge", "--squash", (await byHand.get()).branch_name]);
  app.git(["commit", "-qm", "By hand"]);
  // Its agent merges the base too, which is then no part of its diff.
  app.commit({ other: "other\n" });
  await redo(next, "git commit -qam More && git merge -q -X ours main");
  assert.deepEqual(await filesInDiff(next), ["hand"]);
  await lands(next);
  assert.equal(read(app, "hand"), "hand\nmore\n");

  const pulled = await doneJob(app, commitFile("pulled"));
  const eager = await doneJob(app, "echo eager > eager", { after: [pulled], land: true });
  await waitsFor(eager, [pulled, "unlanded"]);
  app.git(["cherry-pick", (await pulled.get()).branch_name]);
  const waited = await app.cli(["task", "wait", `${eager.id}`]);
  assert.match(waited.stdout, /check passed \(landed\)/);
});

Deno.test("--land lands a chain whose checks pass, and nothing else", async () => {
  await using app = await startApp();
  setCommands(app, { check: "test ! -e forbidden" });
  const start = tip(app);
  const first = await job(app, "echo a > a", { land: true });
  const second = await job(app, "cat a > b", { after: [first], land: true });
  await landsItself(second);
  assert.equal((await second.get()).base_sha, (await first.get()).landed_sha);

  const reviewed = await job(app, "echo c > c");
  const behind = await doneJob(app, "cat c > d", { after: [reviewed], land: true });
  const failed = await job(app, "touch broken", { land: true });
  await failed.blocks("check_failed");
  await failed.act("skip");
  const edited = await doneJob(app, "cat c > e", { after: [reviewed], land: true });
  writeFile(`${edited.worktree}/e`, "not checked\n");
  const refused = await doneJob(app, "touch forbidden", { land: true });
  const waited = await app.cli([
    "task",
    "wait",
    ...[behind, failed, refused].map(({ id }) => `${id}`),
  ]);
  assert.equal(waited.code, 3);
  assert.match(
    waited.stdout,
    /not landed: task 3 has not landed.*\n.*check failed\).*\n.*the check failed/,
  );

  await reviewed.act("land");
  await landed(reviewed);
  await landsItself(behind);
  assert.equal((await edited.get()).checked, "stale");
  // It lands once: what comes later is reviewed.
  await redo(first, "echo more >> a");
  await first.act("sync");
  const again = await first.reaches("done");
  assert.deepEqual([again.checked, again.land, again.to_review], ["passed", false, true]);
  assert.deepEqual(landedFiles(app, start), ["a", "b", "c", "d"]);

  const body = { project_id: 1, title: "x", land: true, check: false };
  assert.match((await app.refused(400, "POST", "/v1/tasks", body)).message, /would run none/);
});

Deno.test("--onto moves a task and those after it to another base, with only their own work", async () => {
  await using app = await startApp();
  app.git(["branch", "release"]);
  const start = tip(app);
  const first = await doneJob(app, "echo a > a");
  app.commit({ "only-on-main": "x\n" });
  await first.act("sync");
  assert.equal((await first.reaches("done")).checked, "passed");
  const second = await doneJob(app, "cat a > b", { after: [first] });
  await app.refused(409, "POST", `${second.path}/land`, { onto: "release" });
  await app.refused(400, "POST", `${first.path}/land`, { onto: "nowhere" });
  assert.equal((await second.get()).base_branch, "main");

  const { warnings } = await first.act("land", { onto: "release", strategy: "merge" });
  assert.deepEqual(warnings, ["release is now the base of task 2 too"]);
  await landed(first);
  await second.act("sync");
  await second.reaches("done");
  assert.throws(() => second.read("only-on-main"));
  await lands(second);
  assert.deepEqual(landedFiles(app, start, "release"), ["a", "b"]);
  assert.deepEqual(landedFiles(app, start), ["only-on-main"]);
});

Deno.test("work that a later task moves or removes stays landed, and reverted work is waited for", async () => {
  await using app = await startApp({ files: { numbers: NUMBERS } });
  const start = tip(app);
  const adds = await doneJob(app, "echo helper > helper");
  const moves = await doneJob(app, "mv helper moved", { after: [adds] });
  const removes = await doneJob(app, "rm moved", { after: [moves] });
  const last = await doneJob(app, setLine(2, "last"), { after: [removes] });
  await lands(adds);
  await lands(moves, { strategy: "rebase" });
  await lands(removes, { strategy: "merge" });
  await lands(last);
  assert.deepEqual(landedFiles(app, start), ["helper", "moved", "moved", "numbers"]);
  assert.deepEqual(await app.ok("GET", "/v1/tasks?to_review=true"), []);

  // It starts from a base that has that work, so nothing stands in for it.
  const next = await doneJob(app, "echo next > next", { after: [last] });
  app.commit({ numbers: NUMBERS });
  await failsToLand(next, "dependency_unlanded");
  await lands(last);
  await lands(next);
});

Deno.test("--land with only a step's check never lands a result which that has not seen", async () => {
  await using app = await startApp();
  const start = tip(app);
  const steps = (file) => [
    command("work", `${waitFor("go")}; touch ${file}`, { check: "! { test -e a && test -e b; }" }),
  ];
  const tasks = [];
  for (const file of ["a", "b", "c"]) {
    tasks.push(await app.addTask({ steps: steps(file), land: true }));
    await tasks.at(-1).runs("work");
  }
  release(app, "go");
  assert.equal((await app.cli(["task", "wait", "1", "2", "3"])).code, 3);
  const [a, b, c] = await Promise.all(tasks.map((task) => task.get()));
  assert.ok(c.landed_sha);
  assert.deepEqual([a, b].map(({ block_reason }) => block_reason).sort(), ["check_failed", null]);
  assert.match(landedFiles(app, start).sort().join(""), /^[ab]c$/);
});
