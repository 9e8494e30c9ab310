import assert from "node:assert/strict";
import { batchArgv } from "../../src/process/batch.ts";
import { wasLeftBy } from "../../src/process/orphans.ts";
import { shellInvocation } from "../../src/process/shell.ts";
import { windowsCandidates } from "../../src/process/which.ts";

const NPM = "C:\\Users\\A & B\\npm";
const NODE = "C:\\nodejs\\node.exe";
const HOSTILE = ['say "hi" & calc', "%PATH%", "two\nlines", ""];

const shim = (name) =>
  Deno.readTextFileSync(new URL(`../fixtures/npm-shims/${name}.cmd`, import.meta.url));

function argvOf(text, args, programs = { node: NODE }) {
  return batchArgv(`${NPM}\\tool.cmd`, args, { read: () => text, find: (name) => programs[name] });
}

Deno.test("an npm shim's script is run by node directly, with any arguments", () => {
  const script = `${NPM}\\node_modules\\tool\\script.js`;
  assert.deepEqual(argvOf(shim("script"), HOSTILE), [NODE, script, ...HOSTILE]);
  assert.deepEqual(argvOf(shim("flags"), []).slice(0, 2), [NODE, "--no-warnings"]);

  const beside = `${NPM}\\node.exe`;
  assert.deepEqual(argvOf(shim("script"), [], { node: NODE, [beside]: beside }), [beside, script]);
});

Deno.test("an npm shim's executable is run directly", () => {
  const exe = `${NPM}\\node_modules\\tool\\native.exe`;
  assert.deepEqual(argvOf(shim("native"), HOSTILE, { [exe]: exe }), [exe, ...HOSTILE]);
});

Deno.test("any other batch file is run as it is, unless cmd could run its arguments", () => {
  const plain = ["-c", 'approval_policy="never"', "Edit(./**),Bash(git:*)"];
  const others = [
    ["@node other.js %*\r\n"],
    [shim("variables")],
    [shim("script").replace("SETLOCAL", "SETLOCAL\r\nSET PROXY=mine")],
    [shim("script"), { node: "C:\\versions\\node.cmd" }],
  ];
  for (const [text, programs] of others) {
    assert.deepEqual(argvOf(text, plain, programs), [`${NPM}\\tool.cmd`, ...plain]);
    for (const char of "%!^&|<>\r\n") {
      assert.match(argvOf(text, ["-m", `a${char}b`], programs).message, /batch file.*as code/);
    }
  }
});

Deno.test("Windows looks in each absolute PATH entry for each extension that can be started", () => {
  const env = { Path: '.;bin;;"C:\\Program Files\\x";D:\\y\\', PathExt: ".CMD;.JS;.EXE" };
  assert.deepEqual(windowsCandidates("pi", env), [
    "C:\\Program Files\\x\\pi.cmd",
    "C:\\Program Files\\x\\pi.exe",
    "D:\\y\\pi.cmd",
    "D:\\y\\pi.exe",
  ]);
  assert.deepEqual(windowsCandidates("C:\\a\\pi.BAT", env), ["C:\\a\\pi.BAT"]);
  assert.deepEqual(
    windowsCandidates("C:/pi-1.2", {}),
    [".com", ".exe", ".bat", ".cmd"].map((extension) => `C:/pi-1.2${extension}`),
  );
});

Deno.test("without pwsh, only a step that names no shell falls back to Windows PowerShell", () => {
  const program = (shell) => shellInvocation(shell, "ls", { PATH: "" }, { windows: true }).argv[0];
  assert.deepEqual([undefined, "pwsh", "sh"].map(program), ["powershell", "pwsh", "sh"]);
});

Deno.test("on Windows, the child of a dead program is ours only if it began in that one's time", () => {
  const trace = { marker: "m", pid: 40, spawnedAt: 10_000, heldUntil: 20_000 };
  const isOurs = (startedAt, table = [], parent = 40) =>
    wasLeftBy(trace, { pid: 44, parent, startedAt }, table);
  assert.deepEqual([9_000, 15_000, 20_001].map((at) => isOurs(at)), [false, true, false]);
  assert.equal(isOurs(15_000, [], 48), false);
  assert.equal(isOurs(15_000, [{ pid: 40, startedAt: 30_000 }]), true);
  assert.equal(isOurs(19_900, [{ pid: 40, startedAt: 19_800 }]), false);
});
