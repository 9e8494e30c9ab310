import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { agent, command, gate, waitFor } from "../kit/steps.ts";
import { failsToLand, inPhase, setCommands, taskThat, tip } from "../scenarios/landing/support.ts";
import { output, refusal } from "./expect.ts";

Deno.test("task land", async (t) => {
  await using app = await startApp({ agent: [{ run: "echo 1 > own" }, "hang"] });
  await taskThat(app, "echo 1 > same");
  await taskThat(app, "echo 2 > same");
  const third = await taskThat(app, ": > apart");

  await t.step("tells of each task, and fails unless all landed", async () => {
    assert.match(await output(app, ["task", "show", 1]), /task diff 1 .*task land 1 +put the/s);
    const { code, stdout, stderr } = await app.cli(["task", "land", 1, 2, 9, "--archive"]);
    assert.equal(code, 1);
    assert.match(stdout, /Landing without a check/);
    assert.ok(stdout.includes(`task 1 landed on main as ${tip(app).slice(0, 7)}, and is archived`));
    assert.match(
      stderr,
      /task 9 not found.*task 2 did not land \(the merge has conflicts\).* in: same\n/s,
    );
    assert.match(
      await output(app, ["task", "show", 2]),
      /landing +the merge has conflicts \(merge_conflict\).*--resolve/s,
    );
    const states = (await output(app, ["task", "ls", "--archived"])).match(/^\d +\w+( \(.*\))?/gm);
    assert.deepEqual(states.map((row) => row.replace(/ +/, " ")), [
      "3 done",
      "2 done (not landed)",
      "1 archived (landed)",
    ]);
    assert.match(await refusal(app, ["task", "land", 2, 3, "-m", "Both"]), /one by one/);
  });

  await t.step("Ctrl-C leaves the landing running, and --cancel ends it", async () => {
    setCommands(app, { check: waitFor("never") });
    const landing = app.spawn(["task", "land", 3]);
    await third.runs("__land");
    assert.equal((await landing.kill("SIGINT")).code, 130);
    await inPhase(third, "checking");
    assert.equal(
      await output(app, ["task", "land", 3, "--cancel"]),
      "task 3 did not land: canceled\n",
    );
  });

  await t.step("--dry-run names the check that a landing then runs", async () => {
    const check = "echo OWN-$((6 * 7)); test ! -e broken";
    const steps = [
      agent("write", "Write.", { project_check: true }),
      command("break", ": > broken"),
    ];
    const task = await app.addTask({ steps, check });
    await task.reaches("done");
    await task.act("comments", { path: "own", line: 1, body: "Why?" });
    const dry = (...flags) => output(app, ["task", "land", task.id, "--dry-run", ...flags]);
    setCommands(app, { check: "make all" });
    assert.equal(
      await dry(),
      `task ${task.id}\n` +
        "  The check (from .vincent/project.yaml) will run on the merged result:\n    make all\n" +
        "  1 open comment has not been sent to the agent.\n",
    );
    assert.match(await dry("--no-check"), /No check will run, as you chose/);
    const astray = await app.cli(["task", "land", task.id, "--dry-run", "--onto", "nowhere"]);
    assert.equal(astray.code, 1);
    assert.match(astray.stdout, /It will be refused: "nowhere" is not a local branch/);
    setCommands(app, { timeout: "1m" });
    assert.match(await dry(), /\(given with the task\) will run on the merged result:\n +echo OWN/);

    const { stdout, stderr } = await app.cli(["task", "land", task.id]);
    assert.match(stdout, /1 open comment has not[^]*The check is: echo OWN.*given with the task/);
    assert.match(stderr, /gets this output too: vincent task follow-up 4 --prompt/);
    await task.act("follow_up", { prompt: "Fix it." });
    assert.match((await app.agentCall(2)).prompt, /Fix it\.\n\n<failed-landing>[^]*OWN-42/);
    await task.act("cancel");
  });

  await t.step("--json gives the commit", async () => {
    const results = await app.json(["task", "land", 3, 3, "--no-check", "--strategy", "rebase"]);
    assert.deepEqual(results, [{ id: 3, landed: true, landed_sha: tip(app) }]);
    assert.match(await output(app, ["task", "show", 3]), /landed +on main as .*task archive 3/s);
    await failsToLand(third, "nothing_to_land");
    assert.match(await output(app, ["task", "ls"]), /^3 +done \(landed\)/m);
  });
});

Deno.test("a refusal names the suspect files, and a state in words", async () => {
  await using app = await startApp();
  const task = await app.addTask({ steps: [command("write", "touch .env"), gate("review")] });
  await task.reaches("awaiting_gate");
  const { message, details } = await app.refused(409, "POST", `/v1/tasks/${task.id}/land`, {});
  assert.equal(message, "cannot land task 1: it is waiting for review");
  assert.equal(details.state, "awaiting_gate");

  await task.act("approve");
  await task.reaches("done");

  assert.match(
    (await app.cli(["task", "land", task.id])).stderr,
    /suspect path:\n +\.env is named/,
  );
});
