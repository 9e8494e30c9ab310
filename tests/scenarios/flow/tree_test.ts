import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { agent, commitFile, gate, release, waitFor } from "../../kit/steps.ts";
import { ended, pidIn, until } from "../../kit/wait.ts";
import { fanOut, lane, mergedLanes, once, released } from "./kit/steps.ts";

const nested = (id, lanes) => ({ id, steps: [fanOut("inner", lanes)] });
const waiting = (id, more) => ({
  id,
  steps: [gate("wait"), once("work", commitFile(id))],
  ...more,
});

function rollup(task, isReached) {
  return until(`the lanes of task ${task.id} to match ${isReached}`, async () => {
    const { children } = await task.get();
    return children && isReached(children) && children;
  });
}

Deno.test("a tree of tasks with max_parallel_tasks: 1", async (t) => {
  await using app = await startApp({ config: { max_parallel_tasks: 1 }, agent: [{ cost: 0.25 }] });
  const split = (lanes, more) => app.addTask({ steps: [fanOut("split", lanes, more)] });

  await t.step("a three-level fan-out finishes", async () => {
    const task = await split([
      nested("a", [nested("b", [lane("c"), lane("d", undefined, { needs: "c" })]), lane("e")]),
      lane("f"),
    ]);
    const { children } = await task.reaches("done");
    assert.deepEqual(children.by_state, { done: 6 });
    assert.equal(app.git(["ls-files"], task.worktree), "README.md\nc\nd\ne\nf");
  });

  await t.step("the rollup and its events cover every depth", async () => {
    const spend = agent("spend", "Spend.");
    const task = await app.addTask({
      steps: [
        spend,
        fanOut("split", [
          nested("a", [{ id: "deep", steps: [spend, gate("wait")] }]),
          lane("bad", "exit 1"),
          lane("good"),
        ]),
      ],
    });
    const children = await rollup(task, ({ awaiting_gate }) => awaiting_gate.length > 0);
    const [a, bad] = await task.lanes(3);
    const [deep] = await a.lanes(1);
    assert.deepEqual(children, {
      total: 4,
      settled: 1,
      by_state: { awaiting_children: 1, awaiting_gate: 1, blocked: 1, done: 1 },
      blocked: [bad.id],
      awaiting_gate: [deep.id],
      cost_usd: 0.25,
      cost_incomplete: false,
    });

    await using events = await app.events("/v1/events?types=task.children_changed", 0);
    const told = (ancestor) =>
      events.frames.filter(({ data }) => data.task_id === ancestor.id)
        .flatMap(({ data: { payload } }) => payload.child_id === deep.id ? payload.to_state : []);
    await events.sees(() => told(task).length >= 3 && told(a).length >= 3);
    assert.deepEqual([told(task), told(a)], Array(2).fill(["queued", "running", "awaiting_gate"]));
  });

  await t.step("one retry of the root re-admits blocked lanes at every depth", async () => {
    const stuck = (id) => lane(id, `${released("unstuck")} && ${commitFile(id)}`);
    const task = await split([stuck("a"), nested("b", [stuck("c"), nested("d", [stuck("e")])])]);
    await rollup(task, ({ blocked }) => blocked.length === 3);
    await app.refused(400, "POST", `${task.path}/retry`, { paused: true });
    release(app, "unstuck");
    const { state, retried_descendants } = await task.act("retry");
    assert.deepEqual([state, retried_descendants], ["awaiting_children", 3]);
    await task.reaches("done");
    assert.deepEqual(await task.history(), ["split succeeded"]);
  });

  await t.step("cancel ends the tree deepest first, and archive then clears it", async () => {
    const busy = lane("busy", `touch dirt; echo $$ > $SCRATCH/busy; ${waitFor("never")}`);
    const task = await split([lane("fine"), nested("mid", [busy, lane("queued")])]);
    const pid = await pidIn(`${app.scratch}/busy`);
    const [fine, mid] = await task.lanes(2);
    const leaves = await mid.lanes(2);
    await using events = await app.events("/v1/events?types=task.state_changed");
    await task.act("cancel");
    await ended(pid);
    await events.sees(({ data }) => data.task_id === task.id);
    assert.deepEqual(
      events.frames.map(({ data }) => [data.task_id, data.payload.to]),
      [...leaves, mid, task].map(({ id }) => [id, "aborted"]),
    );
    assert.deepEqual(await task.history(), ["split interrupted canceled"]);

    const { details } = await app.refused(409, "POST", `${task.path}/archive`);
    assert.equal(details.reason, "worktree_dirty");
    await task.act("archive", { force: true });
    assert.deepEqual((await task.get()).children.by_state, { archived: 4 });
    assert.ok([task, fine, mid, ...leaves].every(({ worktree }) => !exists(worktree)));
    assert.equal(app.git(["show", `${(await fine.get()).branch_name}:fine`]), "fine");
    assert.equal((await app.refused(409, "DELETE", task.path)).details.reason, "has_lanes");
  });

  await t.step("archive is refused while a descendant is unsettled", async () => {
    const task = await split([lane("a")]);
    await task.reaches("done");
    app.writeWorkflow("gated", [gate("wait")]);
    await (await task.lanes(1))[0].act("follow_up", { workflow: "gated" });
    await app.refused(409, "POST", `${task.path}/archive`, { force: true });
    assert.ok(exists(task.worktree));
  });

  await t.step("a cancelled lane fails the round until it is dropped", async () => {
    const lanes = [lane("a"), waiting("b"), lane("c", undefined, { needs: "b" })];
    const task = await split(lanes, { max_retries: 1 });
    const [, b] = await task.lanes(2);
    await b.act("cancel");
    assert.match((await task.blocks("lane_failed")).block_detail, /"b"/);
    assert.deepEqual(await task.history(), Array(2).fill("split failed lane_failed"));
    assert.deepEqual(mergedLanes(task), []);

    assert.equal((await task.act("retry")).retried_descendants, 0);
    await task.blocks("lane_failed");
    await app.refused(400, "POST", `${task.path}/retry`, { drop_lanes: ["nobody"] });
    await task.act("retry", { drop_lanes: ["b"] });
    await task.reaches("done");
    assert.deepEqual(mergedLanes(task), ["a", "c"]);
  });

  await t.step("eagerly, a failed lane keeps earlier merges, and the others carry on", async () => {
    const lanes = [lane("a"), waiting("b", { needs: "a" }), waiting("c"), waiting("d")];
    const task = await split([...lanes, lane("e", released("e"))], { schedule: "eager" });
    const [, b, c, d, e] = await task.lanes(5);
    await rollup(task, ({ awaiting_gate, blocked }) => awaiting_gate.length + blocked.length === 4);
    await b.act("cancel");
    await task.blocks("lane_failed");
    await c.act("approve");
    await c.reaches("done");
    assert.deepEqual(mergedLanes(task), ["a"]);

    await task.act("retry", { drop_lanes: ["b", "d"], paused: true });
    assert.deepEqual([(await d.get()).state, (await e.get()).state], ["aborted", "paused"]);
    release(app, "e");
    await task.act("resume");
    await e.act("resume");
    await task.reaches("done");
    assert.deepEqual(mergedLanes(task), ["a", "c"]);
  });

  await t.step("a parent re-admitted while its lanes are still queued parks", async () => {
    const task = await split([lane("a", "touch .env")]);
    const [a] = await task.lanes(1);
    await task.blocks("lane_failed");

    const hog = await app.addTask({ steps: [once("hog", waitFor("hog"))] });
    await hog.runs("hog");
    await a.act("follow_up", { run: `rm .env && ${commitFile("a")}` });
    await task.act("retry");
    await using events = await app.events(`${task.path}/events`);
    release(app, "hog");
    await events.sees(({ data }) => data.payload?.to === "done");
    assert.deepEqual(
      events.frames.flatMap(({ data }) => data.payload?.to ?? []),
      ["running", "awaiting_children", "queued", "running", "done"],
    );
    assert.deepEqual(mergedLanes(task), ["a"]);
  });
});
