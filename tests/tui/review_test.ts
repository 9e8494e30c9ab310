import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { REPO, startGitHubApp } from "../kit/github.ts";
import { writeFile } from "../kit/installation.ts";
import { command } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";
import { until } from "../kit/wait.ts";

const atEnd = (text) => new RegExp(`${text}[^─]*$`);

/** Opens a task that has run `script`, and gives it with a way to write in its worktree. */
async function openDone(app, tui, script) {
  const task = await app.addTask({ steps: [command("write", script)] });
  const { worktree_path } = await task.reaches("done");
  tui.press("1");
  tui.choose("Open a task by its id");
  tui.type(`${task.id}\r`);
  await tui.shows(`task ${task.id}  Fix login  done, unchecked`);
  return Object.assign(task, {
    write: (path, text) => writeFile(`${worktree_path}/${path}`, text),
  });
}

Deno.test("what lands from the TUI is what it showed", async (t) => {
  await using app = await startApp({
    files: { "cart.test.js": "one\n", "déjà.txt": "one\ntwo\nthree\nfour\nfive\n" },
  });
  await using tui = await openTui(app, { columns: 80 });
  const landed = () => app.git(["show", "--name-only", "--format=", "main"]).trim().split("\n");

  await t.step("a comment on a diff that has changed is refused, and its text kept", async () => {
    const task = await openDone(app, tui, "echo first > a.txt");
    tui.press("tab");
    await tui.shows("a.txt");
    tui.press("enter", "end", "t");
    tui.type("Say more");
    await tui.shows(atEnd("Say more"));
    task.write("a.txt", "zeroth\nfirst\n");
    tui.press("enter");
    await tui.shows(atEnd("zeroth[^]*✗ the diff of task 1 has changed since"));
    tui.press("end", "t");
    await tui.shows(atEnd("a.txt:2[^]*Say more"));
    tui.press("enter");
    await tui.hides(/\? a.txt/);
    await tui.shows(atEnd("Say more"));
    const [{ quote, body }] = await app.ok("GET", `${task.path}/comments`);
    assert.deepEqual([quote, body], ["first", "Say more"]);
  });

  await t.step("a change after the diff was read, or during the prompt, stops it", async () => {
    const task = await openDone(app, tui, "echo skip >> cart.test.js");
    const base = app.git(["rev-parse", "main"]);
    tui.press("tab");
    await tui.shows("! edits existing tests: cart.test.js");
    tui.press("shift+tab");
    await tui.hides("! edits existing tests");
    task.write("late.txt", "unread\n");
    tui.press("L", "y");
    await tui.shows("✗ the files of task 2 have changed since you opened its diff");
    tui.press("L");
    await tui.shows(
      /2 files, \+2 -0 \(you have not opened this diff\)\n +unchecked.*\n +edits existing tests/,
    );
    task.write("later.txt", "unread\n");
    tui.press("y");
    await tui.shows("✗ the diff of task 2 has changed since it was shown");
    assert.equal(app.git(["rev-parse", "main"]), base);
  });

  await t.step("suspect files are included or left out, each by itself", async () => {
    await openDone(app, tui, "echo a > b.txt; echo KEY=1 | tee .env .env.test");
    tui.press("L", "y");
    await tui.shows(
      atEnd(
        "some files may not belong in the repository: .*\nL include or leave out each · F follow up",
      ),
    );
    tui.press("L", "enter", "down", "tab");
    await tui.shows(/\[ \] +\.env\n.*\[x\] +\.env\.test/);
    tui.press("enter");
    await tui.shows(/includes \.env\.test\n +leaves out \.env\n/);
    tui.press("y");
    await tui.shows("task 3  Fix login  landed");
    assert.deepEqual(landed(), [".env.test", "b.txt"]);
  });

  await t.step("what has landed is not offered for landing", async () => {
    tui.press(":");
    tui.type("land");
    await tui.shows(atEnd("Land onto another branch"));
    assert.doesNotMatch(tui.text(), /Land, choosing how|Land +L/);
    tui.press("esc");
    await tui.hides("Land onto another branch");
  });

  await t.step("one that has been fixed needs no choice", async () => {
    const task = await openDone(app, tui, "printf '<<<<<<< a\\n=======\\n>>>>>>> b\\n' > c.txt");
    tui.press("L", "y");
    await tui.shows(atEnd("some files may not belong in the repository: Task 4"));
    task.write("c.txt", "fixed\n");
    tui.type("Lfixed\ry");
    await tui.shows("task 4  Fix login  landed");
    assert.deepEqual(landed(), ["c.txt"]);
  });

  await t.step("comments stand on their lines, and are edited, removed and restored", async () => {
    const script =
      "printf '\\357\\273\\277top\\n' > bom.txt; mv déjà.txt vu.txt; sed -i.b 1d vu.txt; rm *.b";
    const task = await openDone(app, tui, script);
    await task.act("comments", { path: "bom.txt", line: 1, body: "On top" });
    await task.act("comments", { path: "déjà.txt", line: 1, side: "old", body: "By old name" });
    await task.act("comments", { path: "vu.txt", line: 2, side: "old", body: "By new name" });
    tui.press("tab");
    await tui.shows(/vu\.txt.*2 comments/);
    tui.press("Z");
    await tui.shows(/top\n.*┃ On top[^]*- one\n.*┃ By old name\n.* two\n.*┃ By new name/);
    tui.press("down", "down", "down", "t");
    tui.type(" of it");
    await tui.shows(atEnd("\\? bom.txt:1[^]*On top of it"));
    tui.press("esc");
    await tui.hides(/\? bom.txt/);
    tui.press("t", "enter");
    await tui.shows("┃ On top of it");
    tui.press("d");
    await tui.shows("Removed the comment; u brings it back");
    await tui.hides("┃ On top");
    tui.type("vAnd more");
    await tui.shows(atEnd("Send 2 comments And more"));
    tui.press("esc", "u");
    await tui.shows("┃ On top of it");
    tui.press("v");
    await tui.shows(atEnd("Send 3 comments And more"));
    tui.press("esc");
    tui.press("L");
    await tui.shows(/No check will run: no check is known[^]*3 open comments have not been sent/);
    tui.press("n");
  });

  await t.step("a lane's share of the diff is printed", async () => {
    const lanes = ["left", "right"].map((id) => ({
      id,
      steps: [command("a", `echo ${id}-line > ${id}`)],
    }));
    const task = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
    await task.reaches("done");
    tui.press("1");
    tui.choose("Open a task by its id");
    tui.type(`${task.id}\r`);
    await tui.shows(`task ${task.id}  Fix login  done`);
    tui.press("tab");
    await tui.shows("▸ right");
    tui.choose("one lane changed");
    tui.type("right\r");
    await until("the lane's diff", () => tui.written.includes("+right-line"));
    assert.ok(!tui.written.includes("+left-line"));
  });

  await t.step(
    "the next step after a hook's refusal is not crowded out by its output",
    async () => {
      writeFile(`${app.repo}/.git/hooks/pre-commit`, "#!/bin/sh\nseq 15; exit 1\n", 0o755);
      await openDone(app, tui, "echo a > d.txt");
      tui.press("L", "y");
      await tui.shows(atEnd("hook refused: .*\nF follow up · tab review the diff · L land again"));
      tui.press("F");
      await tui.shows("Fix what kept this task from landing.");
      tui.press("enter");
      assert.match((await app.agentCall(1)).prompt, /<failed-landing>[^]*14\n15\n/);
    },
  );

  await t.step("a huge file is left out of the diff, and its patch can be saved", async () => {
    await openDone(app, tui, "seq -f '%0999g' 11000 > huge.log");
    tui.press("tab");
    await tui.shows(atEnd("huge.log +10.5MB"));
    tui.press("enter", "down");
    await tui.shows(atEnd("too large to compare"));
    tui.press("enter");
    await tui.shows(atEnd("Saved its patch as"));
    const [, path] = /Saved its patch as\s+(\S+)/.exec(tui.text());
    assert.equal(Deno.readTextFileSync(path).match(/^\+0/gm).length, 11_000);
    Deno.removeSync(path);
  });
});

