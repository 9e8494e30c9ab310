/** `env -i` stands in for the systems that show no environment: Windows, and macOS for its own programs. */
import assert from "node:assert/strict";
import { recoverTasks } from "../../../src/engine/recovery.ts";
import { system } from "../../../src/process/system/current.ts";
import { posixToolOutput } from "../../../src/process/system/system.ts";
import { recoverRuns } from "../../../src/runs/recovery.ts";
import { Store } from "../../../src/store/store.ts";
import { startApp } from "../../kit/app.ts";
import { command, gate, release, waitFor } from "../../kit/steps.ts";
import { ended, isAlive, pidIn } from "../../kit/wait.ts";

/** It ends by itself once the test's directory is gone. */
const leave = (name) =>
  `env -i /bin/sh -c 'while [ -d "$0" ]; do sleep 0.2; done' "$SCRATCH" >/dev/null 2>&1 & ` +
  `echo $! >> "$SCRATCH/${name}"`;

Deno.test("what a step leaves behind with no marker", async (t) => {
  await using app = await startApp();
  const pid = (name) => pidIn(`${app.scratch}/${name}`);

  await t.step("serves later steps, and ends with its task", async () => {
    const steps = [command("serve", leave("step"), { check: leave("check") }), gate("look")];
    const task = await app.addTask({ steps });
    await task.reaches("awaiting_gate");
    const left = [await pid("step"), await pid("check")];
    assert.deepEqual(left.map(isAlive), [true, true]);
    await task.act("approve");
    for (const each of left) await ended(each);
  });

  await t.step("is found by the next daemon, though its step has exited", async () => {
    const waiting = await app.addTask({ steps: [command("serve", leave("kept")), gate("look")] });
    await waiting.reaches("awaiting_gate");
    const first = `[ -e "$SCRATCH/go" ] || { ${leave("orphan")}; ${waitFor("go")}; }`;
    const task = await app.addTask({ steps: [command("work", first)] });
    const [{ pid: leader }, orphan] = [await task.runs("work"), await pid("orphan")];
    await app.crash();
    release(app, "go");
    await ended(leader);

    await app.start();
    assert.deepEqual([isAlive(orphan), isAlive(await pid("kept"))], [false, true]);
    await waiting.act("approve");
    await ended(await pid("kept"));
    await task.reaches("done");
  });

  await t.step("holds its task back after a crash, if no process can be listed", async () => {
    const task = await app.addTask({ steps: [command("work", waitFor("again"))] });
    await task.runs("work");
    await app.crash();
    {
      using stack = new DisposableStack();
      stack.adopt(system.list, (list) => system.list = list);
      system.list = () =>
        posixToolOutput("/bin/sh", ["-c", "echo Access denied >&2; exit 5"], { mustPrint: true });
      const store = stack.use(new Store(`${app.dataDir}/vincent.db`));
      const services = { store, dirs: { data: app.dataDir, config: app.configDir } };
      recoverTasks(services, await recoverRuns(services, "marker"));
    }
    await app.start();
    const { block_detail } = await task.blocks("internal_error");
    assert.match(block_detail, /may still be running[^]*code 5: Access denied[^]*task retry/);
    release(app, "again");
    await task.act("retry");
    await task.reaches("done");
  });
});
