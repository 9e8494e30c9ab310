// What full_disk_test.ts runs once it has mounted a small disk.
import assert from "node:assert/strict";
import { rmSync, statfsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { App } from "../../kit/app.ts";
import { exists, namesIn } from "../../kit/files.ts";
import { command, release, waitFor } from "../../kit/steps.ts";
import { ended, pidIn, until } from "../../kit/wait.ts";
import { finished, hook, notePid, ONCE, passing } from "../../scenarios/lifecycle/support.ts";

const TMPFS_MAGIC = 0x01021994;
const MOST_BYTES = 32 * 2 ** 20;
const DISK = smallDisk();

/** Any other disk is the machine's own, which must never be filled. */
function smallDisk() {
  const path = Deno.env.get("SMALL_DISK");
  const refusal = "SMALL_DISK is not a small, empty tmpfs. Run tests/real/full_disk_test.ts";
  assert.ok(path && isAbsolute(path) && exists(path), refusal);
  const { type, blocks, bsize } = statfsSync(path);
  const isMountPoint = Deno.statSync(path).dev !== Deno.statSync(`${path}/..`).dev;
  assert.ok(type === TMPFS_MAGIC && isMountPoint && namesIn(path).length === 0, refusal);
  // A tmpfs with no limit has no blocks.
  assert.ok(blocks > 0 && blocks * bsize <= MOST_BYTES, refusal);
  return path;
}

/** Fills the disk and, like a runaway build, takes whatever room appears on it. */
async function fillDisk() {
  const script = "while [ -e grow ]; do cat /dev/zero >> hog; : > full; sleep 0.01; done";
  Deno.writeTextFileSync(`${DISK}/grow`, "");
  const hog = new Deno.Command("sh", { args: ["-c", script], cwd: DISK, stderr: "null" }).spawn();
  await until("the disk to fill", () => exists(`${DISK}/full`));
  const stopGrowing = async () => {
    rmSync(`${DISK}/grow`, { force: true });
    await hog.status;
  };
  return {
    stopGrowing,
    async [Symbol.asyncDispose]() {
      await stopGrowing();
      for (const name of ["hog", "full"]) Deno.removeSync(`${DISK}/${name}`);
    },
  };
}

Deno.test("a full disk", async (t) => {
  await using app = new App({ config: { max_parallel_tasks: 4 } });
  app.env.VINCENT_DATA_DIR = app.dataDir = `${DISK}/data`;
  await app.start();
  app.project = await app.ok("POST", "/v1/projects", { path: app.repo });
  const after = (name, script) =>
    command("work", `${notePid(`${name}-pid`)}; ${waitFor(name)}; ${script}`, ONCE);
  const started = async (...steps) => {
    const task = await app.addTask({ steps });
    await task.runs("work");
    return task;
  };
  const blocksOnTheDisk = async (task) => {
    const { block_detail } = await task.reaches("blocked");
    assert.ok(block_detail.startsWith(`The disk that holds ${app.dataDir} is full. Make room`));
    assert.match(block_detail, new RegExp(`vincent task retry ${task.id}$`, "m"));
  };

  await t.step("blocks running tasks with the cause, and a retry succeeds with room", async () => {
    const tasks = [
      await started(after("go", "head -c 1000000 /dev/zero > big")),
      await started(after("go", "seq 10000")),
      await started(after("go", "true"), command("next", "seq 10000")),
    ];
    const runaway = await started(after("never", "true"));
    const waiting = await app.addTask({ steps: [passing()] });
    {
      await using _full = await fillDisk();
      const request = { project_id: app.project.id, title: "No room", workflow: "flow-1" };
      assert.match((await app.refused(500, "POST", "/v1/tasks", request)).message, /disk.* full/);
      await runaway.act("cancel");
      await ended(await pidIn(`${app.scratch}/never-pid`));

      release(app, "go");
      for (const task of tasks) await blocksOnTheDisk(task);
      assert.equal((await waiting.get()).state, "queued");
      const shown = await app.cli(["task", "show", tasks[0].id]);
      assert.match(shown.stdout, /is full/, shown.stderr);
    }

    for (const task of tasks) await task.act("retry");
    for (const task of [...tasks, waiting]) await task.reaches("done");
    assert.equal(Deno.statSync(`${tasks[0].worktree}/big`).size, 1_000_000);
    for (const task of tasks) await task.act("archive", { force: true });
    for (const task of tasks) await app.ok("DELETE", task.path);
    assert.equal((await app.ok("GET", "/v1/tasks?archived=all")).length, 2);
  });

  await t.step("blocks a task whose checkout does not fit", async () => {
    const script = `${notePid("hook")}; ${waitFor("checkout")}; head -c 1000000 /dev/zero > big`;
    const installed = hook(app.repo, "post-checkout", script);
    const task = await app.addTask({ steps: [passing()] });
    await pidIn(`${app.scratch}/hook`);
    {
      await using _full = await fillDisk();
      release(app, "checkout");
      await blocksOnTheDisk(task);
    }
    await task.act("retry");
    await task.reaches("done");
    Deno.removeSync(installed);
  });

  for (const end of ["stop", "crash"]) {
    await t.step(`lets the daemon start after a ${end}, and archiving makes room`, async () => {
      const bulky = await finished(app, { steps: [command("a", "head -c 5000000 /dev/zero > a")] });
      const task = await started(after(end, "true"));
      await app[end]();
      await using full = await fillDisk();
      await full.stopGrowing();
      await app.start();
      assert.equal((await task.get()).state, "queued");

      release(app, end);
      await bulky.act("archive", { force: true });
      await task.reaches("done");
    });
  }
});
