// Giving work up: the tries that are not picked, and deleting.
import assert from "node:assert/strict";
import { exists } from "../../kit/files.ts";
import { named } from "../load.ts";
import { addTask, Task } from "../task.ts";

/** The others may be finished, at work or still queued when the pick comes. */
export async function pick(user, random) {
  const first = await addTask(user, "uncommitted", { tries: 3 });
  const tries = (await first.get()).tries.ids.map((id) => new Task(user, id, "uncommitted"));
  const next = await addTask(user, "saved", { after: [first.id] });
  const best = random.pick(tries);
  const others = tries.filter((task) => task !== best);
  await best.reaches("done");
  const finished = others.filter(({ state }) => state === "done");
  await best.act("pick", {}, "task.picked");

  for (const task of others) {
    await user.until(`try ${task.id} to be archived`, () => task.state === "archived");
  }
  for (const task of finished) {
    assert.ok((await task.get("/diff")).includes(`+try${task.id}`), `try ${task.id} is lost`);
  }
  await next.reaches("done");
  await next.holds({ files: named(`try${best.id}`) });
  for (const task of tries) {
    assert.deepEqual(task.heard("task.picked").map(({ payload }) => payload.picked), [best.id]);
  }
  for (const task of [next, best]) await task.archive({ force: true });
}

export async function erase(user) {
  const { stage } = user;
  const task = await addTask(user, "uncommitted");
  await task.reaches("done");
  const { branch_name } = await task.get();
  const transcripts = `${stage.dataDir}/transcripts/${task.id}`;
  assert.ok(exists(transcripts));
  await task.archive({ force: true });
  await user.once([`task ${task.id}`, "task.deleted"], "DELETE", `${task.path}?delete_branch`);
  assert.ok(!exists(transcripts), `task ${task.id} left its transcripts`);
  assert.equal(stage.tipOf(branch_name), "", `task ${task.id} left its branch`);
}
