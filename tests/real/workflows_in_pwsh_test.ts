/** The commands that we ship for every platform, run by the shell that Windows would use. */

import assert from "node:assert/strict";
import { BUILTINS } from "../../src/registry/builtins.ts";
import { approve, COMMIT, EXAMPLES, FIX, startExamples, TITLE } from "../examples/support.ts";
import { writeFile } from "../kit/installation.ts";
import { testing } from "../kit/slow.ts";

const workflows = Object.fromEntries(
  Object.entries({ ...EXAMPLES, "update-workflows": BUILTINS["update-workflows"] }).map((
    [name, source],
  ) => [name, source.replace(/^( +)type: command$/gm, "$&\n$1shell: pwsh")]),
);
const env = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const start = (agent, files) => startExamples(agent, { workflows, env, files });

Deno.test("ship commits and pushes under pwsh, and stops at a refused commit", async () => {
  await using app = await start([{ run: FIX }, { run: `${FIX} && ${COMMIT}` }]);
  const hook = writeFile(`${app.repo}/.git/hooks/pre-commit`, "#!/bin/sh\nexit 1\n", 0o755);
  const task = await app.begin("ship");
  await task.blocks("nonzero_exit");
  assert.equal((await task.history()).at(-1), "commit failed nonzero_exit");

  Deno.removeSync(hook);
  await task.act("retry");
  const { branch_name } = await approve(task);
  assert.deepEqual(app.pushed(), [`${branch_name} ${TITLE}`]);

  const committed = await app.begin("feature-pr");
  await approve(committed);
  assert.deepEqual(app.subjects(committed), ["By the agent"]);
});

testing({ isSlow: true })("cursor-review commits only its review under pwsh", async () => {
  await using app = await start([]);
  const task = await app.begin("cursor-review");
  await approve(task);
  assert.deepEqual(app.subjects(task), [`Review: ${TITLE}`]);
  assert.deepEqual(app.committedFiles(task), ["REVIEW.md"]);
});

testing({ isSlow: true })("update-workflows lists, checks and sums up under pwsh", async () => {
  const file = ".vincent/workflows/my checks.yml";
  await using app = await start([{ run: `echo '# Reviewed' >> '${file}'` }], {
    [file]: EXAMPLES["go-checks"],
  });
  const task = await app.begin("update-workflows");
  await task.reaches("done");
  assert.ok((await task.history()).includes("rendered#1 succeeded"));
  assert.match((await task.steps()).at(-1).result_summary, /my checks\.yml \| 1 \+/);
});
