import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { which } from "../../src/process/which.ts";
import { copyProgram } from "../kit/files.ts";
import { Installation } from "../kit/installation.ts";
import { launch } from "../kit/program.ts";
import { until } from "../kit/wait.ts";

const built = Deno.env.get("VINCENT_TEST_EXE");

const STEPS = [{
  id: "look",
  type: "command",
  run: 'export -p > "$SCRATCH/env"; command -v node deno > "$SCRATCH/found"; vincent status seen',
}];

Deno.test("the executable does the whole job alone, and leaves steps the user's environment", {
  ignore: built === undefined || Deno.build.os === "windows",
}, async () => {
  await using user = new Installation({ workflows: { look: STEPS } });
  const tools = `${user.root}/my tools`;
  Deno.mkdirSync(tools);
  for (const name of ["git", "sh"]) Deno.symlinkSync(which(name, user.env), `${tools}/${name}`);
  copyProgram(built, `${tools}/vincent`);
  const { XDG_CACHE_HOME: _shared, ...own } = user.env;
  const env = { ...own, PATH: tools, DENO_DIR: "/the/user's own" };
  const vincent = async (...args) => {
    const run = await launch([`${tools}/vincent`, ...args], { cwd: user.repo, env }).exited;
    assert.equal(run.code, 0, run.stderr);
    return run.stdout;
  };

  await vincent("workflow", "validate", `${user.configDir}/workflows/look.yaml`);
  await vincent("daemon", "start");
  await vincent("project", "add", ".");
  await vincent("task", "add", "--project", "1", "--title", "Look around", "--workflow", "look");
  const show = async () => JSON.parse(await vincent("task", "show", "1", "--json"));
  await until("the task to end", async () => /done|blocked/.test((await show()).state));
  assert.equal((await show()).state, "done", user.log());

  const seen = Deno.readTextFileSync(`${user.scratch}/env`);
  assert.deepEqual(seen.match(/\w*(DENO|PACKED)_\w+/g), ["DENO_DIR"]);
  assert.match(seen, /DENO_DIR=.\/the\/user.*s own/);
  assert.equal(Deno.readTextFileSync(`${user.scratch}/found`), "");
  await vincent("daemon", "stop");

  // The status line calls this shim, perhaps after the bundle that it names was pruned.
  rmSync(`${user.home}/.cache/vincent`, { recursive: true, force: true });
  const shim = await launch([`${user.dataDir}/bin/vincent`, "version"], { env }).exited;
  assert.match(shim.stdout, /^vincent version /, shim.stderr);
});
