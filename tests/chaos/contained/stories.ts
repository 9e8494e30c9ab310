// Tasks in containers and pods. They have a project of their own, as their landings are slow.
import assert from "node:assert/strict";
import { agent, command } from "../../kit/steps.ts";
import { fanOut } from "../../scenarios/flow/kit/steps.ts";
import { assertHeardOnce, exchange, open } from "../stories/chats.ts";
import { exec } from "../stories/helping.ts";
import { landed } from "../stories/landing.ts";
import { addTask, Task } from "../task.ts";

const WORK = agent("work", "Work.", { agent: "inside", max_retries: 0 });
const SAVE = command("save", "./inside save", { max_retries: 0 });

export const PROJECT = { setup: "./inside setup", check: "./inside check" };

export const WORKFLOWS = {
  inside: [WORK, SAVE],
  "inside-brief": [SAVE],
  "inside-lanes": [fanOut("split", ["a", "b"].map((id) => ({ id, steps: [SAVE] })))],
};

function addIn(user, place, workflow) {
  const { contained, places } = user.stage;
  return addTask(user, workflow, { project_id: contained.id, ...places[place] });
}

/** By the steps' own ledger at `commit`: none ran twice, after its success, or out of order. */
async function assertRanOnce(task, commit) {
  const { stage } = task.user;
  const ledger = stage.git(["show", `${commit}:notes/${task.id}/ledger`], stage.containedRepo)
    .split("\n");
  const runs = (await task.get("/steps")).filter(({ step_id }) => !step_id.startsWith("__"));
  const lineOf = (run) => `${run.step_id} ${run.attempt}`;
  // The last attempt of `save` commits its line, and one that is cut short may have written none.
  const meant = runs.filter((run) => run.state === "succeeded" || ledger.includes(lineOf(run)));
  assert.deepEqual(ledger, meant.map(lineOf), `task ${task.id} has the ledger [${ledger}]`);
  const successes = runs.filter(({ state }) => state === "succeeded");
  for (const { step_id, attempt } of successes) {
    assert.equal(runs.findLast((run) => run.step_id === step_id).attempt, attempt);
  }
}

const workAndLand = (place) => async (user) => {
  const task = await addIn(user, place, "inside");
  await task.reaches("done");
  await task.act("land", {}, "task.landing_changed");
  await landed(task);
  await assertRanOnce(task, "main");
  const { stage } = user;
  const commits = ["rev-list", "main", "--", `notes/${task.id}`];
  assert.equal(stage.git(commits, stage.containedRepo), task.heard("task.landed")[0].payload.sha);
  await task.archive({ delete_branch: true });
};

const split = (place) => async (user) => {
  const task = await addIn(user, place, "inside-lanes");
  await task.reaches("done");
  const { branch_name } = await task.get();
  const lanes = new Set(task.heard("task.children_changed").map(({ payload }) => payload.child_id));
  assert.equal(lanes.size, 2);
  for (const id of lanes) await assertRanOnce(new Task(user, id), branch_name);
  await task.archive();
};

/** What a turn writes has come back by the next program at the latest. */
const chat = (place) => async (user) => {
  const task = await addIn(user, place, "inside-brief");
  await task.reaches("done");
  const chat = await open(user, `${task.path}/chat`);
  const words = await exchange(user, chat);
  const { worktree_path, branch_name } = await task.get();
  const heard = Deno.readTextFileSync(`${worktree_path}/chat${chat.id}`);
  await assertHeardOnce(user, chat, words, heard.split("\n"));
  await user.once([chat.subject, "chat.closed"], "POST", `${chat.path}/close`);
  if (place === "container") assert.equal(await exec(task, ["cat", `chat${chat.id}`]), heard);
  await assertRanOnce(task, branch_name);
  await task.archive({ force: true });
};

async function evict(user) {
  const { stage } = user;
  const task = await addIn(user, "pod", "inside");
  const hasBegun = async () => (await task.get("/steps")).some(({ step_id }) => step_id === "work");
  await user.eventually(`task ${task.id} to begin`, hasBegun);
  await stage.kubectl(["delete", "pods", `--selector=com.vincent.task=${task.id}`, "--wait=false"]);
  await task.reaches("done");
  await assertRanOnce(task, (await task.get()).branch_name);
  await task.archive();
}

const PLACES = ["container", "pod"];

export const CONTAINED_TRACK = {
  atOnce: 2,
  promises: {
    "a task in a container or a pod ran each step once, and landed once": PLACES.map(workAndLand),
    "lanes in containers or pods were merged": PLACES.map(split),
    "a chat in a container or a pod heard no turn twice": PLACES.map(chat),
    "a task outlived its pod": [evict],
  },
};
