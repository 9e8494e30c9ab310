import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { agent, command, gate, release, waitFor } from "../kit/steps.ts";
import { ended, pidIn, signalOurs } from "../kit/wait.ts";
import { openTerminal } from "./kit/terminal.ts";

Deno.test("a task goes from the form to the base branch by keyboard alone", async () => {
  const questions = [{
    question: "Which greeting?",
    options: [{ label: "hi" }, { label: "hello" }],
  }];
  await using home = new Installation({
    workflows: {
      reviewed: [
        command("warm", `echo warming; ${waitFor("go")}`),
        agent("work", "Ask"),
        gate("look"),
      ],
    },
    agent: [{ questions, run: "echo hello > greeting.txt" }, { run: "echo HELLO > greeting.txt" }],
  });
  await using terminal = await openTerminal(home, { columns: 100, rows: 30 });
  const then = async (pattern, ...keys) => {
    await terminal.shows(pattern);
    await terminal.press(...keys);
  };

  // No daemon runs, and no project is registered.
  await terminal.type("vincent");
  await then(/Agents run full-auto/, "y");
  await then(/No tasks yet/, "n");
  await then(/❯ This directory/, "Enter", "reviewed", "Enter", "Greet them", "Enter", "Enter");
  await then(/vincent\/<id>-greet-them.*❯ Create and start/s, "Enter");
  await terminal.shows(/\n {2}warming *\n.*Greet them {2}running/s);
  release(home, "go");
  await then(/a answer/, "a");
  await then(/Which greeting\?\s+❯ 1\. hi/, "2");
  await then(/# answered: hello.*a approve/s, "Tab");
  await then(/▸ greeting\.txt {2}\+1 -0/, "Enter", "Down", "Down", "t", "Louder", "Enter");
  await then(/1 \+ hello\s+┃ Louder/, "v", "Enter");
  await terminal.shows(/Louder \(sent\).*1 \+ HELLO.*a approve/s);
  // The gate is a new request, which takes no key until it can have been read.
  await new Promise((resolve) => setTimeout(resolve, 600));
  await terminal.press("a");
  await then(/L land/, "L");
  await then(/Land task 1 "Greet them" on main\?/, "y");
  await then(/Landed on main as/, "Escape");
  await then(/1 +landed, unchecked .*Greet them/, "q");

  assert.equal(Deno.readTextFileSync(`${home.repo}/greeting.txt`), "HELLO\n");
  assert.equal(home.git(["log", "-1", "--format=%s"]), "Greet them");
  assert.match(home.agentCalls()[1].prompt, /Louder/);
});

Deno.test("a person steers an agent, reads one step, rewinds and lands, by keyboard", async () => {
  await using app = await startApp({
    agent: [
      { when: "Plan", run: "echo plan > plan.md", listens: true },
      { when: "badly", run: "echo bad > code.txt" },
      { when: "well", run: "echo good > code.txt" },
    ],
  });
  writeFile(`${app.dataDir}/tui.json`, '{"warned": true}');
  await app.addTask({ steps: [agent("plan", "Plan"), agent("build", "Build badly")] });
  await using terminal = await openTerminal(app, { columns: 100, rows: 30 });
  const then = async (pattern, ...keys) => {
    await terminal.shows(pattern);
    await terminal.press(...keys);
  };

  await terminal.type("vincent");
  await then(/Fix login/, "Enter");
  await then(/> Bash echo plan.*t talk/s, "t");
  await then(/Message +it goes to the agent at work/, "Keep it short", "Enter");
  await then(/you: Keep it short.*Fix login {2}done/s, "Tab");
  await then(/▸ code\.txt/, ":", "Print what one step", "Enter", "build", "Enter");
  await then(/\+bad/, ":", "Rewind", "Enter", "build", "Enter");
  await then(/Another prompt/, "Build well", "Enter");
  await then(/Wait, paused/, "Enter");
  await then(/echo good.*Fix login {2}done.*▸ code\.txt/s, "Home", "Enter");
  await then(/1 \+ good/, "L");
  await then(/Land task 1 "Fix login" on main\?/, "y");
  await terminal.shows(/Landed on main as/);
  assert.equal(app.git(["show", "main:code.txt"]), "good");
});

Deno.test("an open board", async (t) => {
  await using app = await startApp();
  writeFile(`${app.dataDir}/tui.json`, '{"warned": true}');
  await app.addTask({ title: "Tame\x1b]2;owned\x07", paused: true });
  const editor = `#!/bin/sh
echo $$ > "$SCRATCH/editor.pid"; stty -g > "$SCRATCH/lent"; trap '' INT
echo editing; read -r line; echo "$line" > "$1"
[ "$line" = late ] || exit 0
(while stty -g < /dev/tty | cmp -s - "$SCRATCH/lent"; do :; done
kill -INT 0; echo $$ > "$SCRATCH/sent") &`;
  writeFile(`${app.scratch}/editor`, editor, 0o755);
  const launcher = `stty -g > "$SCRATCH/before"
EDITOR="$SCRATCH/editor" sh -c 'echo $$ > "$SCRATCH/pid"; exec vincent'
code=$?; stty -g > "$SCRATCH/after"; echo "exited $code"`;
  writeFile(`${app.scratch}/launch`, `trap : INT\n${launcher}\n`);
  const read = (name) => Deno.readTextFileSync(`${app.scratch}/${name}`);
  const pid = () => pidIn(`${app.scratch}/pid`);

  async function open() {
    const terminal = await openTerminal(app);
    await terminal.type('sh "$SCRATCH/launch"');
    await terminal.shows(/Tame␛\]2;owned␇/);
    return terminal;
  }

  async function assertRestored(terminal, code) {
    await terminal.shows(new RegExp(`exited ${code}`));
    assert.equal(read("after"), read("before"));
    const flags = "#{cursor_flag} #{wrap_flag} #{mouse_any_flag} #{alternate_on} #{pane_title}";
    assert.match(await terminal.tmux("display", "-p", flags), /^1 1 0 0 (?!.*owned)/);
    assert.doesNotMatch(await terminal.screen(), /\? keys/);
  }

  async function enterEditor(terminal) {
    await terminal.press("n", "Enter", "Title", "Enter", "C-g");
    await terminal.shows(/editing/);
    assert.equal(read("lent"), read("before"));
  }

  await t.step("outlasts a restart, a resize and an editor, and ends on Ctrl-C", async () => {
    await using terminal = await open();
    await app.stop();
    await terminal.shows(/Lost the daemon/);
    await app.start();
    await app.addTask({ title: "Meanwhile", paused: true });
    await terminal.shows(/Meanwhile/);
    await terminal.tmux("resize-window", "-x", "140");
    await terminal.shows(/q quit {2}: more/);
    assert.equal((await terminal.screen()).match(/Needs you/g).length, 1);

    await enterEditor(terminal);
    await terminal.press("C-c", "every key arrives", "Enter");
    await terminal.shows(/\? Description every key arrives/);
    await terminal.press("C-c");
    await assertRestored(terminal, 0);
  });

  await t.step(
    "outlasts the signal of an editor's Ctrl-C that arrives after its exit",
    async () => {
      await using terminal = await open();
      await enterEditor(terminal);
      await terminal.press("late", "Enter");
      await pidIn(`${app.scratch}/sent`);
      await terminal.press("r");
      await terminal.shows(/\? Description later/);
      await terminal.press("C-c");
      await assertRestored(terminal, 0);
    },
  );

  await t.step("restores the terminal on SIGINT", async () => {
    await using terminal = await open();
    assert.ok(signalOurs(app.root, await pid(), "SIGINT"));
    await assertRestored(terminal, 130);
  });

  await t.step("restores the terminal on SIGTERM", async () => {
    await using terminal = await open();
    await terminal.press("M");
    await terminal.shows(/The wheel/);
    assert.ok(signalOurs(app.root, await pid(), "SIGTERM"));
    await assertRestored(terminal, 143);
  });

  await t.step("ends its editor on SIGTERM, and leaves no file", async () => {
    await using terminal = await open();
    await enterEditor(terminal);
    assert.ok(signalOurs(app.root, await pid(), "SIGTERM"));
    await assertRestored(terminal, 143);
    await ended(await pidIn(`${app.scratch}/editor.pid`));
    assert.deepEqual([...Deno.readDirSync(app.env.TMPDIR)], []);
  });

  await t.step("is stopped by Ctrl-Z, and ends when its terminal does", async () => {
    await using terminal = await open();
    await terminal.press("C-z");
    await terminal.shows(/Stopped/);
    await terminal.press("fg", "Enter");
    await terminal.shows(/\? keys/);
    await terminal.tmux("respawn-pane", "-k", "sh");
    await ended(await pid());
  });
});
