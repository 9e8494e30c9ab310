import assert from "node:assert/strict";
import { App } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { denoCache, launch, ROOT } from "../../kit/program.ts";
import { command, release } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { group } from "../flow/kit/steps.ts";
import { held, ONCE, passing } from "../lifecycle/support.ts";

/** Faults that no file or signal can bring about. A transcript's name says which it meets. */
const SABOTAGE = `
  const { openSync } = Deno;
  Deno.openSync = (path, options) => {
    const file = openSync(path, options);
    if (/-unclosable-[12].jsonl$/.test(path)) {
      const close = file.close.bind(file);
      file.close = () => { close(); throw new Error("Input/output error"); };
    }
    if (/-stray-1.jsonl$/.test(path)) {
      setTimeout(() => { throw new Error("a stray exception"); });
      Promise.reject(new Error("a stray rejection"));
    }
    return file;
  };
  const { LiveRuns } = await import(${JSON.stringify(`${ROOT}/src/runs/live.ts`)});
  const { add } = LiveRuns.prototype;
  LiveRuns.prototype.add = function (run) {
    if (run.step_id === "buggy" && run.attempt === 1) null.oops;
    return add.call(this, run);
  };
  await import(${JSON.stringify(`${ROOT}/main.ts`)});
`;

class SabotagedApp extends App {
  spawn(args) {
    const script = writeFile(`${this.scratch}/sabotage.js`, SABOTAGE);
    const argv = [Deno.execPath(), "run", "-A", `--config=${ROOT}/deno.json`, script, ...args];
    return launch(argv, { env: { ...this.env, DENO_DIR: denoCache(), DENO_NO_UPDATE_CHECK: "1" } });
  }
}

Deno.test("faults inside the daemon", async (t) => {
  await using app = new SabotagedApp();
  await app.start();
  app.project = await app.ok("POST", "/v1/projects", { path: app.repo });
  const add = (...members) => app.addTask({ steps: [group("all", members)] });
  const bystander = await app.addTask({ steps: [held("calm", ONCE)] });
  await bystander.runs("calm");

  await t.step("a transcript that cannot be closed is retried, and is never allowed", async () => {
    const task = await add(command("unclosable", "true", { max_retries: 1, allow_failure: true }));
    const { block_detail } = await task.blocks("transcript_io_error");
    assert.match(block_detail, /Cannot close the transcript .*Input\/output error/);
    assert.deepEqual(await task.attempts(), ["failed", "failed"]);
    await task.act("retry");
    await task.reaches("done");
  });

  await t.step(
    "an exception blocks its task, is logged with its trace, and can be retried",
    async () => {
      const task = await add(passing("buggy"), passing("sibling"));
      assert.match((await task.blocks("internal_error")).block_detail, /oops/);
      assert.match(app.log(), /task failed unexpectedly.*oops.*attempt\.ts/);
      await task.act("retry");
      await task.reaches("done");
      assert.deepEqual(await task.history(), [
        "buggy failed internal_error",
        "sibling succeeded",
        "buggy succeeded",
      ]);
    },
  );

  await t.step("an exception that belongs to no task is logged", async () => {
    await (await add(passing("stray"))).reaches("done");
    for (const kind of ["exception", "rejection"]) {
      await until(`the ${kind} to be logged`, () => app.log().includes(`a stray ${kind}`));
    }
  });

  await t.step("none of them touches another task", async () => {
    release(app, "calm");
    await bystander.reaches("done");
    assert.deepEqual(await bystander.attempts(), ["succeeded"]);
  });
});
