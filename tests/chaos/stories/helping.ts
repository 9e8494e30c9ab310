// A person steps in: where a task is stuck, with a file, or with their own hands.
import assert from "node:assert/strict";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { launch } from "../../kit/program.ts";
import { named } from "../load.ts";
import { addTask, Task } from "../task.ts";

let asked = 0;

async function blocks(task, reason) {
  await task.reaches("blocked");
  assert.equal((await task.get()).block_reason, reason, `task ${task.id}`);
}

export async function unstick(user) {
  const task = await addTask(user, "troubled");
  const wasStored = async () => {
    const { state, pause_requested } = await task.get();
    return state === "paused" || pause_requested;
  };
  await user.ok("POST", `${task.path}/pause`, {}, { wasStored });
  writeFile(`${user.stage.scratch}/go/${task.id}`, "");
  await task.reaches("paused");
  await user.ok("PATCH", task.path, { priority: 1 });
  await task.act("resume");
  await task.reaches("awaiting_gate");
  await task.act("reject");
  await blocks(task, "rejected");
  await task.act("skip");
  await blocks(task, "nonzero_exit");
  await task.act("repair", { prompt: "Make it pass.", agent: "stand-in" });
  await blocks(task, "nonzero_exit");
  await task.act("retry");
  await task.reaches("done");

  await task.holds({ files: named("fixed") });
  const succeeded = (await task.get("/steps")).filter(({ state }) => state === "succeeded");
  const ids = succeeded.map(({ step_id }) => step_id).filter((id) => id !== "__setup");
  assert.deepEqual(ids.sort(), ["__repair", "need", "save", "wait"]);
  await task.archive();
}

/** The first call of the agent uses the money up, however often it is cut short. */
export async function raiseCap(user) {
  const task = await addTask(user, "capped");
  await blocks(task, "cost_limit");
  const hasRun = () =>
    user.stage.lines("ledger").some((line) => line.startsWith(`${task.id} more`));
  assert.ok(!hasRun(), `task ${task.id} went past its cap`);
  await task.act("retry", { max_task_cost_usd: 1000 });
  await task.reaches("done");
  assert.ok(hasRun());
  await task.archive();
}

export async function brief(user) {
  const text = `brief-${++asked}`;
  const { id } = await user.ok("POST", "/v1/files?name=brief.txt", text);
  const task = await addTask(user, "briefed", { files: [id] });
  await task.reaches("done");
  await task.holds({ files: { brief: text } });
  await task.archive();
}

/** An attachment whose answer is lost holds the task all the same, until it is resumed. */
export async function attend(user) {
  const task = await addTask(user, "attended");
  await task.reaches("done");
  const isAttached = async () => (await task.get()).attached;
  const detach = () =>
    user.ok("POST", `${task.path}/resume`, {}, { wasStored: async () => !await isAttached() });
  const wasStored = async () => void (await isAttached() && await detach());
  const { cwd } = await user.ok("POST", `${task.path}/attach`, {}, { wasStored });
  writeFile(`${cwd}/by-hand`, "mine\n");
  const moves = task.heard("task.state_changed").length;
  await detach();
  await user.until(`task ${task.id} to go on`, () => task.heard("task.state_changed")[moves]);
  await task.reaches("done");

  assert.ok(exists(`${user.stage.scratch}/checked/${task.id}`), `task ${task.id} went unchecked`);
  assert.equal(await exec(task, ["cat", "by-hand"]), "mine\n");
  await task.archive({ force: true });
}

/** What a program prints where the task's steps run. */
export async function exec(task, argv) {
  const entrance = await task.user.ok("POST", `${task.path}/exec`, { argv });
  const { code, stdout, stderr } = await launch(entrance.argv, entrance).exited;
  assert.equal(code, 0, stderr);
  return stdout;
}

/** The server keeps no sessions, so a client only sends again what was not answered. */
export async function overMcp(user) {
  const call = async (name, args, options) => {
    const request = {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name, arguments: args },
    };
    const headers = { accept: "application/json, text/event-stream" };
    const answer = await user.ok("POST", "/mcp", request, { headers, ...options });
    if (!answer) return undefined;
    const { result } = typeof answer === "string"
      ? JSON.parse(/^data: (.*)/m.exec(answer)[1])
      : answer;
    assert.ok(!result.isError, result.content[0].text);
    return JSON.parse(result.content[0].text);
  };
  const title = `mcp${++asked}x`;
  const body = { project_id: user.stage.project.id, title, workflow: "gated" };
  const { id } = await call("task_create", { body, idempotency_key: title });
  const task = new Task(user, id, "gated");
  await task.reaches("awaiting_gate");
  await call("task_approve", { id }, { wasStored: () => task.state !== "awaiting_gate" });
  await task.reaches("done");
  await task.archive();
  const search = async () => (await call("search", { query: { q: title } })).hits;
  await user.eventually(`task ${id} to be found`, async () => (await search()).length > 0);
  assert.equal((await search()).length, 1);
}
