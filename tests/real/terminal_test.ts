import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { Installation } from "../kit/installation.ts";
import { command, release, waitFor } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { openTerminal } from "./kit/terminal.ts";

Deno.test("do is coloured on a terminal, tidies its progress line and detaches on Ctrl-C", async () => {
  const run = `printf 'a\\033]2;owned\\007b\\n'; ${waitFor("go")}`;
  await using app = await startApp({ workflows: { slow: [command("slow", run)] } });
  await using terminal = await openTerminal(app);

  await terminal.type("vincent do Slow --workflow slow");
  await terminal.shows(/a␛\]2;owned␇b\n +… working for \d+s/);
  assert.match(await terminal.screen("-e"), /\[36m\S*●/);
  assert.doesNotMatch(await terminal.tmux("display", "-p", "#{pane_title}"), /owned/);

  await terminal.tmux("send-keys", "C-c");
  await terminal.shows(/task 1 keeps running.*stop it/s);
  assert.doesNotMatch(await terminal.screen(), /working for/);
  release(app, "go");
  await app.task(1).reaches("done");
});

Deno.test("on a terminal a diff is coloured, unless NO_COLOR is set, and a list is paged", async () => {
  await using app = await startApp();
  await (await app.addTask({ steps: [command("edit", "echo added > new.txt")] })).reaches("done");
  await using terminal = await openTerminal(app);

  await terminal.type("NO_COLOR=1 vincent task diff 1; vincent task diff 1");
  await terminal.shows(/\+added.*\+added/s);
  const added = (await terminal.screen("-e")).split("\n").filter((line) => line.includes("+added"));
  assert.deepEqual(added.map((line) => line.includes("\x1b[32m")), [false, true]);

  await Promise.all(Array.from({ length: 30 }, () => app.addTask({ paused: true })));
  await terminal.type("vincent task ls; vincent task ls | wc -l");
  await terminal.shows(/\n2 +paused.*\nThese are the newest 30.*\n32\n/);
});

Deno.test("Ctrl-C in the middle of the demo leaves nothing behind", async () => {
  await using home = new Installation();
  await using terminal = await openTerminal(home);

  await terminal.type("vincent demo");
  await terminal.shows(/● fix/);
  await terminal.tmux("send-keys", "C-c");
  await terminal.shows(/Interrupted/);
  await until("the demo's files to go", () => [...Deno.readDirSync(home.env.TMPDIR)].length === 0);
});
