import assert from "node:assert/strict";
import { join } from "node:path";
import { POWERS } from "../../src/cli/command.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { denoCache, launch, ROOT } from "../kit/program.ts";
import { lines, output, refusal } from "./expect.ts";

Deno.test("help is on stdout at every level, and version needs no daemon", async () => {
  await using home = new Installation();
  const help = await output(home, ["--help"]);
  assert.match(
    help,
    /^Usage: vincent .*\nStart here:.*\n +do +Give an agent a job.*\nMaintenance:/s,
  );
  assert.doesNotMatch(help, /guard|Commands:/);
  assert.match(await output(home, ["wf"]), /^Usage: vincent workflow.*\n +validate /s);
  assert.match(
    await output(home, ["help", "task", "rm"]),
    /^Usage: vincent task delete.*--before/s,
  );
  assert.match(
    await output(home, ["version"]),
    /^vincent version \S+ \(commit \S+, built \S+\)\n$/,
  );
});

Deno.test("usage errors exit 1 before any daemon is looked for", async () => {
  await using home = new Installation();
  assert.equal(
    await refusal(home, ["task", "sohw", "1", "--json"]),
    lines(
      'Error: unknown command "sohw" for "vincent task"; did you mean "show"?',
      "See: vincent task --help",
    ),
  );
  const fields = writeFile(`${home.scratch}/fields.json`, '{"size": 3}');
  const cases = [
    [["approve", "1"], /did you mean "task approve"/],
    [["task", "logs", "1"], /try: vincent task transcript/],
    [["task", "retry", "1", "--prompt", ""], /--prompt is blank/],
    [["task", "ls", "--frobnicate"], /unknown option '--frobnicate'/],
    [["task", "show", "seven"], /An id is a whole number/],
    [["task", "diff", "1", "--by", "file"], /Allowed choices are lane/],
    [["task", "transcript", "1", "--raw", "--json"], /cannot be used with/],
    [["task", "add", "--title", "T", "--field", "=x"], /NAME=VALUE/],
    [["task", "add", "--title", "T", "--fields-file", fields], /"size" is not a string/],
    [["task", "follow-up", "1", "--run", "a", "--prompt", "b"], /exactly one of/],
    [["task", "delete", "1", "--before", "3d"], /either task ids or --before/],
    [["task", "delete", "--before", "2030-02-31"], /2030-01-31, /],
    [["project", "edit", "1"], /nothing to change/],
    [["status", "busy"], /VINCENT_TASK_ID is not set/],
    [["status"], /this command is for a running step\n.*vincent task ls/],
  ];
  for (const [args, message] of cases) assert.match(await refusal(home, args), message);
});

Deno.test("without a daemon a command exits 2, also under --json", async () => {
  await using home = new Installation();
  const { code, stdout, stderr } = await home.cli(["task", "ls", "--json"]);
  assert.deepEqual([code, stdout], [2, ""]);
  assert.equal(
    stderr,
    lines("Error: no vincent daemon is answering", "Start one with: vincent daemon start"),
  );
});

Deno.test("a stream that is given as a file is refused as one", {
  ignore: Deno.build.os !== "linux",
}, async () => {
  await using home = new Installation();
  const validate = await home.cli(["workflow", "validate", "/dev/stdin"]);
  assert.match(validate.stderr, /not a regular file/);
  const add = await home.cli(["task", "add", "--title", "t", "--fields-file", "/dev/stdin"]);
  assert.match(add.stderr, /give - as the file/);
});

Deno.test("a command keeps only the permissions that it needs", async () => {
  await using home = new Installation();
  const script = writeFile(
    `${home.scratch}/powers.js`,
    `await (await import("${ROOT}/src/cli/run.ts")).run(Deno.args);
     const has = (name) => Deno.permissions.querySync({ name }).state === "granted";
     console.log(JSON.stringify(${JSON.stringify(POWERS)}.filter(has)));`,
  );
  const granted = ["read", "env", ...POWERS].map((name) => `--allow-${name}`);
  const deno = [Deno.execPath(), "run", ...granted, `--config=${ROOT}/deno.json`, script];
  const env = { ...home.env, DENO_DIR: denoCache() };
  const kept = async (...args) => {
    const { stdout } = await launch([...deno, ...args], { env }).exited;
    return JSON.parse(stdout.trim().split("\n").at(-1));
  };
  const file = home.writeWorkflow("one", [{ id: "a", type: "command", run: "true" }]);
  assert.deepEqual(await kept("workflow", "validate", file), []);
  assert.deepEqual(await kept("task", "ls"), ["net"]);
});

Deno.test("no command loads zod, YAML or a node: module just by being declared", () => {
  const libraries = new Set();
  const seen = new Set();
  const visit = (file) => {
    if (seen.has(file)) return;
    seen.add(file);
    const source = Deno.readTextFileSync(file);
    const eager = /^import (?!type )[^;]*?from "(.+?)"|: \(\) => import\("(.+?)"\)/gm;
    for (const [, imported, subcommand] of source.matchAll(eager)) {
      const name = imported ?? subcommand;
      if (name.startsWith(".")) visit(join(file, "..", name));
      else libraries.add(name);
    }
  };
  visit(join(ROOT, "src/cli/run.ts"));
  assert.ok(seen.has(join(ROOT, "src/cli/commands/task/land.ts")));
  assert.deepEqual([...libraries], ["commander"]);
});
