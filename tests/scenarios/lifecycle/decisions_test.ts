import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent, command, gate } from "../../kit/steps.ts";
import { assertHas, failing, hasBranch, passing } from "./support.ts";

Deno.test("a person decides a gate or a blocked step", async (t) => {
  await using app = await startApp({ agent: [{ when: "Corrected", say: "Good." }, "fail"] });
  const blocked = async (request) => {
    const task = await app.addTask(request);
    await task.reaches("blocked");
    return task;
  };

  await t.step("a rejected gate blocks, and a retry reopens it", async () => {
    const task = await app.addTask({ steps: [gate("review"), passing()] });
    await task.reaches("awaiting_gate");
    const rejected = await task.act("reject");
    assertHas(rejected, { block_reason: "rejected", current_step: 0 });
    assert.match(rejected.block_detail, new RegExp(`review[^]*vincent task retry ${task.id}`));

    const retried = await task.act("retry");
    assertHas(retried, { block_reason: null, block_detail: null, retried_descendants: 0 });
    await task.reaches("awaiting_gate");
    assert.equal((await task.act("approve")).current_step, 1);
    assertHas(await task.reaches("done"), { current_step: 2, step_total: 2 });
    assert.deepEqual(await task.history(), [
      "review rejected rejected",
      "review approved",
      "work succeeded",
    ]);
  });

  await t.step("of two verdicts at once, one wins and the other is refused", async () => {
    const task = await app.addTask({ steps: [gate("review")] });
    await task.reaches("awaiting_gate");
    const answers = await Promise.all(
      ["approve", "reject"].map((action) => app.api("POST", `${task.path}/${action}`)),
    );
    assert.deepEqual(answers.map(({ status }) => status).toSorted(), [200, 409]);
    assert.equal((await task.steps()).length, 1);
  });

  await t.step("instructions that do not render are shown raw", async () => {
    const task = await app.addTask({ steps: [gate("review", "See {{.Task.Fields.absent}}")] });
    const { steps: [run] } = await task.reaches("awaiting_gate");
    assertHas(run, { result_summary: "See {{.Task.Fields.absent}}", transcript_path: null });
  });

  await t.step("skip passes a failed step and a gate, and later steps can tell", async () => {
    const tell = command("tell", `echo {{.Steps.work.Status}} {{.Steps.review.Status}} > told`);
    const task = await blocked({ steps: [failing(), gate("review"), tell] });
    await task.act("skip");
    await task.reaches("awaiting_gate");
    await task.act("skip");
    const { steps } = await task.reaches("done");

    assert.deepEqual(steps.map((run) => [run.step_id, run.attempt, run.state, run.skip_reason]), [
      ["work", 1, "failed", null],
      ["work", 2, "skipped", null],
      ["review", 1, "skipped", null],
      ["tell", 1, "succeeded", null],
    ]);
    assert.equal(task.read("told"), "skipped skipped\n");
  });

  await t.step("a retry has a full budget, and attempts go on counting", async () => {
    const task = await blocked({ steps: [failing("work", { max_retries: 1 })] });
    assert.equal((await task.act("retry", { paused: true })).state, "paused");
    await task.act("resume");
    const { steps } = await task.blocks("nonzero_exit");
    assert.deepEqual(steps.map((run) => run.attempt), [1, 2, 3, 4]);
  });

  await t.step("an edited command is this task's for good, and is noted once", async () => {
    const task = await blocked({ steps: [failing()] });
    await task.act("retry", { run_override: "test -e {{.Step.ID}}.ok" });
    await task.blocks("nonzero_exit");
    Deno.writeTextFileSync(`${task.worktree}/work.ok`, "");
    await task.act("retry");
    const done = await task.reaches("done");

    assert.deepEqual(done.steps.map((run) => [run.rendered_run, run.run_override]), [
      ["exit 3", false],
      ["test -e work.ok", true],
      ["test -e work.ok", false],
    ]);
    assert.equal(done.workflow_steps[0].run, "test -e {{.Step.ID}}.ok");
    const other = await blocked({ workflow: done.workflow });
    assert.equal((await other.steps())[0].rendered_run, "exit 3");
  });

  await t.step("an edited prompt is a template, and still hears of the failure", async () => {
    const task = await blocked({ steps: [agent("fix", "Try.", { max_retries: 0 })] });
    await app.refused(400, "POST", `${task.path}/retry`, { run_override: "true" });
    await task.act("retry", { prompt_override: "Corrected: {{.Task.Title}}" });
    const { steps } = await task.reaches("done");
    assert.match(app.agentCalls()[1].prompt, /^Corrected: Fix login\n\n<previous-attempt-failure/);
    assert.deepEqual(steps.map((run) => run.prompt_override), [false, true]);
  });

  await t.step("an edit that does not fit changes nothing", async () => {
    const task = await blocked({ steps: [failing()] });
    const other = await app.addTask({ steps: [passing()], branch_name: "claimed", paused: true });
    const before = await task.get();
    for (
      const [body, cause] of [
        [{ prompt_override: "Try.", branch_override: "fresh" }, /prompt_override/],
        [{ run_override: "echo {{", branch_override: "fresh" }, /run_override/],
        [{ run_override: "true", branch_override: "main" }, /already exists/],
        [{ branch_override: "main/sub" }, /clashes/],
        [{ branch_override: "--force" }, /not a valid branch name/],
        [{ branch_override: "claimed" }, new RegExp(`task ${other.id}`)],
      ]
    ) assert.match((await app.refused(400, "POST", `${task.path}/retry`, body)).message, cause);
    assert.deepEqual(await task.get(), before);
    assert.ok(hasBranch(app, before.branch_name) && !hasBranch(app, "fresh"));
  });

  await t.step("branch_override renames the branch under the worktree", async () => {
    const run = `test "$VINCENT_BRANCH $(git branch --show-current)" = "better better"`;
    const task = await blocked({ steps: [command("work", run)], branch_name: "worse" });
    assert.equal((await task.act("retry", { branch_override: "better" })).branch_name, "better");
    await task.reaches("done");
    assert.ok(!hasBranch(app, "worse"));
  });

  await t.step("of two renaming retries at once, the refused one renames nothing", async () => {
    const task = await app.addTask({ steps: [gate("review")] });
    await task.reaches("awaiting_gate");
    await task.act("reject");
    const answers = await Promise.all(
      ["one", "two"].map((name) =>
        app.api("POST", `${task.path}/retry`, { branch_override: name })
      ),
    );
    assert.deepEqual(answers.map(({ status }) => status).toSorted(), [200, 409]);
    const winner = answers.find(({ status }) => status === 200).body.branch_name;
    assert.equal((await task.reaches("awaiting_gate")).branch_name, winner);
    assert.equal(app.git(["branch", "--show-current"], task.worktree), winner);
  });
});
