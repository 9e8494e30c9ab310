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

  app.letGo();
  for (const { id, state } of app.oldTasks) {
    if (["queued", "running", "awaiting_input"].includes(state)) await app.task(id).act("resume");
  }
  await app.taskNamed("Landing").act("land", {});
  const options = { strategy: "merge", message: "Merge the one behind", archive: true };
  await app.taskNamed("Landing queued").act("land", options);
  await carryOn(app, t);
});
