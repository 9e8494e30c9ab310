import assert from "node:assert/strict";
import { shellWord } from "../../src/base/text.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { launch, PROGRAM } from "../kit/program.ts";
import { read } from "./pages.ts";

const GREETING = 'echo "Hello, ${1:-world}!"\n';
const AGENT = [
  { write: { "greet.sh": 'echo "Hello, $1!"\n' } },
  { write: { "greet.sh": GREETING } },
  { write: { "greet.sh": `# Usage: sh greet.sh [NAME]\n${GREETING}` } },
  { write: { "bye.sh": "echo Goodbye\n" } },
  { run: "ls bye.sh greet.sh > README.md" },
];
const END = "--- end of block ---";

/** Each block of commands, with the output that the page shows under it, if any. */
function blocksOf(page) {
  return [...page.matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)]
    .map(([, commands, shown]) => ({ commands, shown }));
}

/** `…` is any lines if it has a line to itself, and else any part of its line. */
function patternOf(shown) {
  const lines = shown.trimEnd().split("\n").map((line) =>
    line === "…" ? "(?:.*\\n)*" : `${line.split("…").map(RegExp.escape).join(".*")}\\n`
  );
  return new RegExp(`^${lines.join("")}$`);
}

Deno.test("the tutorial's commands run, and give the results that it shows", async () => {
  await using app = new Installation({ agent: AGENT });
  const page = read("docs/tutorial.md");
  const blocks = blocksOf(page);
  assert.equal(blocks.length, page.match(/^```sh/gm).length);
  assert.equal(blocks.filter(({ shown }) => shown).length, page.match(/^```text/gm).length);

  // The test run has built vincent already, so that one command is left out.
  const executable = `#!/bin/sh\nexec ${PROGRAM.argv.map(shellWord).join(" ")} "$@"\n`;
  writeFile(`${app.scratch}/dist/vincent`, executable, 0o755);
  const script = blocks.map(({ commands }) => `${commands}echo '${END}'\n`).join("")
    .replace(/^deno task build\n/, "");
  const shell = ["/bin/sh", "-euc", `exec 2>&1\n${script}`];
  const { code, stdout } = await launch(shell, { cwd: app.scratch, env: app.env }).exited;

  assert.equal(code, 0, stdout);
  const outputs = stdout.split(`${END}\n`);
  blocks.forEach(({ shown }, i) => shown && assert.match(outputs[i], patternOf(shown)));

  const git = (...args) => app.git(args, `${app.home}/greeter`);
  assert.equal(git("show", "main:README.md"), "bye.sh\ngreet.sh");
  assert.match(git("show", "main:greet.sh"), /^# Usage/);
  assert.equal(
    git("log", "-1", "--format=%B", "main~2"),
    "Fix the failing test\n\nVincent-Task: 1",
  );
  assert.equal(git("status", "--porcelain"), "");
  assert.equal(git("worktree", "list").split("\n").length, 1);

  const calls = app.agentCalls();
  assert.equal(calls.length, AGENT.length);
  assert.match(calls[1].prompt, /With no name, greet the world/);
  assert.ok(calls[1].resumed);
  assert.match(calls[2].prompt, /Add a usage comment above this line/);
});
