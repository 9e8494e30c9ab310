import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent } from "../../kit/steps.ts";

const SPARE = {
  command: ["sh", "-c", 'cat > "$SCRATCH/prompt"; touch spare; echo Finished.'],
  protocol: "text",
};
const LIMIT = { run: "touch begun", error: "Limit reached", apiError: "usage_limit_reached" };

const outline = async (task) =>
  (await task.steps()).map((run) => [run.agent, run.failure_reason ?? run.state].join(" "));

Deno.test("when an agent is out of quota, the next takes over, told what was done", async () => {
  const config = { agents: { spare: SPARE }, fallback: ["codex", "spare"] };
  await using app = await startApp({ agent: [LIMIT], config });
  const task = await app.addTask({ model: "opus", check: "test -e begun && test -e spare" });
  const { checked, steps } = await task.reaches("done");
  assert.deepEqual(await outline(task), [
    "claude usage_limit",
    "codex agent_unavailable",
    "spare succeeded",
  ]);
  assert.deepEqual([checked, steps[2].model, steps[2].agent_source], ["passed", null, "fallback"]);
  assert.match(
    Deno.readTextFileSync(`${app.scratch}/prompt`),
    /^# Fix login[^]*interrupted[^]*added begun/,
  );

  const next = await app.addTask({ steps: [agent("a", "A")], defaults: { fallback: ["spare"] } });
  await next.reaches("done");
  assert.deepEqual(await outline(next), ["spare succeeded"]);

  // It waits for the quota, and does not block for an agent that is missing or unfit.
  for (
    const terms of [{ fallback: [] }, { fallback: ["codex"] }, { permission_mode: "restricted" }]
  ) {
    const waiting = await app.addTask({ steps: [agent("a", "A", terms)] });
    await waiting.isHeld("usage_limit");
    assert.ok(!(await outline(waiting)).includes("spare succeeded"));
  }
});

Deno.test("a fallback is for an agent that cannot work, not for work that fails", async () => {
  await using app = await startApp({ agent: ["fail"], config: { agents: { spare: SPARE } } });
  const run = async (terms, state) => {
    const task = await app.addTask({ steps: [agent("a", "A", { max_retries: 0, ...terms })] });
    await task.reaches(state);
    return await outline(task);
  };
  assert.deepEqual(await run({ fallback: ["spare"] }, "blocked"), ["claude nonzero_exit"]);
  assert.deepEqual(await run({ agent: "pi", fallback: ["spare"] }, "done"), [
    "pi agent_unavailable",
    "spare succeeded",
  ]);
  assert.deepEqual(await run({ agent: "pi", fallback: ["codex"] }, "blocked"), [
    "pi agent_unavailable",
    "codex agent_unavailable",
  ]);

  const file = app.writeWorkflow("typo", [agent("a", "A", { fallback: ["codx"] })]);
  const { stdout, stderr } = await app.cli(["workflow", "validate", file]);
  assert.match(stdout + stderr, /line \d+.*"codx".*codex/);
  assert.match(
    (await app.refused(400, "PATCH", "/v1/config", { fallback: ["codx"] })).message,
    /"codx"/,
  );
});
