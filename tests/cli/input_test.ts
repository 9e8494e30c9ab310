import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { launch, PROGRAM } from "../kit/program.ts";
import { output, refusal } from "./expect.ts";

const ADD = ["task", "add", "--paused", "--title", "Fix it"];
const UNREAD = /^warning: standard input was not read; to use it, give - for /;

Deno.test("standard input is read for a dash, and mentioned if it is left", async (t) => {
  await using app = await startApp();
  const job = async (words, stdin) => {
    const { title, description } = await app.json(["do", "--detach", ...words], { stdin });
    return [title, description];
  };
  const shell = (script) =>
    launch(["sh", "-c", script, "sh", ...PROGRAM.argv], { cwd: app.repo, env: app.env }).exited;

  await t.step("beside a text, it follows the text", async () => {
    assert.deepEqual(await job(["Fix this", "-"], "a\r\nb\r\n"), ["Fix this", "a\nb"]);
    assert.deepEqual(await job(["-", "Fix", "this"], "a\n"), ["Fix this", "a"]);
    assert.deepEqual(await job(["Fix", "-", "soon"]), ["Fix - soon", ""]);
    const chat = await app.json(["chat", "start", "Look"]);
    await output(app, ["chat", "send", chat.id, "Explain", "-"], { stdin: "the log" });
    assert.ok(app.agentCalls().some(({ prompt }) => prompt.endsWith("Explain\n\nthe log")));
  });

  await t.step("it is the value of any flag that takes a text or a command", async () => {
    const task = await app.json([...ADD, "--description", "-"], { stdin: "\ufeffWhy\r\nand how" });
    assert.equal(task.description, "Why\nand how");
    const titled = await app.json(["task", "add", "--paused", "--title", "-"], { stdin: "Hi\n" });
    assert.equal(titled.title, "Hi");
    await output(app, ["task", "wait", 1]);
    await output(app, ["task", "follow-up", 1, "--run", "-"], { stdin: "echo piped > made\n" });
    await output(app, ["task", "wait", 1]);
    assert.match(await output(app, ["task", "diff", 1]), /^\+piped$/m);
  });

  await t.step("a pipe or a file that is left is mentioned, and stays whole", async () => {
    writeFile(`${app.scratch}/jobs`, "One\nTwo\n");
    const loop = 'while read -r job; do "$@" task add --paused --title "$job"; done';
    for (const script of [`cat "$SCRATCH/jobs" | ${loop}`, `${loop} < "$SCRATCH/jobs"`]) {
      const { stdout, stderr } = await shell(script);
      assert.match(stdout, /created: One .*\n.*created: Two /);
      assert.match(stderr, UNREAD);
    }
    assert.match((await app.cli(["do", "Fix it", "--detach"], { stdin: "log" })).stderr, UNREAD);
  });

  await t.step("a pipe that stays open is not waited on", async () => {
    const open = 'mkfifo "$SCRATCH/open" && exec 0<> "$SCRATCH/open"';
    const { code, stderr } = await shell(`${open} && "$@" task add --paused --title Open`);
    assert.equal(code, 0);
    assert.match(stderr, UNREAD);
  });

  await t.step("nothing is said with no input, or by a command that takes none", async () => {
    assert.equal((await app.cli(ADD)).stderr, "");
    assert.equal((await app.cli(["task", "show", 1], { stdin: "2\n" })).stderr, "");
  });
});

Deno.test("input that would be lost is refused, before any daemon is asked", async () => {
  await using home = new Installation();
  for (
    const [args, fault, stdin] of [
      [[...ADD, "--title=Other"], /--title is given twice/],
      [[...ADD, "--paused"], /--paused is given twice/],
      [[...ADD, "--field", "a=1", "--field", "a=2"], /--field a is given twice/],
      [["task", "land", 1, "-m", "a", "--message", "b"], /--message is given twice/],
      [["daemon", "--data-dir", "a", "status", "--data-dir", "b"], /--data-dir is given twice/],
      [[...ADD, "--check", "make", "--no-check"], /give --check or --no-check, not both/],
      [["do", "Fix it", "--no-check", "--check", "make"], /give --no-check or --check, not both/],
      [[...ADD, "--description", "-", "--fields-file", "-"], /cannot both be -/, "{}"],
      [["do", "Fix this", "-"], /standard input, which is blank\n.*2>&1/, "\n"],
    ]
  ) assert.match(await refusal(home, args, { stdin }), fault);
});

Deno.test("a repeatable flag keeps every value", async () => {
  await using app = await startApp();
  const task = await app.json([...ADD, "--field", "a=1", "--field", "b=-"]);
  assert.deepEqual(task.fields, { a: "1", b: "-" });
});

Deno.test("--check takes the place of the project's check, and --no-check drops it", async () => {
  await using app = await startApp({
    files: { ".vincent/project.yaml": "check: exit 1\n" },
    agent: [{ run: "echo new > made" }],
  });
  assert.equal((await app.json(["do", "Make it", "--check", "test -e made"])).checked, "passed");
  assert.equal((await app.json(["do", "Make it", "--no-check"])).checked, "none");
  for (const [flags, checked] of [[["--check", "true"], "passed"], [["--no-check"], "none"]]) {
    const { id } = await app.json(["task", "add", "--title", "Make it", ...flags]);
    await output(app, ["task", "wait", id]);
    assert.equal((await app.json(["task", "show", id])).checked, checked);
  }
});
