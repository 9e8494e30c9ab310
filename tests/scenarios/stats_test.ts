import { rangeOf } from "../../src/engine/stats/range.ts";
import { run, turnsEnded } from "../delegation/support.ts";
import { startApp } from "../kit/app.ts";
import { startChat } from "../kit/chat.ts";
import { rewriteHistory } from "../kit/history.ts";
import { agent, command } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";
import { until } from "../kit/wait.ts";
import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";

const DAY = 86_400_000;
const dayAgo = (days) => new Date(Date.now() - days * DAY).toISOString().slice(0, 10);

Deno.test("statistics equal what a known history adds up to", async (t) => {
  await using app = await startApp({
    agent: [{ cost: 0.25, tokens: 1000 }, { cost: 0.5, tokens: 2000 }, "hang", { cost: 1 }],
  });
  assert.match((await app.cli(["stats"])).stdout, /^no agent has run since /);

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
    const { spend: _, ...ofAttempts } = stats.total;
    assert.deepEqual(ofAttempts, {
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
    const { stdout } = await app.cli(["stats", "--by", "model", "--since", "7d"], {
      env: { TZ: "" },
    });
    assert.match(stdout, /^opus +2 +0% \(0\/1\) +15s$/m);
    assert.match(stdout, /^opus +\$0\.7500 +- +- +3000 in \/ 40 out +\$0\.7500$/m);
    assert.match(stdout, /^total +4 +50% \(1\/2\) +30s$/m);
    assert.match(stdout, /^the check failed +1$/m);
  });

  await t.step("a range is whole days of the asker's zone, its last included", async () => {
    const spent = async (query) => (await app.ok("GET", `/v1/stats?${query}`)).total.spend.cost_usd;
    const day = `since=${dayAgo(5)}&until=${dayAgo(5)}`;
    assert.deepEqual([await spent(day), await spent(`${day}&tz=Asia/Tokyo`)], [0.75, null]);
    assert.deepEqual([await spent("since=5d"), await spent("since=6d")], [1, 1.75]);
    const { periods, failures } = await app.ok("GET", `/v1/stats?since=all&until=${dayAgo(6)}`);
    assert.deepEqual([periods.at(-1), failures], [dayAgo(6), []]);
  });

  await t.step("the headline is all that tasks, chats and subagents spent", async () => {
    app.scriptAgent([
      { when: "Ponder", cost: 0.125, tokens: 300 },
      { when: "Stall", hang: true },
      { when: "Survey", cost: 2, tokens: 700 },
    ]);
    const chat = await startChat(app);
    await chat.say("Ponder");
    await turnsEnded(app, await run(app, "Survey"), 1);
    await chat.send("Stall");
    await until("the turn's agent", () => app.agentCalls().at(-1).prompt.includes("Stall"));
    const during = await app.ok("GET", "/v1/stats");
    assert.deepEqual([during.chats.turns, during.total.spend.chats.runs], [1, 2]);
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
    assert.match(stdout, /^spent since [\d-]{10}: \$3\.8750 \+ 2 unknown$/m);
    assert.match(
      stdout,
      /^claude +\$1\.7500 +\$0\.1250 +\$2\.0000 +4100 in .* \$3\.8750 \+ 2 unk/m,
    );
  });

  await t.step("the terminal UI shows them, for any period and grouping", async () => {
    await using tui = await openTui(app, { columns: 100 });
    tui.press("8");
    await tui.shows("Spent $3.88 + 2 unknown  tasks $1.75  chats $0.13  subagents $2.00");
    await tui.shows(/claude +\$3\.88 \+ 2 unknown +\$1\.75 +\$0\.13 +\$2\.00 +50% \(1\/2\) +30s/);
    tui.press("g", "g");
    await tui.shows(/Chats and subagents +\$2\.13 \+ 1 unknown.*\n +flow-2 +\$1\.00.*\n +flow-1/);
    tui.type(`/dates\r${dayAgo(7)}\r${dayAgo(4)}\r`);
    await tui.shows(`from ${dayAgo(7)} to ${dayAgo(4)}\nSpent $0.75  tasks $0.75\n`);
    tui.type("/dates\rsoon\r\r");
    await tui.shows(/Spent \$0\.75.*"soon" is not a date/s);
  });

  let fanOut;
  await t.step("a fan-out costs what its tree did, and a state finds its lanes", async () => {
    app.scriptAgent([{ when: "Near", cost: 0.6 }, { when: "Deep", cost: 1.25 }, { cost: 0.5 }]);
    const fan = (...lanes) => ({ id: "fan", type: "fan_out", lanes });
    const deep = { id: "deep", steps: [agent("a", "Deep", { check: "false", max_retries: 0 })] };
    const near = { id: "near", steps: [agent("a", "Near")] };
    const steps = [fan(near, { id: "far", steps: [fan(deep)] })];
    await using tui = await openTui(app, { columns: 120 });
    fanOut = await app.addTask({ title: "Split", steps });
    await tui.shows(/ 3 +lanes running 1 blocked .* \$1\.85 .* Split \(2 lanes\)/);
    tui.type("/blocked\r");
    assert.doesNotMatch(await tui.shows(/filter: blocked.* 6 +blocked .* \$1\.25 /s), /2 lanes/);

    assert.match((await app.cli(["task", "ls"])).stdout, /^3 .* \$1\.85 .* Split$/m);
    const blocked = (await app.cli(["task", "ls", "--state", "blocked"])).stdout;
    assert.match(blocked, /^6 +blocked .* \$1\.25 .*\(lane of task 5\)$/m);
    const shown = (await app.cli(["task", "show", 3])).stdout;
    assert.match(shown, /^cost +\$1\.8500, of which its lanes \$1\.8500$/m);
    const { groups } = await app.ok("GET", "/v1/stats?by=workflow");
    assert.equal(groups.find(({ name }) => name === "flow-3").total.spend.cost_usd, 1.85);
  });

  await t.step("every grouping and period adds up to the ledger, repairs included", async () => {
    await crashed.act("repair", { prompt: "Look into it" });
    await until("the repair", async () => (await crashed.get()).tree_cost.cost_usd === 1.5);
    await crashed.reaches("blocked");
    await fanOut.act("cancel");
    await retried.act("archive", { force: true });
    await app.ok("DELETE", retried.path);
    using db = new DatabaseSync(`${app.dataDir}/vincent.db`, { readOnly: true });
    const { usd } = db.prepare("SELECT round(sum(cost_usd), 8) AS usd FROM spend").get();
    assert.equal(usd, 6.225);
    const sum = (shares) => +shares.reduce((sum, each) => sum + each.cost_usd, 0).toFixed(8);
    for (const by of ["agent", "model", "workflow", "project"]) {
      const { total, series, groups } = await app.ok("GET", `/v1/stats?by=${by}`);
      const cuts = [[total], series, groups.map((g) => g.total), groups.flatMap((g) => g.series)];
      for (const spends of cuts.map((cut) => cut.map(({ spend }) => spend))) {
        const parts = ["tasks", "chats", "subagents"].map((of) => sum(spends.map((s) => s[of])));
        assert.deepEqual([sum(spends), ...parts], [usd, 4.1, 0.125, 2], by);
      }
    }
  });

  await t.step("a long history is read whole, and charted by the week", async () => {
    await rewriteHistory(app, (db) =>
      db.prepare(
        `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
         INSERT INTO runs (task_id, step_index, step_id, iteration, attempt, step_name,
           step_type, state, agent, started_at, finished_at)
         SELECT 2, 9, 'old', i, 1, 'old', 'agent', 'succeeded', 'codex', ?1, ?1 FROM n`,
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

Deno.test("a range is read in the asker's zone, across a change of its clocks", () => {
  const now = Date.parse("2030-04-01T22:30:00Z");
  const read = (since, until) =>
    Object.values(rangeOf({ since, until }, now, "Europe/Berlin"))
      .map((time) => time && new Date(time).toISOString().slice(5, 16));
  assert.deepEqual(read("7d"), ["03-26T23:00", undefined]);
  assert.deepEqual(read("1d"), ["04-01T22:00", undefined]);
  assert.deepEqual(read("14d", "7d"), ["03-19T23:00", "03-26T23:00"]);
  assert.deepEqual(read("2030-03-31", " 2030-03-31 "), ["03-30T23:00", "03-31T22:00"]);
  assert.deepEqual(read("2030-04-01 09:00", "12h"), ["04-01T07:00", "04-01T10:30"]);
  assert.deepEqual(read(undefined, "2030-01-30"), ["12-31T23:00", "01-30T23:00"]);
  for (const bad of ["0d", "-1h", "7", "2030-02-30", "1/2/2030", "999999999d"]) {
    assert.throws(() => read(bad), /^VincentError: since: ".*" is not a date/, bad);
  }
  assert.throws(() => read("2030-02-02", "2030-02-01"), /ends before it begins/);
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
    const { groups, chats } = await app.ok("GET", "/v1/stats?by=model");
    const { total } = groups.find(({ name }) => name === "opus");
    assert.deepEqual(
      [total.attempts, total.cost_usd, total.input_tokens, chats.cost_usd],
      [1, 0.5, 1000, 0.5],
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
  await app.ok("POST", "/v1/projects", { path: app.repo });
  const { groups } = await app.ok("GET", "/v1/stats?by=project");
  assert.deepEqual(groups.map((g) => [g.name, g.total.spend.cost_usd]), [["repo (removed)", 1]]);
});
