import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent, command, waitFor } from "../../kit/steps.ts";
import { ended, pidIn } from "../../kit/wait.ts";
import { assertHas, failing, finished, notePid, passing } from "./support.ts";

/** Agents that are plain programs, and so quick to start. */
const program = (script) => ({ protocol: "text", command: ["sh", "-c", script] });
const AGENTS = { quiet: program("cat >/dev/null"), grumpy: program("echo No luck.; exit 1") };

const failureBlock = (attempt, reason, output) =>
  `<previous-attempt-failure attempt="${attempt}">\nreason: ${reason}\n` +
  (output ? `--- output (last 200 lines) ---\n${output}\n` : "") + "</previous-attempt-failure>\n";

const secondTime = `test "$VINCENT_STEP_ATTEMPT" -gt 1`;

Deno.test("failed attempts", async (t) => {
  await using app = await startApp({
    config: { agents: AGENTS },
    agent: [{ error: "It went wrong.", exit: 0 }],
  });
  const prompts = async (task) => (await task.steps()).map((run) => run.rendered_prompt);

  await t.step("the budget is the step's, else the workflow's, else one retry", async () => {
    for (
      const [own, shared, attempts] of [[undefined, undefined, 2], [undefined, 2, 3], [0, 2, 1]]
    ) {
      const task = await app.addTask({
        steps: [command("work", "echo boom; exit 3", { max_retries: own })],
        defaults: { max_retries: shared },
      });
      const { steps, block_detail } = await task.blocks("nonzero_exit");
      assert.deepEqual(steps.map((run) => run.exit_code), Array(attempts).fill(3));
      assert.match(block_detail, new RegExp(`code 3[^]*boom[^]*vincent task retry ${task.id}`));
    }
  });

  await t.step("a block offers only the edit that its step would accept", async () => {
    const broken = command("work", "exit 3");
    for (
      const [step, reason, flags] of [
        [agent("work", "Go.", { agent: "grumpy" }), "nonzero_exit", ["--prompt"]],
        [agent("work", "{{.Task.Fields.absent}}"), "template_error", ["--prompt"]],
        [{ id: "again", type: "loop", count: 1, steps: [broken] }, "nonzero_exit", ["--run"]],
        [{ id: "group", type: "parallel", steps: [broken] }, "nonzero_exit", ["--run"]],
      ]
    ) {
      const task = await app.addTask({ steps: [step], defaults: { max_retries: 0 } });
      assert.deepEqual((await task.blocks(reason)).block_detail.match(/--\w+/g), flags);
    }
  });

  await t.step("the next prompt has the check's last 200 lines", async () => {
    const check = `${secondTime} || { seq 300; exit 1; }`;
    const task = await finished(app, {
      steps: [agent("fix", "Fix.\n", { agent: "quiet", check })],
    });
    const tail = Array.from({ length: 200 }, (_, i) => i + 101).join("\n");
    assert.deepEqual(await prompts(task), [
      "Fix.\n",
      `Fix.\n\n${failureBlock(1, "check_failed", tail)}`,
    ]);
  });

  await t.step("a silent failure gives a block with no output", async () => {
    const steps = [agent("fix", "Fix.", { agent: "quiet", check: secondTime })];
    const [, second] = await prompts(await finished(app, { steps }));
    assert.equal(second, `Fix.\n\n${failureBlock(1, "check_failed")}`);
  });

  await t.step("an agent's own failure is passed on, across a person's retry too", async () => {
    const steps = [agent("fix", "Fix.", { agent: "grumpy", check: "touch checked" })];
    const task = await app.addTask({ steps });
    await task.blocks("nonzero_exit");
    await task.act("retry");
    const { steps: runs } = await task.blocks("nonzero_exit");
    assert.deepEqual(
      (await prompts(task)).slice(1),
      [1, 2, 3].map((attempt) => `Fix.\n\n${failureBlock(attempt, "nonzero_exit", "No luck.")}`),
    );
    assert.deepEqual(runs.map((run) => run.check_exit_code), [null, null, null, null]);
  });

  await t.step("a command hears of its failure through .LastFailure", async () => {
    const run = `echo "[{{.LastFailure.Reason}}|{{.LastFailure.Output}}]" >> heard
      ${secondTime} || { echo 'it $broke' >&2; exit 1; }`;
    const task = await finished(app, { steps: [command("work", run)] });
    assert.equal(task.read("heard"), "[|]\n[nonzero_exit|it $broke]\n");
  });

  await t.step("a backoff is a hold, which pause and resume end", async () => {
    const task = await app.addTask({
      steps: [failing("w", { max_retries: 1, retry_backoff: "1h" })],
    });
    const { state, admit_not_before, steps: [run] } = await task.isHeld("retry_backoff");
    assert.equal(state, "queued");
    assert.equal(Math.round((new Date(admit_not_before) - new Date(run.finished_at)) / 60_000), 60);

    await task.act("pause");
    assertHas(await task.act("resume"), { queued_reason: null, admit_not_before: null });
    assert.equal((await task.blocks("nonzero_exit")).steps.length, 2);
  });

  await t.step("a hold ends by itself", async () => {
    await using events = await app.events("/v1/events?types=task.state_changed");
    await finished(app, {
      steps: [command("w", secondTime)],
      defaults: { retry_backoff: "200ms" },
    });
    await events.sees(({ data }) => data.payload.to === "done");
    const moves = events.frames.map(({ data: { payload } }) => payload.queued_reason ?? payload.to);
    assert.deepEqual(moves, ["running", "retry_backoff", "running", "done"]);
  });

  await t.step("a timeout ends the whole tree, though it has left its parent", async () => {
    const child = `(sh -c '${notePid("$VINCENT_STEP_ID")}; ${waitFor("never")}' &); sleep 600`;
    const [body, check] = await Promise.all([
      command("body", child, { timeout: "1.5s", max_retries: 0 }),
      command("check", "true", { check: child, check_timeout: "1.5s", max_retries: 0 }),
    ].map((step) => app.addTask({ steps: [step] })));

    assert.match((await body.blocks("timeout")).block_detail, /attempt .* 1\.5s/);
    assert.match((await check.blocks("timeout")).block_detail, /check .* 1\.5s/);
    assertHas((await check.steps())[0], { exit_code: 0, check_exit_code: null });
    for (const name of ["body", "check"]) await ended(await pidIn(`${app.scratch}/${name}`));
  });

  await t.step("limits come from the step, the workflow, then the live settings", async () => {
    const limits = async (request) =>
      (await (await finished(app, request)).steps())
        .map((run) => [run.timeout_ms / 60_000, run.check_timeout_ms / 60_000]);
    const steps = [
      command("a", "true"),
      agent("b", "Go.", { agent: "quiet", check: "true" }),
      command("c", "true", { timeout: "2m", check: "true", check_timeout: "3m" }),
    ];
    assert.deepEqual(await limits({ steps }), [[15, 0], [60, 15], [2, 3]]);
    await app.ok("PATCH", "/v1/config", { defaults: { command_timeout: "7m" } });
    assert.deepEqual(await limits({ steps, defaults: { timeout: "5m" } }), [[5, 0], [5, 7], [
      2,
      3,
    ]]);
  });

  await t.step("allow_failure moves on once the retries are used", async () => {
    const task = await finished(app, {
      steps: [
        command("exits", "echo out; echo err >&2; exit 3", { max_retries: 1 }),
        command("checked", "true", { check: "false" }),
        command("slow", "sleep 600", { timeout: "50ms" }),
        agent("errs", "Go."),
      ].map((step) => ({ max_retries: 0, allow_failure: true, ...step })).concat(
        command("tell", `echo {{with .Steps.exits}}{{.Status}} {{.ExitCode}} {{.Result}}{{end}}`),
      ),
    });
    assert.deepEqual(await task.history(), [
      "exits failed nonzero_exit",
      "exits failed nonzero_exit",
      "checked failed check_failed",
      "slow failed timeout",
      "errs failed agent_error",
      "tell succeeded",
    ]);
    assert.equal((await task.steps()).at(-1).result_summary.trim(), "failed 3 out");
  });

  await t.step("other failures use the budget and block, whatever is allowed", async () => {
    for (
      const [reason, cause, step] of [
        ["template_error", /absent/, command("work", "echo {{.Task.Fields.absent}}")],
        ["template_error", /check/, command("work", "true", { check: "{{.Steps.work.Result}}" })],
        ["shell_unavailable", /cmd/, command("work", "echo", { shell: "cmd" })],
        ["agent_unavailable", /codex/, agent("work", "Go.", { agent: "codex" })],
        [
          "restricted_unsupported",
          /quiet/,
          agent("work", "Go.", { agent: "quiet", permission_mode: "restricted" }),
        ],
      ]
    ) {
      const task = await app.addTask({
        steps: [{ ...step, allow_failure: true }, passing("next")],
      });
      assert.match((await task.blocks(reason)).block_detail, cause);
      assert.deepEqual(await task.history(), Array(2).fill(`work failed ${reason}`));
    }
  });
});
