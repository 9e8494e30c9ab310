import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { command, gate, release, waitFor } from "../kit/steps.ts";
import { lines, prints, refusal } from "./expect.ts";

Deno.test("task wait exits by how its tasks came to rest", async () => {
  await using app = await startApp();
  await app.addTask({ steps: [command("quick", "true")] });
  await app.addTask({ steps: [gate("look")] });
  const slow = await app.addTask({ steps: [command("slow", waitFor("never"))] });
  const wait = async (...args) => {
    const { code, stdout } = await app.cli(["task", "wait", ...args]);
    return [code, stdout];
  };

  assert.deepEqual(await wait(1), [0, "task 1 is done, unchecked\n"]);
  assert.deepEqual(await wait(2, 1), [
    3,
    lines("task 2 is waiting for review", "task 1 is done, unchecked"),
  ]);
  await slow.runs("slow");
  assert.deepEqual(await wait(3, "--timeout", "100ms"), [5, "task 3 is running\n"]);
  await slow.act("cancel");
  assert.deepEqual(await wait(1, 3), [4, lines("task 1 is done, unchecked", "task 3 is aborted")]);
  assert.match(await refusal(app, ["task", "wait", 1, 9]), /^Error: .*9/);
});

Deno.test("events misses nothing across a crash of the daemon", async () => {
  await using app = await startApp();
  const task = await app.addTask({ steps: [command("slow", waitFor("go"))] });
  await task.runs("slow");
  const events = app.spawn(["events", "--task", 1, "--since", 0, "--types", "task.state_changed"]);
  try {
    await prints(events, '"to":"running"');
    await app.crash();
    await prints(events, "warning: lost the daemon", "stderr");
    release(app, "go");
    await app.start();
    await prints(events, '"to":"done"');
  } finally {
    await events.kill();
  }
  const states = events.stdout.trim().split("\n").map((line) => JSON.parse(line).payload.to);
  assert.deepEqual(states, ["running", "queued", "running", "done"]);
});

Deno.test("JSON spells out the controls that a terminal would obey, and loses none", async () => {
  await using app = await startApp();
  const title = "a\u202eb\u009b2Jc";
  await app.addTask({ title, paused: true });
  const events = app.spawn(["events", "--since", 0, "--types", "task.created"]);
  await prints(events, "}\n").finally(() => events.kill());
  const shown = (await app.cli(["task", "show", 1, "--json"])).stdout;
  assert.doesNotMatch(events.stdout + shown, /[\u202e\u009b]/);
  assert.deepEqual([JSON.parse(events.stdout).payload.title, JSON.parse(shown).title], [
    title,
    title,
  ]);
});
