import { run, turnsEnded } from "../delegation/support.ts";
import { startApp } from "../kit/app.ts";
import { startChat } from "../kit/chat.ts";
import { rewriteHistory } from "../kit/history.ts";
import { agent, command } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import assert from "node:assert/strict";

const DAY = 86_400_000;
const dayAgo = (days) => new Date(Date.now() - days * DAY).toISOString().slice(0, 10);

Deno.test("statistics equal what a known history adds up to", async (t) => {
  await using app = await startApp({
    agent: [{ cost: 0.25, tokens: 1000 }, { cost: 0.5, tokens: 2000 }, "hang", { cost: 1 }],
  });
  assert.match((await app.cli(["stats"])).stdout, /^no task has run an agent since /);

  const passesSecondTime = 'test -e "$SCRATCH/seen" || { touch "$SCRATCH/seen"; false; }';
  const retried = await app.addTask({
    model: "opus",
    steps: [agent("fix", "Fix it", { check: passesSecondTime, max_retries: 1 })],
  });
  await retried.reaches("done");
  const crashed = await app.addTask({
    steps: [agent("fix", "Fix it", { check: "true" }), command("test", "false")],
  });
  await until("the third call", () => app.agentCalls().length === 3);
  await app.crashAndRestart();
  await crashed.blocks("nonzero_exit");
  const commandFailures = (await crashed.attempts()).filter((state) => state === "failed").length;

  await rewriteHistory(app, (db) => {
    const move = db.prepare(
      "UPDATE runs SET started_at = ?1, finished_at = ?1 + ?2, input_wait_ms = ?3 WHERE id = ?4",
    );
    const lateOn = (days) => Date.parse(`${dayAgo(days)}T23:30:00Z`);
    move.run(lateOn(5), 10_000, 0, 1);
    move.run(lateOn(5) + 20_000, 90_000, 70_000, 2);
    move.run(lateOn(3), 500_000, 0, 3);
    move.run(lateOn(2), 60_000, 0, 4);
  });

  await t.step("an interrupted attempt has an unknown cost and is no first try", async () => {
    const stats = await app.ok("GET", "/v1/stats");
    assert.deepEqual(stats.total, {
      attempts: 4,
      cost_usd: 1.75,
      cost_unknown: 1,
      input_tokens: 3100,
      output_tokens: 60,
      first_tries: 2,
      first_try_passes: 1,
      first_try_rate: 0.5,
      mean_duration_ms: 30_000,
    });
    assert.deepEqual(stats.groups.map(({ name }) => name), ["claude"]);
    assert.deepEqual(
      stats.groups[0].series.map((point) => [point.period, point.cost_usd, point.first_try_rate]),
      [[dayAgo(5), 0.75, 0], [dayAgo(3), null, null], [dayAgo(2), 1, 1]],
    );
    assert.deepEqual(stats.series, stats.groups[0].series);
    assert.equal(stats.periods.length, 30);
    assert.deepEqual(
      Object.fromEntries(stats.failures.map(({ reason, count }) => [reason, count])),
      { check_failed: 1, nonzero_exit: commandFailures },
    );
  });

  await t.step("they can be grouped, narrowed and counted in local days", async () => {
    const groups = async (query) => (await app.ok("GET", `/v1/stats?${query}`)).groups;
    const costs = async (query) => (await groups(query)).map((g) => [g.name, g.total.cost_usd]);
    assert.deepEqual(await costs("by=model"), [["", 1], ["opus", 0.75]]);
    assert.deepEqual(await costs("by=workflow"), [["flow-2", 1], ["flow-1", 0.75]]);
    assert.deepEqual(await costs(`since=${dayAgo(4)}T00:00:00Z`), [["claude", 1]]);
    assert.deepEqual(await costs("since=2999-01-01T00:00:00Z"), []);
    assert.equal((await groups("tz=Asia/Tokyo"))[0].series[0].period, dayAgo(4));

    const other = await app.ok("POST", "/v1/projects", { path: app.makeRepo("other") });
    assert.deepEqual(await costs(`project_id=${other.id}`), []);
    assert.deepEqual(await costs(`project_id=${app.project.id}`), [["claude", 1.75]]);
    await app.refused(404, "GET", "/v1/stats?project_id=99");
    assert.match((await app.refused(400, "GET", "/v1/stats?tz=Mars")).message, /"Mars"/);
  });

  await t.step("the command prints them", async () => {
    const { stdout } = await app.cli(["stats", "--by", "model", "--since", "7d"]);
    assert.match(stdout, /^opus +2 +0% \(0\/1\) +15s +3000 in \/ 40 out +\$0\.7500$/m);
    assert.match(stdout, /^total +4 +50% \(1\/2\) +30s .* \$1\.7500 \+ 1 unknown$/m);
    assert.match(stdout, /^the check failed +1$/m);
  });

  await t.step("chats and subagents are counted apart from tasks and each other", async () => {
    app.scriptAgent([
      { when: "Ponder", cost: 0.125, tokens: 300 },
      { when: "Stall", hang: true },
      { when: "Survey", cost: 2, tokens: 700 },
    ]);
    const chat = await startChat(app);
    await chat.say("Ponder");
    await turnsEnded(app, await run(app, "Survey"), 1);
    await chat.send("Stall");
    assert.equal((await app.ok("GET", "/v1/stats")).chats.turns, 1, "a running turn is left out");
    await chat.act("cancel");
    await chat.settles();

    const { total, chats, subagents } = await app.ok("GET", "/v1/stats");
    assert.equal(total.cost_usd, 1.75);
    assert.deepEqual([chats, subagents], [
      { turns: 2, cost_usd: 0.125, cost_unknown: 1, input_tokens: 300, output_tokens: 20 },
      { turns: 1, cost_usd: 2, cost_unknown: 0, input_tokens: 700, output_tokens: 20 },
    ]);
    const none = { turns: 0, cost_usd: null, cost_unknown: 0, input_tokens: 0, output_tokens: 0 };
    for (const query of ["project_id=2", "since=2999-01-01T00:00:00Z"]) {
      const stats = await app.ok("GET", `/v1/stats?${query}`);
      assert.deepEqual([stats.chats, stats.subagents], [none, none]);
    }
    const { stdout } = await app.cli(["stats"]);
    assert.match(stdout, /^chats +2 +300 in \/ 20 out +\$0\.1250 \+ 1 unknown$/m);
    assert.match(stdout, /^subagents +1 +700 in \/ 20 out +\$2\.0000$/m);
  });

  await t.step("a long history is read whole, and charted by the week", async () => {
    await rewriteHistory(app, (db) =>
      db.prepare(
        `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
         INSERT INTO runs (task_id, step_index, step_id, iteration, attempt, step_name,
           step_type, state, agent, started_at, finished_at)
         SELECT 1, 9, 'old', i, 1, 'old', 'agent', 'succeeded', 'codex', ?1, ?1 FROM n`,
      ).run(Date.now() - 200 * DAY));
    const stats = await app.ok("GET", "/v1/stats?since=1970-01-01T00:00:00Z");
    const { total, series } = stats.groups.find(({ name }) => name === "codex");
    assert.deepEqual([total.attempts, total.cost_usd, total.cost_unknown], [2500, null, 2500]);
    assert.equal(stats.unit, "week");
    assert.equal(series[0].period, stats.periods[0]);
    assert.equal(new Date(stats.periods[0]).getUTCDay(), 1);
    assert.match((await app.cli(["stats", "--since", "365d"])).stdout, /^codex .* unknown$/m);
  });
});

