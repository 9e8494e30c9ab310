import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { rewriteHistory } from "../../kit/history.ts";
import { command } from "../../kit/steps.ts";
import { launchBrowser } from "../kit/browser.ts";
import { assertInert, MARKUP } from "../kit/markup.ts";
import assert from "node:assert/strict";

const [HOUR, DAY] = [3_600_000, 86_400_000];

/** Far from UTC, with no summer time, and where midnight will not pass during the test. */
const [ZONE, OFFSET] = new Date().getUTCHours() === 14
  ? ["Pacific/Honolulu", -10 * HOUR]
  : ["Asia/Tokyo", 9 * HOUR];
const MIDNIGHT = Math.floor((Date.now() + OFFSET) / DAY) * DAY - OFFSET;

const WORKERS = [["claude", "opus"], ["claude", "sonnet"], ["codex", MARKUP], ["claude", null]];
const REASONS = ["check_failed", "timeout", "check_failed", "agent_error", "check_failed"];
const WORDS = {
  check_failed: "the check failed",
  timeout: "it ran out of time",
  agent_error: "the agent failed",
};

/** Attempts over 40 days, at all hours. Codex reports no cost, nor does an interrupted attempt. */
const HISTORY = Array.from({ length: 120 }, (_, step) => {
  const [agent, model] = WORKERS[step % 4];
  const states = step % 23 === 0
    ? ["interrupted", "succeeded"]
    : step % 7 < 2
    ? ["failed", "succeeded"]
    : ["succeeded"];
  return states.map((state, at) => ({
    step,
    attempt: at + 1,
    task: step % 5 < 3 ? 1 : 2,
    agent,
    model,
    state,
    isFirstTry: state === "failed" || state === "succeeded" && states[0] !== "failed",
    checkedBy: step % 11 === 3 || state === "interrupted" ? null : "project",
    reason: state === "failed" ? REASONS[step % 5] : null,
    daysAgo: 1 + step * step % 41,
    hour: step * 5 % 24,
    cents: agent === "codex" || state === "interrupted" ? null : 20 + step * 37 % 190,
    seconds: 70 + step * 53 % 600,
  }));
}).flat();

async function plantHistory(app) {
  for (const title of ["One", "Two"]) {
    await (await app.addTask({ title, steps: [command("only", "true")] })).reaches("done");
  }
  const [chat, subagent] = [await startChat(app), await startChat(app)];
  await rewriteHistory(app, (db) => plantRuns(db, chat, subagent));
}

