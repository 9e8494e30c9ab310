/** The main scenarios, in steps that need no `sh`. `deno task test:windows` runs them. */
import assert from "node:assert/strict";
import { NO_HOOKS } from "../../src/git/git.ts";
import { App } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { ROOT } from "../kit/program.ts";
import { agent, command, gate } from "../kit/steps.ts";
import { ended, isAlive, pidIn } from "../kit/wait.ts";
import { lands, setCommands } from "../scenarios/landing/support.ts";

const files = { "tool.js": Deno.readTextFileSync(`${ROOT}/tests/windows/tool.js`) };
const tool = (words) => `deno run -A tool.js ${words}`;
const ONCE = { max_retries: 0 };
const IS_WINE = Deno.env.has("WINEPREFIX");

async function succeeds(app, args) {
  const { code, stdout, stderr } = await app.cli(args);
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}

/** Its daemon is started as a user does, and so has no terminal. */
class Detached extends App {
  async start() {
    this.pid = (await this.json(["daemon", "start"])).pid;
    this.connect();
    this.project ??= await this.ok("POST", "/v1/projects", { path: this.repo });
  }

  async crash() {
    assert.equal((await this.json(["daemon", "status"])).pid, this.pid);
    Deno.kill(this.pid, "SIGKILL");
    await ended(this.pid);
  }
}

Deno.test("without a daemon", async (t) => {
  await using app = new Installation();

  await t.step("a workflow is made from an example, and validated", async () => {
    await succeeds(app, ["workflow", "init", "mine", "--from", "fix-and-test"]);
    const file = `${app.configDir}/workflows/mine.yaml`;
    const text = Deno.readTextFileSync(file);
    assert.match(text, /^name: mine$/m);
    await succeeds(app, ["workflow", "validate", file]);

    writeFile(file, `\ufeff${text.replace("type: agent", "type: agnet").replaceAll("\n", "\r\n")}`);
    const { code, stdout, stderr } = await app.cli(["workflow", "validate", file]);
    assert.equal(code, 1);
    assert.match(stdout + stderr, /agnet.*agent/);
  });

  await t.step("hooks are turned off by a path in which git-lfs cannot install its own", () => {
    const path = NO_HOOKS["core.hooksPath"];
    assert.match(path, /^[A-Z]:\\/i);
    assert.throws(() => Deno.mkdirSync(path, { recursive: true }));
  });

  await t.step("a network path is refused in words", async () => {
    const share = "\\\\localhost\\share\\vincent";
    for (
      const [args, env] of [
        [["daemon"], { VINCENT_DATA_DIR: share }],
        [["workflow", "validate", `${share}\\mine.yaml`]],
      ]
    ) {
      const { code, stdout, stderr } = await app.cli(args, { env });
      assert.equal(code, 1);
      assert.match(stdout + stderr, /network path.*local disk/s);
    }
  });
});

Deno.test("with a daemon", async (t) => {
  const turns = [{ write: { total: "3" } }, { write: { total: "2" } }, "hang"];
  await using app = new Detached({ files, agent: turns });
  await app.start();
  let fixed;

  await t.step("an agent's failed check is retried with its output", async () => {
    const steps = [agent("fix", "Fix the total.", { check: tool("expect total 2") }), gate("look")];
    fixed = await app.addTask({ title: "Café & 100%", steps });
    await fixed.reaches("awaiting_gate");
    await fixed.act("approve");
    await fixed.reaches("done");
    assert.deepEqual(await fixed.history(), [
      "fix failed check_failed",
      "fix succeeded",
      "look approved",
    ]);
    assert.equal((await fixed.steps())[0].check_exit_code, 3);
    assert.match(app.agentCalls()[1].prompt, /total holds 3 ✓/);
    assert.match(await fixed.diff(), /^\+2$/m);
  });

  await t.step("its work is checked on the moved base, lands and is archived", async () => {
    app.commit({ later: "yes" });
    setCommands(app, { check: `${tool("expect total 2")}\n${tool("expect later yes")}` });
    assert.equal(await lands(fixed), app.git(["rev-parse", "main"]));
    assert.equal(Deno.readTextFileSync(`${app.repo}/total`), "2");
    assert.equal(app.git(["status", "--porcelain"]), "");
    await fixed.act("archive");
    assert.ok(!exists(fixed.worktree));
    setCommands(app, {});
  });

  await t.step("PowerShell and cmd print text that is not ASCII", async () => {
    const text = "café 日本 ✓";
    const steps = [
      command("line", `Write-Output '${text}'`),
      command("piped", `$said = ${tool("expect later yes")}\nWrite-Output $said`),
      command("declared", `param($text = '${text}') Write-Output $text`),
      command("batch", "echo %VINCENT_TASK_TITLE%", { shell: "cmd" }),
    ];
    const task = await app.addTask({ title: text, steps });
    await task.reaches("done");
    const printed = (await task.steps()).map((run) => run.result_summary.trim());
    assert.deepEqual(printed, [text, "later holds yes ✓", text, text]);
  });

  await t.step("a cancel ends an agent, and a step's program", async () => {
    const talking = await app.addTask({ steps: [agent("work", "Work.")] });
    const running = await app.addTask({ steps: [command("work", tool("hang-once cancelled"))] });
    const pids = [(await app.agentCall(3)).pid, await pidIn(`${app.scratch}/cancelled`)];
    assert.deepEqual(pids.map(isAlive), [true, true]);
    for (const task of [talking, running]) await task.act("cancel");
    for (const pid of pids) await ended(pid);
  });

  await t.step("a backup is taken, and restored elsewhere", async () => {
    const archive = `${app.scratch}/backup.tar.gz`;
    await succeeds(app, ["daemon", "backup", archive]);
    await using copy = new App();
    await succeeds(copy, ["daemon", "restore", archive, "--force"]);
    await copy.start();
    assert.equal((await copy.task(fixed.id).get()).title, "Café & 100%");
  });

  await t.step("a repository on a network path is refused in words", async () => {
    const { message } = await app.refused(400, "POST", "/v1/projects", {
      path: "\\\\localhost\\share",
    });
    assert.match(message, /network path.*local disk/s);
  });
});

Deno.test("after a crash", async (t) => {
  await using app = new Detached({ files });
  await app.start();
  async function crashIn(name) {
    const task = await app.addTask({ steps: [command("work", tool(`hang-once ${name}`), ONCE)] });
    const pid = await pidIn(`${app.scratch}/${name}`);
    await app.crash();
    assert.ok(isAlive(pid), "Windows ends the step's shell, but not what that started");
    return { task, pid };
  }

  await t.step("a step's program is ended before the step runs again", async () => {
    const { task, pid } = await crashIn("first");
    await app.start();
    assert.equal(isAlive(pid), false);
    await task.reaches("done");
    assert.deepEqual(await task.attempts(), ["interrupted", "succeeded"]);
  });

  // Only Wine's stand-in for Windows PowerShell can be told to refuse.
  const name = "a daemon that cannot list processes starts, says why, and holds the task back";
  await t.step({
    name,
    ignore: !IS_WINE,
    async fn() {
      const { task, pid } = await crashIn("second");
      app.env.NO_PROCESS_LIST = writeFile(`${app.scratch}/refuse`, "");
      await app.start();
      assert.match((await task.blocks("internal_error")).block_detail, /Access denied/);
      assert.match(app.log(), /cannot be found or ended.*Access denied/);
      Deno.removeSync(`${app.scratch}/second`);
      await ended(pid);
    },
  });
});