Deno.test("an attempt that nothing checked is in no pass rate", async () => {
  await using app = await startApp();
  await (await app.addTask({ steps: [agent("fix", "Fix it")] })).reaches("done");
  const { attempts, first_tries, first_try_rate } = (await app.ok("GET", "/v1/stats")).total;
  assert.deepEqual([attempts, first_tries, first_try_rate], [1, 0, null]);
});

Deno.test("spend outlives its task, its chat and its project, and an import adds none", async () => {
  await using app = await startApp({ agent: [{ cost: 0.5, tokens: 1000 }] });
  const task = await app.addTask({ model: "opus", steps: [agent("fix", "Fix it")] });
  await task.reaches("done");
  await task.act("archive");
  const chat = await startChat(app);
  await chat.say("Ponder");
  await chat.act("archive");
  const path = `${app.scratch}/backup.tar.gz`;
  await app.json(["daemon", "backup", path]);
  const holds = async () => {
    const { groups: [{ name, total }], chats } = await app.ok("GET", "/v1/stats?by=model");
    assert.deepEqual(
      [name, total.attempts, total.cost_usd, total.input_tokens, chats.cost_usd],
      ["opus", 1, 0.5, 1000, 0.5],
    );
    assert.equal((await app.ok("GET", "/v1/info")).spent_today_usd, 1);
  };

  await app.ok("DELETE", task.path);
  await app.ok("DELETE", `/v1/chats/${chat.id}`);
  await holds();
  await app.ok("POST", "/v1/tasks/import", { path, task_id: task.id });
  await holds();
  await app.ok("DELETE", `/v1/projects/${app.project.id}`);
  await holds();
});
