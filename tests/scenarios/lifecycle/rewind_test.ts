import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, gate } from "../../kit/steps.ts";

const turns = [
  { when: "Plan", run: "echo plan > plan.md; echo KEY=1 > .env" },
  { when: "Build badly", run: "echo bad > code; git add code; git commit -qm Bad; rm plan.md" },
  { when: "Build well", run: "echo good > code" },
  { when: "More", run: "echo more >> extra" },
];
const steps = [
  agent("plan", "Plan"),
  agent("build", "Build badly"),
  command("ship", 'echo shipped >> "$SCRATCH/shipped"; : > notes'),
];

const filesIn = (patch) => [...patch.matchAll(/^diff --git a\/(\S+)/gm)].map(([, path]) => path);

Deno.test("checkpoints", async (t) => {
  await using app = await startApp({ agent: turns });
  const task = await app.addTask({ steps });
  const { worktree_path: path, branch_name: branch } = await task.reaches("done");
  const diff = async (...flags) =>
    filesIn((await app.cli(["task", "diff", task.id, ...flags])).stdout);
  const rewind = async (...flags) => (await app.cli(["task", "rewind", task.id, ...flags])).stdout;
  const standing = async () =>
    (await task.steps()).filter((run) => !run.rewound).map((run) => run.step_id);
  const commits = () => app.git(["log", "--format=%s", `main..${branch}`]);

  await t.step("tell what each step did, and hold no secret", async () => {
    assert.deepEqual(await diff("--step", "plan"), ["plan.md"]);
    assert.deepEqual(await diff("--step", "build"), ["code", "plan.md"]);
    assert.deepEqual(await diff("--step", "ship"), ["notes"]);
    assert.doesNotMatch(app.git(["rev-list", "--all", "--objects"]), /\.env/);
    const { hint } = await app.refused(400, "GET", `/v1/tasks/${task.id}/diff?step=biuld`);
    assert.match(hint, /plan, build, ship/);
  });

  await t.step(
    "put the files and the branch back, and name the commands that stay run",
    async () => {
      writeFile(`${path}/mine`, "by hand\n");
      assert.match(await rewind("--to", "build", "--paused"), /paused.*"build"\n.*remain: ship\n/);
      assert.deepEqual([await diff(), commits()], [[".env", "plan.md"], ""]);
      assert.deepEqual(await standing(), ["plan"]);
      assert.equal((await task.steps()).length, 3);
    },
  );

  await t.step("undo that, with a person's own edits, and run nothing again", async () => {
    await rewind("--undo");
    await task.reaches("done");
    await rewind("--undo");
    assert.deepEqual([(await task.get()).state, await standing()], ["paused", ["plan"]]);
    await rewind("--undo");
    await task.reaches("done");
    assert.deepEqual([await diff(), commits()], [[".env", "code", "mine", "notes"], "Bad"]);
    assert.deepEqual(await standing(), ["plan", "build", "ship"]);
    assert.equal(Deno.readTextFileSync(`${app.scratch}/shipped`), "shipped\n");
  });

  await t.step("run on with another prompt, and show what is new since the last look", async () => {
    const seen = (await app.json(["task", "diff", task.id])).tree;
    await rewind("--to", "build", "--prompt", "Build well");
    await task.reaches("done");
    assert.deepEqual([task.read("code"), commits()], ["good\n", ""]);
    assert.equal(app.agentCalls().at(-1).prompt, "Build well\n\n<task>\ntitle: Fix login\n</task>");
    assert.deepEqual((await task.steps()).map((run) => `${run.step_id} ${run.attempt}`), [
      ...["plan 1", "build 1", "build 2", "ship 1", "ship 2"],
    ]);
    assert.deepEqual(await diff("--step", "build"), ["code"]);
    assert.deepEqual(await diff("--since", seen), ["code", "mine", "plan.md"]);
  });

  await t.step("give a follow-up its prompt again", async () => {
    await task.act("follow_up", { prompt: "More {{ .Literal }}" });
    await task.reaches("done");
    await rewind("--to", "follow-up");
    await task.reaches("done");
    assert.equal(task.read("extra"), "more\n");
    assert.match((await task.steps()).at(-1).rendered_prompt, /^More \{\{ .Literal/);
  });

  await t.step("give it the files of its messages again", async () => {
    await task.say("Like this", { files: [await app.upload("sketch.txt", "A sketch")] });
    await task.reaches("done");
    await rewind("--to", "follow-up");
    await task.reaches("done");
    assert.deepEqual(app.agentCalls().at(-1).prompt.match(/Like this|sketch\.txt/g), [
      "Like this",
      "sketch.txt",
    ]);
  });

  await t.step("refuse a rewind that makes no sense, and change nothing", async () => {
    const refused = async (body) =>
      (await app.refused(400, "POST", `/v1/tasks/${task.id}/rewind`, body)).message;
    assert.match(await refused({ to: "nowhere" }), /no checkpoint/);
    assert.match(await refused({ to: "ship", prompt: "Go" }), /of type command/);
    assert.match(await refused({ to: "plan", undo: true }), /neither/);
    assert.equal((await task.get()).state, "done");
  });

  await t.step("rebuild a worktree that has gone, and its branch", async () => {
    Deno.removeSync(path, { recursive: true });
    app.git(["worktree", "prune"]);
    app.git(["branch", "-D", branch]);
    assert.deepEqual(await diff(), ["code", "extra", "notes", "plan.md"]);
    Deno.removeSync(path, { recursive: true });
    await task.act("follow_up", { run: "test -e extra" });
    await task.reaches("done");
  });

  await t.step("neither show nor lose the files that a later step ignored", async () => {
    const hide = "printf 'out/\\nlocal\\n' > .gitignore; mkdir out; echo built > out/app.js";
    const other = await app.addTask({
      steps: [agent("a", "Nothing"), command("write", "echo old > local"), command("hide", hide)],
    });
    await other.reaches("done");
    writeFile(`${other.worktree}/local`, "mine\n");
    const { message } = await app.refused(409, "POST", `${other.path}/rewind`, { to: "hide" });
    assert.match(message, /write over .*local/);

    await other.act("rewind", { to: "write", paused: true });
    assert.deepEqual(filesIn(await other.diff()), []);
    await other.act("rewind", { undo: true });
    await other.reaches("done");
    assert.deepEqual([other.read("out/app.js"), other.read("local")], ["built\n", "mine\n"]);
    await other.act("archive", { force: true });
    await app.ok("DELETE", other.path);
  });

  await t.step("offer no revision that steps of the workflow have built on", async () => {
    const other = await app.addTask({ steps: [agent("a", "A"), gate("g"), agent("b", "More")] });
    await other.reaches("awaiting_gate");
    await other.say("Shorter");
    await other.reaches("awaiting_gate");
    await other.act("approve");
    await other.reaches("done");
    const { hint } = await app.refused(400, "POST", `${other.path}/rewind`, { to: "revision" });
    assert.deepEqual([hint, other.read("extra")], ["These have one: a, g, b", "more\n"]);
    await other.act("archive", { force: true });
    await app.ok("DELETE", other.path);
  });

  await t.step("go with their task", async () => {
    await task.act("archive", { force: true });
    assert.deepEqual([exists(path), await diff("--step", "build")], [false, ["code"]]);
    await app.ok("DELETE", `/v1/tasks/${task.id}`);
    assert.equal(app.git(["for-each-ref", "refs/vincent"]), "");
  });
});

Deno.test("a rewind from a gate starts a fan-out's lanes anew, and its undo takes the old ones back", async () => {
  const lanes = [{ id: "a", steps: [command("work", 'echo "$VINCENT_TASK_ID" > lane')] }];
  await using app = await startApp({
    agent: [{ when: "Plan", run: ": > plan; git add .; git commit -qm Plan" }],
  });
  const task = await app.addTask({
    steps: [agent("plan", "Plan"), { id: "split", type: "fan_out", lanes }, gate("look")],
  });
  await task.reaches("awaiting_gate");
  assert.deepEqual((await task.get()).rewind_points.map(({ step }) => step), ["plan", "split"]);

  await task.act("rewind", { to: "split" });
  await task.reaches("awaiting_gate");
  assert.equal(task.read("lane"), "3\n");
  await task.act("rewind", { undo: true });
  await task.reaches("awaiting_gate");
  assert.equal(task.read("lane"), "2\n");
  await task.act("approve");
  await task.reaches("done");
});
