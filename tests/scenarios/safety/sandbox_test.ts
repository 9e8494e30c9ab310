/** What holds with no sandbox at hand. tests/real/sandbox_test.ts runs the real one. */
import assert from "node:assert/strict";
import { layOut } from "../../../src/process/sandbox/rules.ts";
import { seatbeltArgs } from "../../../src/process/sandbox/seatbelt.ts";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { exists, scratchDir } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command, commitFile } from "../../kit/steps.ts";
import { openTui } from "../../kit/tui.ts";

const STRICT = { sandbox: { mode: "strict" } };
const WORK = [agent("work", "Work.")];

Deno.test("where bubblewrap is refused", { ignore: Deno.build.os !== "linux" }, async (t) => {
  using bin = scratchDir();
  const refusal = "bwrap: setting up uid map: Permission denied";
  writeFile(`${bin.path}/bwrap`, `#!/bin/sh\necho '${refusal}' >&2; exit 1\n`, 0o755);
  await using app = await startApp({
    env: { PATH: `${bin.path}:${Deno.env.get("PATH")}` },
    files: { ".vincent/project.yaml": "check: touch $SCRATCH/ran\n" },
  });

  await t.step("auto runs outside, restricted or not, and says so", async () => {
    for (const restricted of [false, true]) {
      const task = await app.addTask({ steps: WORK, restricted });
      await task.reaches("done");
      assert.equal((await task.steps())[0].sandbox, "unavailable");
    }
    assert.match((await app.cli(["task", "show", 1])).stdout, /^sandbox +none .*vincent doctor/m);
    await using tui = await openTui(app);
    await tui.shows("Fix login");
    tui.press("enter", ">");
    await tui.shows("sandbox: none on this machine");
    const { code, stdout } = await app.cli(["doctor"]);
    assert.equal(code, 0);
    assert.match(stdout, /auto, but there is no sandbox\n.*uid map.*\n.*apparmor_parser/);
  });

  await t.step("strict blocks before anything runs, and spends no retry", async () => {
    const calls = app.agentCalls().length;
    const more = { allow_failure: true, max_retries: 2 };
    const checked = command("work", "touch $SCRATCH/ran", { check: "true", ...more });
    for (const step of [agent("work", "Work.", more), checked]) {
      const task = await app.addTask({ defaults: STRICT, steps: [step] });
      assert.match((await task.blocks("sandbox_unavailable")).block_detail, /uid map[^]*AppArmor/);
      assert.deepEqual(await task.history(), ["work failed sandbox_unavailable"]);
    }
    app.writeWorkflow("careful", { defaults: STRICT, steps: WORK });
    const including = await app.addTask({
      steps: [{ id: "in", type: "include", workflow: "careful" }],
    });
    await including.blocks("sandbox_unavailable");

    const done = await app.addTask({ steps: [command("work", commitFile("new"))] });
    await done.reaches("done");
    await app.json(["config", "set", "sandbox.mode", "strict"]);
    assert.notEqual((await app.cli(["task", "land", done.id])).code, 0);
    assert.equal((await done.get()).land_failure.reason, "sandbox_unavailable");
    assert.equal((await (await startChat(app)).say("Hello.")).fail_reason, "sandbox_unavailable");
    assert.equal((await app.cli(["doctor"])).code, 1);
    assert.deepEqual([app.agentCalls().length, exists(`${app.scratch}/ran`)], [calls, false]);
  });
});

Deno.test("an agent cannot start work whose sandbox allows more than its own", async () => {
  const tries = {
    "task add --title T --workflow create-workflow --field workflow_name=a":
      /write to \$VINCENT_CONFIG/,
    "task add --title T --workflow create-trigger --field trigger_id=a":
      /write to .*trigger-scripts/,
    "task add --title T --workflow open": /run with sandbox.mode off/,
    "task add --title T --workflow plain": /read ~\/private/,
    "task follow-up 1 --prompt More": /run with sandbox.mode off/,
    "task follow-up 2 --workflow open": /run with sandbox.mode off/,
    "task follow-up 2 --workflow plain": /exit 0/,
  };
  const steps = [command("a", "true")];
  const defaults = { sandbox: { hidden: ["~/private"] } };
  const run = Object.keys(tries).map((line, n) =>
    `vincent ${line} > "$SCRATCH/${n}" 2>&1; echo "exit $?" >> "$SCRATCH/${n}"`
  );
  await using app = await startApp({
    agent: [{ run: run.join("\n") }],
    workflows: { plain: steps, open: { defaults: { sandbox: { mode: "off" } }, steps } },
  });
  await (await app.addTask({ workflow: "open" })).reaches("done");
  await (await app.addTask({ defaults, steps })).reaches("done");
  await (await app.addTask({ defaults, steps: WORK })).reaches("done");
  for (const [n, expected] of Object.values(tries).entries()) {
    assert.match(Deno.readTextFileSync(`${app.scratch}/${n}`), expected);
  }
});

Deno.test("a sandbox's path must say where it starts", async () => {
  await using app = await startApp();
  const { stderr } = await app.cli(["config", "set", "sandbox.writable", "build"]);
  assert.match(stderr, /sandbox.writable item 1 must start with \/, ~\/.*not "build"/);
  const file = app.writeWorkflow("a", {
    defaults: { sandbox: { hidden: ["$HOME"] } },
    steps: WORK,
  });
  assert.match((await app.cli(["workflow", "validate", file])).stderr, /must start with \/, ~\//);
});

Deno.test("Seatbelt's profile has the inner rules last, and no path in its text", async () => {
  using dir = scratchDir();
  const [data, own, hooks, checkout] = ["data", 'data/") own', 'data/") own/hooks', "data/checkout"]
    .map((name) => `${dir.path}/${name}`);
  for (const path of [hooks, checkout]) Deno.mkdirSync(path, { recursive: true });
  const layout = await layOut("read", [
    { path: hooks, access: "copy" },
    { path: own, access: "write" },
    { path: checkout, access: "protect" },
    { path: data, access: "hidden" },
    { path: `${dir.path}/missing`, access: "write" },
  ]);
  const [flag, profile, ...parameters] = seatbeltArgs(layout);
  assert.equal(flag, "-p");
  assert.deepEqual(parameters, ["/", data, own, hooks].map((path, n) => `-DPATH_${n}=${path}`));
  assert.equal(
    profile,
    `(version 1)
(allow default)
(allow file-read-data (subpath (param "PATH_0")))
(deny file-write* (subpath (param "PATH_0")))
(deny file-read-data (subpath (param "PATH_1")))
(deny file-write* (subpath (param "PATH_1")))
(allow file-read-data (subpath (param "PATH_2")))
(allow file-write* (subpath (param "PATH_2")))
(allow file-read-data (subpath (param "PATH_3")))
(deny file-write* (subpath (param "PATH_3")))
(allow file-write* (subpath "/dev"))`,
  );
});
