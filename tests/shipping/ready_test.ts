import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { startChat } from "../kit/chat.ts";
import { exists, modeOf } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { command, gate, release, waitFor } from "../kit/steps.ts";
import { ended, pidIn, until } from "../kit/wait.ts";

const project = (app, keys) =>
  writeFile(`${app.repo}/.vincent/project.yaml`, keys.trim ? keys : JSON.stringify(keys));
const start = (app, run = "true") =>
  app.addTask({ steps: [command("work", run, { max_retries: 0 })] });
const hang = (name) => `echo $$ > "$SCRATCH/${name}"; ${waitFor(`${name}-over`)}`;

async function finish(app, run) {
  const task = await start(app, run);
  await task.reaches("done");
  return task;
}

Deno.test("setup", async (t) => {
  await using app = await startApp();

  await t.step("runs once, first, as literal text with a step's environment", async () => {
    project(app, { setup: 'echo "$VINCENT_STEP_ID $VINCENT_PORT {{ .Task.ID }}" | tee -a ready' });
    const again = command("work", 'grep " $VINCENT_PORT " ready');
    const task = await app.addTask({ steps: [gate("look"), again] });
    await task.reaches("awaiting_gate");
    await app.crashAndRestart();
    await task.act("approve");
    await task.reaches("done");
    assert.match(task.read("ready"), /^__setup \d+0 {{ .Task.ID }}\n$/);
    const setup = (await task.steps()).find((run) => run.step_id === "__setup");
    assert.ok((await task.transcript(setup.id)).some(({ text }) => text?.startsWith("__setup")));
  });

  await t.step("blocks when it fails or overruns, and a retry runs the fixed file", async () => {
    project(app, "check: make\nsteup: make\ntimeout: soon\n");
    const task = await start(app, "test -e ready");
    const faults = /yaml:2: unknown key "steup"; did you mean "setup"\?\n.*yaml:3: timeout must be/;
    assert.match((await task.blocks("setup_failed")).block_detail, faults);
    assert.match((await app.refused(409, "POST", `${task.path}/skip`)).message, /setup failed/);
    const retry = (keys) => project(app, keys) && task.act("retry");
    await retry({ setup: "echo No compiler; exit 3" });
    assert.match((await task.blocks("setup_failed")).block_detail, /code 3:\nNo compiler/);
    await task.act("repair", { prompt: "Correct it." });
    await task.blocks("setup_failed");
    assert.match(app.agentCalls()[0].prompt, /id: __setup[^]*No compiler/);
    await retry({ setup: waitFor("never"), timeout: "50ms" });
    assert.match((await task.blocks("setup_failed")).block_detail, /timeout of 50ms/);
    await retry({ setup: "touch ready" });
    await task.reaches("done");
  });

  await t.step("is done again after a crash, and in a worktree that is made anew", async () => {
    project(app, { setup: `${hang("setup")}; touch ready` });
    const task = await start(app, "test -e ready");
    const pid = await pidIn(`${app.scratch}/setup`);
    await app.crashAndRestart();
    await ended(pid);
    release(app, "setup-over");
    await task.reaches("done");
    const runs = ["__setup interrupted interrupted", "__setup succeeded", "work succeeded"];
    assert.deepEqual(await task.history(), runs);

    Deno.removeSync(task.worktree, { recursive: true });
    await task.act("follow_up", { run: "test -e ready" });
    await task.blocks("worktree_missing");
    await task.act("retry");
    await task.reaches("done");
  });
});

