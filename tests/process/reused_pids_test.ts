import assert from "node:assert/strict";
import { START, STOP } from "../../src/process/container/scripts.ts";
import { HOST_PLACE } from "../../src/process/place.ts";
import { system } from "../../src/process/system/current.ts";
import { launch } from "../kit/program.ts";
import { isAlive, pidIn, signalOurs } from "../kit/wait.ts";
import { scratch } from "./scratch.ts";

/** A group's leader that stands for whoever was given a pid after our program had it. */
const stranger = () => new Deno.Command("sleep", { args: ["600"], detached: true }).spawn();

/** Had it been signalled before, it would have ended by that signal. */
async function assertUnharmed(child) {
  child.kill("SIGHUP");
  assert.equal((await child.status).signal, "SIGHUP");
}

for (const readable of [true, false]) {
  Deno.test(`a reaped pid is not signalled, ${readable ? "with" : "without"} a process table`, async () => {
    await using here = scratch();
    await using child = stranger();
    await using ours = stranger();
    using stack = new DisposableStack();
    stack.adopt(system.list, (list) => system.list = list);
    if (!readable) system.list = () => Promise.reject(new Error("cannot fork"));

    await HOST_PLACE.end({ pid: child.pid, marker: here.marker, isReaped: () => true }, 0);
    await HOST_PLACE.end({ pid: ours.pid, marker: here.marker, isReaped: () => false }, 0);

    await assertUnharmed(child);
    assert.match((await ours.status).signal, /SIGTERM|SIGKILL/);
  });
}

Deno.test("what a dying leader leaves in its group is ended, without a marker too", async () => {
  await using here = scratch();
  const stop = new AbortController();
  const last = "env -i sleep 600 >/dev/null 2>&1 & echo $! > late; exit";
  const script = `trap '${last}' TERM; sleep 600 & echo $$ > pid; wait`;
  const running = here.run(script, { signal: stop.signal });
  await pidIn(here.file("pid"));
  stop.abort();
  await running;
  assert.equal(isAlive(await pidIn(here.file("late"))), false);
});

Deno.test("a container's pid file leads only to the process that wrote it", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using here = scratch();
  await using child = stranger();
  const sh = (script, ...args) => launch(["sh", "-c", script, "sh", "pid", "stop", ...args], here);
  const stop = () => sh(STOP, "TERM", `MARKER=${here.marker}`).exited;
  const program = sh(START, "", "sh", "-c", "echo $$ > started; exec sleep 600");
  await using _program = { [Symbol.asyncDispose]: () => program.kill("SIGKILL") };
  await pidIn(here.file("started"));
  const written = Deno.readTextFileSync(here.file("pid"));

  Deno.writeTextFileSync(here.file("pid"), `${child.pid} 1\n`);
  await stop();
  await assertUnharmed(child);

  Deno.writeTextFileSync(here.file("pid"), written);
  await stop();
  assert.equal((await program.exited).code, 143);
});

Deno.test("the test kit signals no process from outside the test's directory", async () => {
  await using here = scratch();
  await using child = stranger();
  assert.equal(signalOurs(here.cwd, child.pid, "SIGKILL"), false);
  await assertUnharmed(child);
});
