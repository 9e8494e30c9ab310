import assert from "node:assert/strict";
import { basename } from "node:path";
import { startApp } from "../../kit/app.ts";
import { command, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { group, note, notes, once, released, VISIBLE } from "./kit/steps.ts";

Deno.test("parallel groups", async (t) => {
  await using app = await startApp({ config: { max_parallel_tasks: 1 } });

  await t.step("members run in one slot, max_parallel at a time, after every guard", async () => {
    const members = [..."abc"].map((id) => once(id, waitFor(`wide-${id}`)));
    const task = await app.addTask({
      steps: [
        group("all", [...members, once("d", "true", { if: "false" })], { max_parallel: 2 }),
        once("after", note(VISIBLE)),
      ],
    });
    await task.runs("b");
    assert.deepEqual(await task.history(), ["d skipped", "a running", "b running"]);
    release(app, "wide-b");
    const run = await task.runs("c");
    assert.deepEqual([run.step_index, basename(run.transcript_path)], [0, "0-c-1.jsonl"]);
    release(app, "wide-a");
    release(app, "wide-c");
    await task.reaches("done");
    assert.deepEqual(notes(task), ["a,b,c,d,"]);
  });

  await t.step(
    "a failure cancels no sibling, and the first declared gives the reason",
    async () => {
      const task = await app.addTask({
        steps: [group("all", [
          once("slow", waitFor("slow"), { check: released("fixed") }),
          command("quick", released("fixed")),
          once("fine", note("fine")),
        ])],
      });
      await until("two failures", async () => {
        return (await task.attempts()).filter((state) => state === "failed").length === 2;
      });
      release(app, "slow");
      await task.blocks("check_failed");

      release(app, "fixed");
      await task.act("retry");
      await task.reaches("done");
      assert.deepEqual((await task.history()).slice(4), ["slow succeeded", "quick succeeded"]);
      assert.deepEqual(notes(task), ["fine"]);
    },
  );

  await t.step("a retried member's guard does not see a sibling that succeeded", async () => {
    const guard = `{{eq (index .Steps "first").Status ""}}`;
    const second = once("second", `${note(VISIBLE)}; ${released("second")}`, { if: guard });
    const task = await app.addTask({
      steps: [
        once("before", "true"),
        group("all", [once("first", "true"), second], { max_parallel: 1 }),
      ],
    });
    await task.blocks("nonzero_exit");
    release(app, "second");
    await task.act("retry");
    await task.reaches("done");
    assert.deepEqual(notes(task), ["before,", "before,"]);
  });

  await t.step("a member's guard that gives no verdict lets no member start", async () => {
    const members = [once("a", note("ran")), once("b", "true", { if: "maybe" })];
    const task = await app.addTask({ steps: [group("all", members)] });
    await task.blocks("condition_error");
    assert.deepEqual(await task.history(), ["b failed condition_error"]);
  });

  await t.step("a member's backoff waits for the others, then holds the task", async () => {
    const task = await app.addTask({
      steps: [group("all", [
        command("flaky", "test $VINCENT_STEP_ATTEMPT = 2", { retry_backoff: "1h" }),
        once("steady", `${waitFor("steady")}; ${note("steady")}`),
      ])],
    });
    await until("a failure", async () => (await task.attempts()).includes("failed"));
    assert.equal((await task.get()).state, "running");
    release(app, "steady");
    await task.isHeld("retry_backoff");
    await task.act("pause");
    await task.act("resume");
    await task.reaches("done");
    assert.deepEqual(notes(task), ["steady"]);
  });

  await t.step("a failure does not cost a sibling the retry that it is waiting for", async () => {
    const flaky = command("flaky", "test $VINCENT_STEP_ATTEMPT = 2", { retry_backoff: "10ms" });
    const task = await app.addTask({ steps: [group("all", [flaky, once("broken", "exit 1")])] });
    await task.blocks("nonzero_exit");
    assert.deepEqual(await task.history(), [
      "flaky failed nonzero_exit",
      "broken failed nonzero_exit",
      "flaky succeeded",
    ]);
  });

  await t.step("the group's timeout blocks directly, and skip passes the whole group", async () => {
    const stuck = command("stuck", "sleep 60", { allow_failure: true, max_retries: 5 });
    const task = await app.addTask({
      steps: [
        group("all", [stuck, once("waiting", note("waiting"))], {
          timeout: "300ms",
          max_parallel: 1,
        }),
        once("after", note("after")),
      ],
    });
    await task.blocks("timeout");
    assert.deepEqual(await task.history(), ["stuck failed timeout"]);
    await task.act("skip");
    await task.reaches("done");
    assert.deepEqual(notes(task), ["after"]);
  });
});
