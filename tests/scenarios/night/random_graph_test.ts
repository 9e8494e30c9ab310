// Set GRAPH_RUNS and GRAPH_SEED to search further.
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { inDependencyOrder, waitsOnPerson } from "../../../src/task/dependencies.ts";
import { seeded } from "../../chaos/random.ts";
import { startApp } from "../../kit/app.ts";
import { release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { outcome, tip } from "../landing/support.ts";
import { job } from "./support.ts";

const FIRST_SEED = Number(Deno.env.get("GRAPH_SEED") ?? 1);
const RUNS = Number(Deno.env.get("GRAPH_RUNS") ?? 2);
const [TASKS, MOVES] = [6, 16];

/** Adds a line to the task's own file, with all that it sees of the others'. It can run twice. */
const write = (line) =>
  `f=t$VINCENT_TASK_ID; touch $f; grep -qx "$f ${line}" $f || echo "$f ${line}" >> $f; ` +
  "cat t[0-9]* | sort -u > saw$VINCENT_TASK_ID";

const MOVE = {
  release: (app, task) => release(app, `go-${task.id}`),
  revise: (app, task, n) => app.api("POST", `${task.path}/follow_up`, { run: write(`v${n}`) }),
  land: (app, task) => app.api("POST", `${task.path}/land`),
  sync: (app, task) => app.api("POST", `${task.path}/sync`),
  cancel: (app, task) => app.api("POST", `${task.path}/cancel`),
  kill: (app) => app.crashAndRestart(),
};
const LIKELY = ["release", "revise", "revise", "revise", "land", "land", "sync", "sync"];

for (let seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
  Deno.test(`random graph ${seed}: none starts early, waits in silence, or lands twice or too soon`, async () => {
    await using app = await startApp();
    const start = tip(app);
    const tasks = await addGraph(app, seeded(seed, "graph"));
    await disturb(app, tasks, seeded(seed, "moves"));
    for (const task of tasks) release(app, `go-${task.id}`);
    const rested = await untilStill(app);
    assertWaitsAreTrue(rested);

    for (const { id } of inDependencyOrder(rested.filter(({ to_review }) => to_review))) {
      await app.api("POST", `/v1/tasks/${id}/land`);
      await outcome(app.task(id));
    }
    const ended = await untilStill(app);
    const left = ended.filter(({ to_review, waits_for }) => to_review && waits_for.length === 0);
    assert.deepEqual(left.map(({ id, land_failure }) => [id, land_failure]), []);
    await assertNoneStartedEarly(app, ended);
    assertLandedInOrder(app, start, ended);
  });
}

async function addGraph(app, random) {
  const tasks = [];
  for (let id = 1; id <= TASKS; id++) {
    const after = tasks.filter(() => random.between(0, 1) < 0.4);
    const script = `${waitFor(`go-${id}`)}; ${write("v0")}`;
    const commits = random.pick(["", "; git add -A; git commit -qm Work || true"]);
    tasks.push(await job(app, script + commits, { after, land: random.between(0, 1) < 0.3 }));
    if (random.between(0, 1) < 0.7) release(app, `go-${id}`);
  }
  return tasks;
}

/** Each move comes after some more events, so it meets the daemon in the middle of its work. */
async function disturb(app, tasks, random) {
  const names = [
    "kill",
    "kill",
    "cancel",
    ...Array.from({ length: MOVES - 3 }, () => random.pick(LIKELY)),
  ];
  const shuffled = names.map((name) => [random.between(0, 1), name]).sort(([a], [b]) => a - b);
  for (const [n, [, name]] of shuffled.entries()) {
    const [before, changes] = [await standing(app), random.pick([0, 1, 1])];
    await until("a change", async () => {
      const now = await standing(app);
      return changes === 0 || now.key !== before.key || !now.tasks.some(isMovingFreely(app));
    });
    const { status = 200, body } = await MOVE[name](app, random.pick(tasks), n) ?? {};
    assert.ok(status < 500, JSON.stringify(body));
  }
}

async function standing(app) {
  const tasks = (await app.ok("GET", "/v1/tasks")).reverse();
  return { tasks, key: String(tasks.map((task) => [task.decision, task.landing?.phase])) };
}

const isMovingFreely = (app) => (task) =>
  task.landing || (task.state === "running" && isReleased(app, task));

function isReleased(app, { id }) {
  return [...Deno.readDirSync(app.scratch)].some(({ name }) => name === `go-${id}`);
}

function untilStill(app) {
  let tasks;
  const isStill = ({ state, landing, land_due, waits_for }) =>
    !landing && !land_due && state !== "running" &&
    (state !== "queued" || waits_for.some(waitsOnPerson)) &&
    waits_for.every(({ reason }) => reason !== "landing");
  const describe = () =>
    `all to rest or say why not: ${JSON.stringify(tasks.map((t) => [t.id, t.state, t.waits_for]))}`;
  let last;
  return until(describe, async () => {
    const now = await standing(app);
    const isSame = now.key === last;
    [tasks, last] = [now.tasks, now.key];
    return isSame && tasks.every(isStill) && tasks;
  });
}

function assertWaitsAreTrue(tasks) {
  assert.deepEqual(tasks.filter(({ state }) => state === "blocked").map((t) => t.block_detail), []);
  for (const { id, state, queued_reason, waits_for } of tasks) {
    if (state !== "queued") continue;
    assert.equal(queued_reason, "dependency");
    for (const { task_id, reason } of waits_for.filter(waitsOnPerson)) {
      assert.equal(tasks[task_id - 1].state, reason, `what task ${id} says of task ${task_id}`);
    }
  }
}

/** When a task took its first slot, each before it was done, or had landed what it had. */
async function assertNoneStartedEarly(app, tasks) {
  await app.stop();
  using db = new DatabaseSync(`${app.dataDir}/vincent.db`, { readOnly: true });
  const [states, started] = [new Map(), new Set()];
  for (const { type, task_id, payload } of db.prepare("SELECT * FROM events ORDER BY id").all()) {
    const { to, on_base } = JSON.parse(payload);
    if (type === "task.landed" || on_base) states.set(task_id, "done");
    if (type !== "task.state_changed") continue;
    // A follow-up that is cancelled leaves a task that had finished.
    states.set(task_id, to === "aborted" && tasks[task_id - 1].current_step > 0 ? "ended" : to);
    if (to !== "running" || started.has(task_id)) continue;
    started.add(task_id);
    for (const id of tasks[task_id - 1].after) {
      assert.match(states.get(id) ?? "queued", /done|ended/, `task ${id} when ${task_id} started`);
    }
  }
}

/** Each commit holds one task's work, and all that the task had seen of others is there by then. */
function assertLandedInOrder(app, start, tasks) {
  const commits = app.git(["rev-list", "--reverse", `${start}..main`]).split("\n").filter(Boolean);
  const seen = new Set();
  for (const commit of commits) {
    const id = /Vincent-Task: (\d+)/.exec(app.git(["log", "-1", "--format=%B", commit]))[1];
    const files = app.git(["diff", "--name-only", `${commit}^`, commit]).split("\n");
    assert.deepEqual(files.filter((file) => file !== `t${id}` && file !== `saw${id}`), []);
    const patch = app.git(["diff", `${commit}^`, commit, "--", `t${id}`]);
    assert.doesNotMatch(patch, /^-t/m);
    for (const [, line] of patch.matchAll(/^\+(t.*)$/gm)) {
      assert.ok(!seen.has(line), `"${line}" landed twice`);
      seen.add(line);
    }
    const saw = app.git(["ls-tree", commit, `saw${id}`]) && app.git(["show", `${commit}:saw${id}`]);
    const needed = saw.split("\n").filter(Boolean);
    assert.deepEqual(needed.filter((line) => !seen.has(line)), [], `what task ${id} needs`);
  }
  for (const { id, landed_sha, after, current_step } of tasks) {
    if (!landed_sha || current_step === 0) continue;
    const saw = app.git(["show", `main:saw${id}`]);
    for (const earlier of after) assert.match(saw, new RegExp(`^t${earlier} `, "m"));
  }
}