function plantRuns(db, chat, subagent) {
  const insert = db.prepare(
    `INSERT INTO runs (task_id, step_index, step_id, iteration, attempt, step_name, step_type,
       state, agent, model, failure_reason, cost_usd, started_at, finished_at, checked_by)
     VALUES (?, 9, 'work', ?, ?, 'work', 'agent', ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  db.exec("BEGIN");
  for (const { task, step, attempt, state, agent, model, reason, cents, ...more } of HISTORY) {
    const start = MIDNIGHT - more.daysAgo * DAY + more.hour * HOUR;
    const [cost, end] = [cents && cents / 100, start + more.seconds * 1000];
    insert.run(task, step, attempt, state, agent, model, reason, cost, start, end, more.checkedBy);
  }
  const turn = db.prepare(
    `INSERT INTO runs (kind, step_type, chat_id, attempt, state, rendered_prompt, cost_usd, started_at,
       finished_at, agent) VALUES ('turn', 'agent', ?1, ?2, 'succeeded', 'Hello', ?3, ?4, ?4, 'claude')`,
  );
  turn.run(chat.id, 1, 4, MIDNIGHT - 7 * DAY);
  turn.run(chat.id, 2, 0.5, MIDNIGHT - 6 * DAY);
  turn.run(chat.id, 3, null, MIDNIGHT);
  turn.run(subagent.id, 1, null, MIDNIGHT);
  db.exec(
    `INSERT INTO subagents VALUES (${subagent.id}, 'session:default', NULL, 0, NULL); COMMIT`,
  );
}

const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);

/** What the page must say of `rows`, worked out with none of the product's code. */
function expectedOf(rows) {
  const unknown = rows.filter(({ cents }) => cents === null).length;
  const firsts = rows.filter(({ isFirstTry, checkedBy }) => isFirstTry && checkedBy);
  const passes = firsts.filter(({ state }) => state === "succeeded").length;
  const judged = rows.filter(({ state }) => state !== "interrupted");
  const mean = Math.round(sum(judged, "seconds") / judged.length);
  const spend = unknown === rows.length ? "Unknown" : `$${(sum(rows, "cents") / 100).toFixed(2)}`;
  const rate = `${Math.round(100 * passes / firsts.length)}%`;
  const time = `${Math.floor(mean / 60)}m${mean % 60}s`;
  return {
    cells: [unknown && spend !== "Unknown" ? `${spend} + ${unknown} unknown` : spend, rate, time],
    figures: [
      `${spend} ${rows.length} attempts${unknown ? `, ${unknown} of unknown cost` : ""}`,
      `${rate} ${passes} of ${firsts.length} checked first tries`,
      `${time} per attempt`,
    ],
  };
}

Deno.test("the figures of Insights equal those worked out from a known history", async (t) => {
  await using app = await startApp();
  await plantHistory(app);
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { timezoneId: ZONE });
  const within = (days) => HISTORY.filter(({ daysAgo }) => daysAgo < days);
  const under = (name) => page.getByRole("heading", { name, exact: true });
  const panel = (name) => page.locator(".panel", { has: under(name) });
  const figures = (scope) => scope.locator("dt + dd").allTextContents();
  async function assertGroups(by, rows, nameOf) {
    await under(`By ${by}`).waitFor();
    assert.deepEqual(await figures(panel("All tasks")), expectedOf(rows).figures);
    const groups = Map.groupBy(rows, nameOf);
    assert.equal(await page.locator(".insights-group").count(), groups.size);
    for (const [name, own] of groups) {
      const shown = await figures(page.locator(".insights-group", { has: under(name) }));
      assert.deepEqual(shown, expectedOf(own).figures, name);
    }
  }
  const days = [...Map.groupBy(within(30), ({ daysAgo }) => daysAgo)].sort(([a], [b]) => b - a);

  await t.step("by agent over 30 days, where a cost that nobody reported is unknown", async () => {
    await page.getByRole("link", { name: "Insights" }).click();
    await assertGroups("agent", within(30), ({ agent }) => agent);
    assert.deepEqual(await figures(panel("Besides tasks")), [
      "$4.50 3 turns, 1 of unknown cost",
      "Unknown 1 turn, 1 of unknown cost",
    ]);
    const failed = Map.groupBy(within(30).filter(({ reason }) => reason), ({ reason }) => reason);
    assert.deepEqual(
      await panel("Why attempts failed").getByRole("listitem").allTextContents(),
      [...failed].sort(([a, x], [b, y]) => y.length - x.length || a.localeCompare(b))
        .map(([reason, rows]) => `${WORDS[reason]} ${rows.length}`),
    );
    await page.assertAccessible();
  });

  await t.step("each bar stands on its day, as tall as that day's share", async () => {
    const chart = panel("All tasks").getByRole("img", { name: /^Spend by day. Lowest \$/ });
    const bars = await chart.locator("rect.chart-mark").evaluateAll((all) =>
      all.map(({ x, height }) => [x.baseVal.valueInSpecifiedUnits, height.baseVal.value])
    );
    const priced = days.map(([ago, rows]) => [29 - ago, sum(rows, "cents")]).filter(([, c]) => c);
    const [tallest, most] = [bars, priced].map((all) => Math.max(...all.map(([, y]) => y)));
    assert.deepEqual(
      bars.map(([x, height]) => [Math.floor(x * 0.3), Math.round(height / tallest * most)]),
      priced,
    );
    const short = days.filter(([, rows]) => rows.some(({ cents }) => cents === null));
    assert.equal(await chart.getByText("?").count(), short.length);
  });

  await t.step("the table has each of the browser's own days", async () => {
    await page.push("Tables");
    await page.getByRole("table").first().waitFor();
    const shown = await panel("All tasks").locator("tbody tr").evaluateAll((rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.textContent))
    );
    const format = { timeZone: ZONE, month: "short", day: "numeric" };
    const nameOf = (ago) => new Date(MIDNIGHT - ago * DAY).toLocaleDateString("en-US", format);
    assert.deepEqual(shown, days.map(([ago, rows]) => [nameOf(ago), ...expectedOf(rows).cells]));
    await page.push("7 days");
    await page.shows("2 turns, 1 of unknown cost");
    await page.assertAccessible();
  });

  await t.step("other periods and groupings have their own address", async () => {
    await page.push("Model");
    await under("By model").waitFor();
    await page.reload();
    await assertGroups("model", within(7), ({ model }) => model ?? "Agent's default");
    await assertInert(page);
    await page.visit("/insights?since=all&by=workflow");
    await assertGroups("workflow", HISTORY, ({ task }) => `flow-${task}`);
    await app.ok("POST", "/v1/projects", { path: app.makeRepo("other") });
    await page.getByLabel("Project").selectOption("other");
    await page.shows("No task has run an agent in this period");
    page.assertClean();
  });
});
