import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { agent, command, commitFile, gate } from "../kit/steps.ts";
import { lines, output, refusal } from "./expect.ts";

Deno.test("a task is steered from its gate to its deletion", async () => {
  await using app = await startApp();
  const steps = [gate("look"), command("build", "exit 3", { max_retries: 0 })];
  const task = await app.addTask({ steps, paused: true });
  const act = (...args) => output(app, ["task", args[0], 1, ...args.slice(1)]);

  assert.equal(await act("resume"), "task 1 is now queued\n");
  await task.reaches("awaiting_gate");
  assert.equal(await act("reject"), "task 1 is now blocked: rejected in review\n");
  assert.match(await refusal(app, ["task", "approve", 1]), /^Error: .*blocked/);
  assert.match(await refusal(app, ["task", "delete", 1]), /\n.*task cancel 1 && .*task archive 1/);
  await act("skip");
  await task.blocks("nonzero_exit");
  await act("repair", "--prompt", "Have a go");
  await task.blocks("nonzero_exit");
  assert.match(app.agentCalls()[0].prompt, /Have a go/);

  const retried = await app.json(["task", "retry", 1, "--run-file", "-"], { stdin: "true\r\n" });
  assert.deepEqual([retried.step_name, "retried_descendants" in retried], ["", false]);
  await task.reaches("done");
  assert.equal(
    await act("follow-up", "--run", "touch stray", "--max-task-cost-usd", "2"),
    "task 1 is now queued: the follow-up is queued\n",
  );
  await task.reaches("done");
  const lifted = await app.cli(["task", "follow-up", 1, "--run=true", "--max-task-cost-usd=0"]);
  assert.match(lifted.stderr, /^warning: the task's cap stays at \$2;/);
  await task.reaches("done");

  assert.match(
    await refusal(app, ["task", "archive", 1]),
    /\n.*Commit the work to a branch .* with: vincent task archive 1 --force\n$/,
  );
  assert.equal(
    await act("archive", "--force"),
    lines("task 1 is now archived", "  branch vincent/1-fix-login deleted: it had no commits"),
  );
  const { code, stdout, stderr } = await app.cli(["task", "rm", 9, 1]);
  assert.deepEqual([code, stdout], [1, "task 1 deleted\n"]);
  assert.match(stderr, /^Error: .*9/);
});

Deno.test("questions are answered by number, and permissions by flag", async () => {
  const options = [{ label: "red" }, { label: "blue" }];
  const questions = [{ question: "Colours?", options, multiSelect: true }, { question: "Why?" }];
  await using app = await startApp({ agent: [{ questions }, { permission: "rm -r build" }] });
  const task = await app.addTask({ steps: [agent("ask", "Ask"), agent("clean", "Clean")] });
  await task.reaches("awaiting_input");

  assert.ok((await output(app, ["task", "show", 1])).includes(
    lines("awaiting input: question", "  1. Colours? (one or more)", "     - red", "     - blue"),
  ));
  const answer = (...given) => ["task", "answer", 1, ...given.flatMap((a) => ["--answer", a])];
  assert.match(await refusal(app, answer("3=x")), /no question 3/);
  assert.match(await refusal(app, answer("1=red")), /"Why\?" needs a non-empty answer/);
  assert.equal(await output(app, answer("1=red", "1=blue", "2=a=b")), "task 1 is now running\n");

  await task.runs("clean");
  await task.reaches("awaiting_input");
  await output(app, ["task", "answer", 1, "--deny"]);
  const [asked, cleaned] = (await task.reaches("done")).steps;
  assert.match(asked.result_summary, /red.*blue.*a=b/);
  assert.match(cleaned.result_summary, /deny/);
});

Deno.test("lanes are waited for, retried, told apart in the diff and deleted first", async () => {
  await using app = await startApp();
  const flaky = `test -e "$SCRATCH/seen" || { touch "$SCRATCH/seen"; exit 1; }; ${commitFile("b")}`;
  const lanes = [
    { id: "api", steps: [command("write", commitFile("a"))] },
    { id: "web", steps: [command("write", flaky, { max_retries: 0 })] },
  ];
  const task = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });

  const { code, stdout } = await app.cli(["task", "wait", 1]);
  assert.deepEqual([code, stdout], [3, "task 1 is waiting for its lanes\n"]);
  assert.match(await output(app, ["task", "retry", 1]), /\n1 blocked descendants re-admitted\n$/);
  assert.equal(await output(app, ["task", "wait", 1]), "task 1 is done, unchecked\n");

  const { tree } = await app.json(["task", "diff", 1]);
  assert.equal(
    await output(app, ["task", "diff", 1, "--by", "lane", "--stat"]),
    lines(
      "LANE  FILE  ADDED  REMOVED",
      "api   a     +1     -0",
      "web   b     +1     -0",
      "",
      `tree  ${tree}`,
    ),
  );
  assert.match(
    await output(app, ["task", "diff", 1, "--by=lane"]),
    /^# lane api \(task 2, merge \w{12}\)\ndiff .*\n# lane web .*\n# remainder \(.*\)\n$/s,
  );

  await task.act("archive");
  assert.deepEqual(await app.json(["task", "delete", "--before", "1d"]), []);
  // One of these zones is always on another day than UTC.
  for (const TZ of ["Pacific/Kiritimati", "Etc/GMT+12"]) {
    const { archived_at } = await app.ok("GET", "/v1/tasks/3");
    const day = Temporal.Instant.from(archived_at).toZonedDateTimeISO(TZ).toPlainDate();
    assert.deepEqual(await app.json(["task", "delete", "--before", day], { env: { TZ } }), []);
  }
  const deleted = await app.json(["task", "delete", "--before", "2999-01-01"]);
  assert.deepEqual(deleted, [3, 2, 1].map((id) => ({ id, deleted: true })));
});
