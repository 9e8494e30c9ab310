import { Store } from "../../../src/store/store.ts";
import assert from "node:assert/strict";
import { exists } from "../../kit/files.ts";
import { until } from "../../kit/wait.ts";
import { assertSameAnswers } from "./answers.ts";
import { carryOn } from "./carry-on.ts";
import { AFTER_A_CRASH, AFTER_A_RESTORE } from "./changes.ts";
import { OldInstallation } from "./fixture.ts";

Deno.test("an installation that e2a1869 was killed in", async (t) => {
  await using app = new OldInstallation("e2a1869");
  await app.unpack();
  await app.start();
  for (const name of ["step", "repair", "checkout", "landing", "message"]) {
    await until(`the ${name} to start again`, () => exists(`${app.scratch}/held-${name}`));
  }
  await app.taskNamed("Asking").reaches("awaiting_input");
  await t.step("gives the same answers", () => assertSameAnswers(app, AFTER_A_CRASH));

  app.letGo();
  await t.step("a subagent gets the message that waited", async () => {
    const subagent = app.chatNamed("Busy subagent");
    assert.equal((await subagent.settles()).result_text, "Caught up.");
  });
  await carryOn(app, t);
});

Deno.test("the backup of e2a1869", async (t) => {
  await using app = new OldInstallation("e2a1869");
  await app.restore();
  await app.start();
  await t.step("gives the same answers", () => assertSameAnswers(app, AFTER_A_RESTORE));
  await t.step("what a task had spent counts toward its caps", async () => {
    using store = new Store(`${app.dataDir}/vincent.db`);
    const tasks = await app.ok("GET", "/v1/tasks?archived=all");
    assert.ok(tasks.some((task) => task.cost_usd > 0));
    for (const { id, cost_usd } of tasks) {
      const tree = (cost_usd ?? 0) + (store.runs.costBelow(id).cost_usd ?? 0);
      const balances = ["task", "tree"].map((of) => store.spend.balance(`${of}:${id}`).cost_usd);
      assert.deepEqual(
        balances.map((usd) => usd.toFixed(8)),
        [cost_usd ?? 0, tree].map((usd) => usd.toFixed(8)),
      );
    }
  });

  app.letGo();
  for (const { id, state } of app.oldTasks) {
    if (["queued", "running", "awaiting_input"].includes(state)) await app.task(id).act("resume");
  }
  await app.taskNamed("Landing").act("land", {});
  const options = { strategy: "merge", message: "Merge the one behind", archive: true };
  await app.taskNamed("Landing queued").act("land", options);
  await carryOn(app, t);
});