Deno.test("teardown", async (t) => {
  await using app = await startApp();

  await t.step(
    "waits for a clean worktree, and its failure does not stop the archive",
    async () => {
      project(app, { teardown: 'echo "port $VINCENT_PORT" | tee litter; exit 4' });
      const task = await finish(app, "echo $VINCENT_PORT > port");
      const port = task.read("port");
      await app.refused(409, "POST", `${task.path}/archive`);
      Deno.removeSync(`${task.worktree}/port`);
      const { code, stderr } = await app.cli(["task", "archive", task.id]);
      assert.deepEqual([code, exists(task.worktree)], [0, false]);
      assert.ok(stderr.includes(`exited with code 4:\nport ${port}`), stderr);
      assert.deepEqual(await task.history(), ["work succeeded", "__teardown failed nonzero_exit"]);
    },
  );

  for (const ending of ["crash", "stop"]) {
    await t.step(`cut short by a ${ending} leaves a task that is set up anew`, async () => {
      project(app, { setup: "true", teardown: hang(ending) });
      const task = await finish(app);
      const archiving = app.api("POST", `${task.path}/archive`).catch(() => {});
      const pid = await pidIn(`${app.scratch}/${ending}`);
      await app[ending]();
      await archiving;
      await app.start();
      await ended(pid);
      await task.act("follow_up", { run: "true" });
      await task.reaches("done");
      const runs = ["__teardown interrupted interrupted", "__setup succeeded"];
      assert.deepEqual((await task.history()).slice(2, 4), runs);
    });
  }

  await t.step("runs when the project is removed", async () => {
    project(app, { teardown: 'echo $VINCENT_TASK_ID >> "$SCRATCH/torn"' });
    await app.ok("DELETE", `/v1/projects/${app.project.id}?force`);
    assert.deepEqual(Deno.readTextFileSync(`${app.scratch}/torn`).split(/\s/).sort(), [
      "",
      "2",
      "3",
    ]);
  });
});

Deno.test("included files are copied, and stay out of git whatever the branch ignores", async () => {
  const files = { ".gitignore": ".env\n!allowed.key\n", "tracked.key": "ours\n", "conf/a": "" };
  await using app = await startApp({ files });
  app.git(["rm", "-q", "--cached", "tracked.key"]);
  const copied = [".env", "cache/deep/a", "conf/b.key", "only/c.key", ":odd [1]* é.key"];
  for (const name of [...copied, "tracked.key", "allowed.key", "notes", "other.log"]) {
    writeFile(`${app.repo}/${name}`, "theirs\n", 0o600);
  }
  Deno.symlinkSync(".env", `${app.repo}/link.key`);
  writeFile(`${app.repo}/.gitignore`, ".env\n*.key\n*.log\ncache/\n");
  writeFile(`${app.repo}/.worktreeinclude`, "# Secrets\r\n.env\r\n*.key\r\ncache/\r\nnotes\r\n");

  const exclude = `${app.repo}/.git/info/exclude`;
  const own = Uint8Array.from("# caf\xe9\r\nmine\n", (character) => character.charCodeAt(0));
  writeFile(exclude, own);

  const run = "rm .gitignore; touch conf/new only/new; git add -A; git commit -qm Work";
  for (const task of await Promise.all([finish(app, run), finish(app, run)])) {
    for (const name of copied) assert.equal(task.read(name), "theirs\n");
    assert.equal(modeOf(`${task.worktree}/.env`), 0o600);
    assert.equal(Deno.readLinkSync(`${task.worktree}/link.key`), ".env");
    assert.equal(task.read("tracked.key"), "ours\n");
    const left = ["allowed.key", "notes", "other.log"];
    assert.deepEqual(left.filter((name) => exists(`${task.worktree}/${name}`)), []);
    const committed = app.git(["show", "--format=", "--name-only"], task.worktree);
    assert.equal(committed, ".gitignore\nconf/new\nonly/new");
    const rules = Deno.readTextFileSync(exclude).match(/^\/(cache|\.env).*/gm);
    assert.deepEqual(rules, ["/.env", "/cache/"]);
    await task.act("archive");
  }
  assert.deepEqual(Deno.readFileSync(exclude), own, "the rules go with the last worktree");
});

