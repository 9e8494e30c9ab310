import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, gate, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

Deno.test("attaching to a task", async (t) => {
  await using app = await startApp();
  // Interactively, the agent does what the test has left for it.
  const headless = `${app.root}/agent/headless`;
  Deno.renameSync(`${app.root}/agent/claude`, headless);
  const script = `[ "$1" = --resume ] && exec sh "$SCRATCH/by-hand" "$@"\nexec '${headless}' "$@"`;
  writeFile(`${app.root}/agent/claude`, `#!/bin/sh\n${script}\n`, 0o755);
  const attach = (task, work) => {
    writeFile(`${app.scratch}/by-hand`, work);
    return app.spawn(["task", "attach", task.id]);
  };
  const running = async (request) => {
    app.scriptAgent([
      { when: "interrupted" },
      { when: "previous-attempt", run: "touch ok" },
      "hang",
    ]);
    const task = await app.addTask(request);
    return [task, await until("a session", async () => (await task.get()).session)];
  };

  await t.step("interrupts its agent, holds it, and then checks what was done", async () => {
    const [task, session] = await running({ check: "test -e ok" });
    const work = 'echo "$@" > ok; until [ -e "$SCRATCH/leave" ]; do sleep 0.02; done';
    const terminal = attach(task, work);
    await until("the program", () => exists(`${task.worktree}/ok`));
    const held = await task.get();
    assert.deepEqual([held.state, held.attached, held.available_actions], ["paused", true, [
      "cancel",
      "resume",
    ]]);
    await app.refused(409, "POST", `${task.path}/attach`);
    await app.crashAndRestart();
    assert.equal((await task.get()).attached, true);
    writeFile(`${app.scratch}/leave`, "");
    assert.equal((await terminal.exited).code, 0, terminal.stderr);
    assert.equal((await task.reaches("done")).checked, "passed");
    assert.equal(task.read("ok"), `--resume ${session.id}\n`);
    assert.equal(app.agentCalls().length, 1);
  });

  await t.step("a check that then fails goes back to the agent", async () => {
    const [task, session] = await running({ check: "test -e ok" });
    await attach(task, "touch wrong").exited;
    await task.reaches("done");
    assert.deepEqual(await task.attempts(), ["interrupted", "failed", "succeeded"]);
    assert.equal(app.agentCalls().at(-1).resumed, session.id);
  });

  await t.step("a check that a stop or a crash cuts short runs again, with no agent", async () => {
    for (const end of ["stop", "crash"]) {
      app.scriptAgent(["succeed"]);
      const check = `if [ -e ok ]; then touch "$SCRATCH/in-${end}"; ${waitFor(end)}; fi`;
      const task = await app.addTask({ check });
      await task.reaches("done");
      const calls = app.agentCalls().length;
      await attach(task, "touch ok").exited;
      await until("the check", () => exists(`${app.scratch}/in-${end}`));
      await app[end]();
      release(app, end);
      await app.start();
      assert.equal((await task.reaches("done")).checked, "passed");
      assert.deepEqual(await task.attempts(), ["succeeded", "interrupted", "succeeded"]);
      assert.equal(app.agentCalls().length, calls);
    }
  });

  await t.step("after a mere look, the agent carries on", async () => {
    const [task] = await running();
    await attach(task, "true").exited;
    await task.reaches("done");
    assert.match(app.agentCalls().at(-1).prompt, /You were interrupted/);
  });

  await t.step("at rest, a change is checked, in a protected file too", async () => {
    app.scriptAgent(["succeed"]);
    app.commit({ ".vincent/project.yaml": "check: test -e ok\nprotect: [ok]\n" });
    for (const [rest, ...more] of [["done"], ["awaiting_gate", gate("look")]]) {
      const task = await app.addTask({ steps: [agent("a", "A"), ...more] });
      const { steps } = await task.reaches(rest);
      await attach(task, "true").exited;
      assert.deepEqual((await task.reaches(rest)).steps, steps);
      await attach(task, "touch ok").exited;
      assert.equal((await task.reaches(rest)).checked, "passed");
      assert.match(await task.diff(), /b\/ok/);
    }
  });

  await t.step("a terminal that closes lets it go", async () => {
    const [task] = await running();
    const terminal = attach(task, 'touch "$SCRATCH/open"; exec sleep 600');
    await until("the program", () => exists(`${app.scratch}/open`));
    await terminal.kill("SIGHUP");
    await task.reaches("done");
  });

  await t.step("is refused with no session, and during a command", async () => {
    app.scriptAgent(["succeed"]);
    const fresh = await app.addTask({ paused: true });
    assert.match((await attach(fresh, "").exited).stderr, /no agent has a session/);
    const busy = await app.addTask({ steps: [agent("a", "A"), command("deploy", "sleep 600")] });
    await busy.runs("deploy");
    assert.match((await attach(busy, "").exited).stderr, /running step, "deploy", is not an agent/);
    assert.equal((await busy.get()).pause_requested, false);
  });
});