Deno.test("a pull request gets the task's newest work before it is merged", async () => {
  await using app = await startGitHubApp();
  await using tui = await openTui(app, { columns: 80 });
  const task = await openDone(app, tui, "echo a > a.txt; echo KEY=1 > .env");
  const pushed = () =>
    app.git(["diff", "--name-only", "main", "origin/vincent/1-fix-login"]).trim().split("\n");
  tui.press("shift+tab");
  await tui.shows("No pull request");
  tui.type("\rOpen\r\r\r\ry");
  await tui.shows(/\[ \] +\.env/);
  tui.press("enter");
  await tui.shows("leaves out .env");
  tui.press("y");
  await tui.shows(`✓ Opened ${REPO}#1`);
  assert.deepEqual(pushed(), ["a.txt"]);

  task.write("b.txt", "revised\n");
  tui.type("\rMerge\r\ry");
  await tui.shows(atEnd("\\? Not merged: the pull request lacks"));
  tui.press("y");
  await tui.shows(`✓ Pushed to ${REPO}#1, which is not merged yet`);
  assert.deepEqual(pushed(), ["a.txt", "b.txt"]);

  task.write("c.txt", "more\n");
  tui.type("\rPush\ry");
  await tui.shows(new RegExp(`✓ Pushed to ${REPO}#1\n`));
  assert.deepEqual(pushed(), ["a.txt", "b.txt", "c.txt"]);
  tui.type("\rMerge\r\ry");
  await tui.shows(`${REPO}#1  merged`);
});
