import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent, command } from "../../kit/steps.ts";

const once = (id, run, more) => command(id, run, { max_retries: 0, ...more });

Deno.test("a retry edits what failed", async (t) => {
  const files = { ".vincent/project.yaml": "check: test -e nowhere\n" };
  await using app = await startApp({ files, agent: [{ write: { "work.txt": "done" } }] });
  const refusal = async (task, body) =>
    (await app.refused(400, "POST", `${task.path}/retry`, body)).message;
  /** `task retry`, with an editor that runs `script` on the file. */
  const retry = (task, script, ...flags) => {
    const VISUAL = `${app.scratch}/editor`;
    Deno.writeTextFileSync(VISUAL, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return app.cli(["task", "retry", task.id, ...flags], { env: { VISUAL } });
  };
  const replacing = (from, to) => `text=$(sed 's/${from}/${to}/' "$1"); echo "$text" > "$1"`;

  await t.step("a group's members, in an editor that opens on the present text", async () => {
    const steps = [once("fine", "true"), once("lint", "echo lint; exit 3"), once("test", "exit 4")];
    const task = await app.addTask({ steps: [{ id: "all", type: "parallel", steps }] });
    const blocked = await task.reaches("blocked");
    assert.ok(blocked.available_actions.includes("edit_retry"));
    assert.deepEqual(blocked.editable_steps.map(({ id }) => id), ["lint", "test"]);
    assert.match(await refusal(task, { run_override: "true" }), /edit: "lint" or "test"/);
    assert.match(await refusal(task, { step: "fine", run_override: ":" }), /cannot be edited now/);
    assert.match(await refusal(task, { step: "lint", check_override: ":" }), /has no check/);

    assert.match((await retry(task, ":", "--edit", "--step", "lint")).stderr, /left as it was/);
    const { stderr } = await retry(task, replacing("exit 3", "{{"), "--edit", "--step", "lint");
    assert.equal(Deno.readTextFileSync(/--run-file (.*)/.exec(stderr)[1]), "echo lint; {{\n");
    assert.equal((await retry(task, replacing("3", "0"), "--edit", "--step", "lint")).code, 0);
    await task.reaches("blocked");
    await task.act("retry", { run_override: "true" });
    const { steps: runs, warnings } = await task.reaches("done");
    assert.deepEqual(
      runs.filter((run) => run.run_override).map((run) => run.rendered_run.trim()),
      ["echo lint; exit 0", "true"],
    );
    assert.equal(warnings, undefined);
  });

  await t.step("a loop's command, which shows as edited in every later pass", async () => {
    const steps = [{ id: "each", type: "loop", count: 2, steps: [once("verify", "false")] }];
    const task = await app.addTask({ steps });
    await task.reaches("blocked");
    await task.act("retry", { run_override: "true" });
    await task.reaches("done");
    const { stdout } = await app.cli(["task", "show", task.id]);
    assert.equal(stdout.match(/verify +succeeded \(edited command\)/g).length, 2);
  });

  await t.step("a check in a lane's loop, of which the parent's reviewer is told", async () => {
    const steps = [once("build", "true", { check: "test -e {{.Step.ID}}.typo" })];
    const lanes = [{ id: "only", steps: [{ id: "twice", type: "loop", count: 2, steps }] }];
    const parent = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
    const [lane] = await parent.lanes(1);
    assert.match((await lane.blocks("check_failed")).block_detail, /retry \d+ --check COMMAND/);
    assert.match(await refusal(lane, { check_override: "" }), /blank/);
    await using events = await app.events(`${parent.path}/events`);

    assert.equal((await retry(lane, replacing("test", "test !"), "--edit-check")).code, 0);

    const done = await lane.reaches("done");
    assert.deepEqual(
      done.steps.map((run) => [run.check_override, run.run_override]),
      [[false, false], [true, false], [true, false]],
    );
    // The files are those that the old check failed.
    assert.deepEqual(
      [done.checked, done.check_detail],
      ["passed", "test ! -e build.typo (step build, edited)"],
    );
    const { data } = await events.sees(({ data }) => data.type === "task.check_edited");
    assert.deepEqual([data.actor, data.payload], ["person", {
      task_id: lane.id,
      step_id: "build",
    }]);
    assert.deepEqual((await parent.reaches("done")).warnings, [
      `the check of step "build" in task ${lane.id} was edited in a retry\n` +
      "new: test ! -e {{.Step.ID}}.typo\nold: test -e {{.Step.ID}}.typo",
    ]);
  });

  await t.step("the project's check, which a landing still runs as it is written", async () => {
    const task = await app.addTask({ steps: [agent("work", "Work", { project_check: true })] });
    const { editable_step: { check, check_of } } = await task.blocks("check_failed");
    assert.deepEqual([check, check_of], ["test -e nowhere", "project"]);
    await task.act("retry", { check_override: "test -e work.txt" });
    const done = await task.reaches("done");
    assert.deepEqual(
      [done.checked, done.check_detail, done.steps.at(-1).check_override],
      ["passed", "test -e work.txt (edited in a retry)", true],
    );
    const { code, stderr } = await app.cli(["task", "land", task.id]);
    assert.notEqual(code, 0);
    assert.match(stderr, /The check failed on main/);
  });
});
