import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { command } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { TIMEOUT } from "../places/contract.ts";
import { setCommands } from "../scenarios/landing/support.ts";
import { startOnCluster } from "./kit/cluster.ts";

const once = (id, run, more) => command(id, run, { max_retries: 0, ...more });
const waitFor = (name) => `vincent status ${name}; until [ -e /tmp/${name} ]; do sleep 0.1; done`;

Deno.test("a run belongs to its pod", async (t) => {
  await using app = await startOnCluster({
    config: { kubernetes: { idle_timeout: "1s" } },
    files: { ".gitignore": "deps\n", ".worktreeinclude": ".env\n" },
  });

  await t.step("killing kubectl loses and repeats no output", async () => {
    const count = `vincent status counting; i=0
      until [ -e /tmp/enough ]; do
        seq $((i + 1)) $((i + 20)); i=$((i + 20)); echo $i > /dev/stderr; sleep 0.05
      done; echo $i > total`;
    const task = await app.addTask({ steps: [once("count", count)] });
    await app.says(task, "counting");
    const [run] = await task.steps();
    const printed = async (stream) =>
      (await task.transcript(run.id, "raw")).filter((line) => line.stream === stream)
        .map(({ text }) => Number(text));
    for (let cuts = 0; cuts < 3; cuts++) {
      await until("a connection", () => app.cutConnections());
      const before = (await printed("stdout")).length;
      await until("more output", async () => (await printed("stdout")).length > before + 20);
    }
    await app.inPodOf(task, "touch /tmp/enough");
    await task.reaches("done");
    const total = Number(task.read("total"));
    const upTo = (step) => Array.from({ length: total / step }, (_, at) => (at + 1) * step);
    assert.deepEqual(await printed("stdout"), upTo(1));
    assert.deepEqual(await printed("stderr"), upTo(20));
    assert.deepEqual(await task.attempts(), ["succeeded"]);
  });

  await t.step("with nobody connected a timeout holds, and an exit in time counts", async () => {
    const [late, prompt] = await Promise.all(["sleep 600", "exit 0"].map((end) => {
      const run = `vincent status on; until [ -e /tmp/on ]; do sleep 0.1; done; ${end}`;
      const timeout = `${parseInt(TIMEOUT) * 3}s`;
      return app.addTask({ steps: [once("work", run, { timeout })] });
    }));
    await Promise.all([late, prompt].map((task) => app.says(task, "on")));
    writeFile(`${app.scratch}/offline`, "");
    assert.equal(app.cutConnections(), 2);
    await Promise.all([late, prompt].map((task) => app.inPodOf(task, "touch /tmp/on")));
    const awaitExit = "until cat /vincent/runs/*/exit; do sleep 0.2; done; ps";
    assert.match(await app.inPodOf(late, awaitExit), /^timeout (?![^]*sleep 600)/);
    assert.equal((await prompt.get()).state, "running");
    Deno.removeSync(`${app.scratch}/offline`);
    await Promise.all([late.blocks("timeout"), prompt.reaches("done")]);
  });

  await t.step("a deleted pod is replaced and set up again, and spends no retry", async () => {
    setCommands(app, { setup: "hostname > deps" });
    const task = await app.addTask({
      steps: [
        once("first", "hostname > first"),
        once(
          "second",
          `if cmp -s deps first; then touch lost; ${waitFor("never")}; fi; cp deps second`,
        ),
      ],
    });
    await app.says(task, "never");
    await app.kubectl(["delete", "pod", task.read("first").trim(), "--wait=false"]);
    await task.reaches("done");
    assert.deepEqual(await task.history(), [
      ...["__setup succeeded", "first succeeded", "second interrupted pod_lost"],
      ...["__setup succeeded", "second succeeded"],
    ]);
    assert.notEqual(task.read("second"), task.read("first"));
    assert.ok(!exists(`${task.worktree}/lost`) && !exists(`${task.worktree}/deps`));
    setCommands(app, {});
  });

  await t.step("after a crash the program is ended, and its work is kept", async () => {
    writeFile(`${app.repo}/.env`, "A=1\n");
    const work = `if [ -e begun ]; then ! ps | grep 'sleep 600$'; else
      touch begun; echo B=2 >> .env; git add begun; git commit -qm Begun; vincent status begun; sleep 600; fi`;
    const task = await app.addTask({ steps: [once("work", work)] });
    await app.says(task, "begun");
    await app.crashAndRestart();
    await task.reaches("done");
    assert.deepEqual(await task.attempts(), ["interrupted", "succeeded"]);
    assert.equal(app.git(["log", "-1", "--format=%s"], task.worktree), "Begun");
    assert.equal(task.read(".env"), "A=1\nB=2\n");
  });

  await t.step("no pod is left", () => app.noPodIsLeft());
});