Deno.test("a lane is made ready, and torn down, as a task is", async () => {
  await using app = await startApp({ files: { ".gitignore": ".env\nready\n" } });
  const project = {
    setup: '[ -e "$SCRATCH/fixed" -o $VINCENT_TASK_ID != 3 ] && cp .env ready',
    teardown: 'echo $VINCENT_PORT >> "$SCRATCH/ports"',
  };
  app.commit({ ".worktreeinclude": ".env\n", ".vincent/project.yaml": JSON.stringify(project) });
  writeFile(`${app.repo}/.env`, "secret\n");
  const steps = [{ id: "use", type: "command", run: "grep -qx secret ready" }];
  const lanes = [{ id: "a", steps }, { id: "b", steps }];
  const task = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
  const [, second] = await task.lanes(2);
  await second.blocks("setup_failed");
  writeFile(`${app.scratch}/fixed`, "");
  await second.act("retry");
  await task.reaches("done");
  await task.act("archive");
  const ports = Deno.readTextFileSync(`${app.scratch}/ports`).trim().split("\n");
  assert.equal(new Set(ports).size, 3);
});

Deno.test("submodules", async (t) => {
  await using app = await startApp();
  app.git(["config", "--global", "protocol.file.allow", "always"]);
  const inner = app.makeRepo("inner", { "deep.txt": "deep\n" });
  const library = app.makeRepo("library");
  app.git(["submodule", "add", "-q", inner, "inner"], library);
  app.commit({}, library);
  app.git(["submodule", "add", "-q", library, "lib"]);
  app.commit({});
  app.git(["submodule", "deinit", "-q", "--all"]);
  const check = "test -e lib/README.md -a -e lib/inner/deep.txt";

  await t.step("are checked out for tasks that start together", async () => {
    const tasks = await Promise.all([1, 2, 3].map(() => finish(app, check)));
    for (const task of tasks) await task.act("archive");
  });

  await t.step("that cannot be fetched block the task until they can", async () => {
    Deno.renameSync(inner, `${inner}-away`);
    const task = await start(app, check);
    assert.match((await task.blocks("setup_failed")).block_detail, /submodules[^]*inner/);
    Deno.renameSync(`${inner}-away`, inner);
    await task.act("retry");
    await task.reaches("done");
  });

  await t.step("whose checkout was killed are cloned again", async () => {
    writeFile(`${app.home}/.config/git/attributes`, "deep.txt filter=slow\n");
    app.git(["config", "--global", "filter.slow.smudge", `${hang("clone")}; cat`]);
    const task = await start(app, check);
    await until("the checkout", () => exists(`${app.scratch}/clone`));
    await app.stop();
    release(app, "clone-over");
    await app.start();
    await task.reaches("done");
    assert.equal(app.git(["status", "--porcelain"], task.worktree), "");
  });
});

Deno.test("a free chat is set up before its agent hears anything, and only once", async () => {
  await using app = await startApp();
  project(app, { setup: "echo No compiler; exit 3" });
  const [chat, other] = [await startChat(app), await startChat(app)];
  const { fail_reason, error_message } = await chat.say("Hello");
  assert.deepEqual([fail_reason, error_message.endsWith("No compiler")], ["setup_failed", true]);

  project(app, { setup: hang("setup") });
  await chat.send("Hello");
  const pid = await pidIn(`${app.scratch}/setup`);
  await chat.act("cancel");
  await ended(pid);
  assert.equal((await chat.settles()).fail_reason, "canceled");
  assert.deepEqual(app.agentCalls(), []);

  project(app, {
    setup: 'echo $VINCENT_PORT >> "$SCRATCH/ports"',
    teardown: "touch litter; false",
  });
  assert.equal((await chat.say("Hello")).state, "done");
  assert.match((await app.cli(["chat", "transcript", chat.id])).stdout, /^\$ echo .*\nDone\.\n/s);
  const workflow = "same-port";
  app.writeWorkflow(workflow, [command("work", 'test "$(cat "$SCRATCH/ports")" = $VINCENT_PORT')]);
  const task = app.task((await chat.act("handoff", { title: "Go on", workflow })).task.id);
  await task.reaches("done");
  assert.deepEqual(await task.history(), ["work succeeded"]);
  const { VINCENT_PORT } = app.agentCalls()[0].env;
  assert.equal(Deno.readTextFileSync(`${app.scratch}/ports`), `${VINCENT_PORT}\n`);

  const { stderr } = await app.cli(["chat", "archive", other.id]);
  assert.match(stderr, /warning: the teardown .* code 1/);
  assert.ok(!exists(other.worktree));
});
