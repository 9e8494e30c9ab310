import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { command } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";

const agent = [
  { when: "Plan", run: "echo plan > plan.md" },
  { when: "badly", run: "echo bad > code.txt" },
  { when: "well", run: "echo good > code.txt" },
];
const steps = [
  { id: "plan", type: "agent", prompt: "Plan" },
  { id: "build", type: "agent", prompt: "Build badly" },
  command("ship", "true"),
];

Deno.test("the TUI prints one step's diff, rewinds with another prompt, and undoes that", async () => {
  await using app = await startApp({ agent });
  const task = await app.addTask({ steps });
  await task.reaches("done");
  await using tui = await openTui(app, { columns: 100 });
  tui.choose("Open a task by its id");
  tui.type("1\r");
  await tui.shows("task 1  Fix login  done");
  tui.press("tab");
  await tui.shows("code.txt");
  tui.choose("Print what one step changed");
  tui.type("build\r");
  await tui.shows("+bad");

  tui.choose("Rewind");
  await tui.shows("Rewind to before");
  tui.type("build\r");
  await tui.shows("Another prompt");
  tui.type("Build well\r");
  await tui.shows("Wait, paused");
  tui.press("enter");
  await tui.shows('rewound to before "build"');
  await task.reaches("done");
  assert.equal(task.read("code.txt"), "good\n");

  await tui.shows(/task 1 {2}Fix login {2}done[^─]*$/);
  tui.choose("Rewind");
  await tui.shows("Undo the last rewind");
  tui.type("Undo\r");
  await tui.shows("its last rewind is undone");
  assert.equal(task.read("code.txt"), "bad\n");
});
