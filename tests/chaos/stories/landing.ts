// The ways in which a task gets onto its base. What the base holds in the end is for checks.ts.
import assert from "node:assert/strict";
import { exists } from "../../kit/files.ts";
import { addTask } from "../task.ts";

async function addToLand(user, workflow, more) {
  const task = await addTask(user, workflow, more);
  user.landings.set(task.id, { file: `task${task.id}`, signs: workflow === "signed" });
  return task;
}

export async function landed(task) {
  const outcome = () => task.heard("task.landed")[0] ?? task.heard("task.land_failed")[0];
  const { type, payload } = await task.user.until(
    `task ${task.id} to land`,
    () => outcome() ?? (task.state === "blocked" && { payload: { detail: "it is blocked" } }),
  );
  assert.equal(type, "task.landed", `task ${task.id} did not land: ${payload.detail}`);
}

async function landWhenDone(task, options) {
  await task.reaches("done");
  await task.act("land", { resolve: true, ...options }, "task.landing_changed");
  await landed(task);
}

export const land = (strategy) => async (user) => {
  const task = await addToLand(user, "signed");
  await landWhenDone(task, { strategy });
  await task.archive({ delete_branch: true });
};

/** The second fails unless it starts with the first's file, which may or may not have landed. */
export const chain = ({ firstLandsItself }) => async (user) => {
  const first = await addToLand(user, "linked", { land: firstLandsItself });
  const second = await addToLand(user, "linked", {
    ...{ after: [first.id], land: true },
    description: `task${first.id}`,
  });
  if (!firstLandsItself) {
    await second.reaches("done");
    await landWhenDone(first);
  }
  for (const task of [first, second]) await landed(task);
  const [before, after] = [first, second].map((task) => task.heard("task.landed")[0].id);
  assert.ok(before < after, `task ${second.id} landed before task ${first.id}`);
  for (const task of [second, first]) await task.archive({ delete_branch: true });
};

/** Both sign the roll before either lands, so the second's sync has a conflict. */
export async function sync(user) {
  const [first, second] = [await addToLand(user, "signed"), await addToLand(user, "signed")];
  await second.reaches("done");
  await landWhenDone(first);
  await second.act("sync", { resolve: true });
  await second.reaches("done");

  const { worktree_path, base_sha, checked } = await second.get();
  assert.equal(checked, "passed", `task ${second.id} was not checked after its sync`);
  const git = (...args) => user.stage.git(args, worktree_path);
  const roll = git("show", "HEAD:roll").split("\n");
  for (const name of [`task${first.id}`, `task${second.id}`]) {
    const isWhole = roll.includes(name) && exists(`${worktree_path}/${name}`);
    assert.ok(isWhole, `task ${second.id} lacks ${name} after its sync`);
  }
  const merges = git("rev-list", "--count", "--merges", "--first-parent", `${base_sha}..`);
  assert.deepEqual({ merges, status: git("status", "--porcelain") }, { merges: "1", status: "" });
  await landWhenDone(second);
  for (const task of [first, second]) await task.archive({ delete_branch: true });
}
