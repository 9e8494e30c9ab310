import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { rewriteHistory } from "../../kit/history.ts";
import { agent, command } from "../../kit/steps.ts";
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

/** Turns of a chat and of a subagent, which leave the model to claude. */
const TURNS = [["chats", 7, 400], ["chats", 6, 50], ["chats", 0, null], ["subagents", 0, null]]
  .map(([spender, daysAgo, cents]) => ({ spender, daysAgo, cents, agent: "claude" }));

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
  TURNS.forEach(({ spender, daysAgo, cents }, at) => {
    const { id } = spender === "chats" ? chat : subagent;
    turn.run(id, at + 1, cents && cents / 100, MIDNIGHT - daysAgo * DAY);
  });
  db.exec(
    `INSERT INTO subagents VALUES (${subagent.id}, 'session:default', NULL, 0, NULL); COMMIT`,
  );
}

const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
const spendOf = (rows) =>
  rows.every(({ cents }) => cents === null)
    ? "Unknown"
    : `$${(sum(rows, "cents") / 100).toFixed(2)}`;

/** What the page must say of `rows`, worked out with none of the product's code. */
function expectedOf(rows) {
  const unknown = rows.filter(({ cents }) => cents === null).length;
  const firsts = rows.filter(({ isFirstTry, checkedBy }) => isFirstTry && checkedBy);
  const passes = firsts.filter(({ state }) => state === "succeeded").length;
  const judged = rows.filter(({ state }) => state && state !== "interrupted");
  const mean = Math.round(sum(judged, "seconds") / judged.length);
  const spend = spendOf(rows);
  const rate = firsts.length ? `${Math.round(100 * passes / firsts.length)}%` : "None checked";
  const time = judged.length ? `${Math.floor(mean / 60)}m${mean % 60}s` : "None";
  const split = [...Map.groupBy(rows, ({ spender = "tasks" }) => spender)]
    .map(([spender, own]) => `${spender} ${spendOf(own).toLowerCase()}`);
  if (unknown) split.push(`${unknown} run${unknown > 1 ? "s" : ""} of unknown cost`);
  return {
    cells: [unknown && spend !== "Unknown" ? `${spend} + ${unknown} unknown` : spend, rate, time],
    figures: [
      `${spend} ${split.join(", ")}`,
      `${rate} ${firsts.length ? `${passes} of ${firsts.length} checked first tries` : ""}`,
      `${time} per attempt at a task`,
    ],
  };
}

function headline(rows, noun) {
  const unknown = rows.filter(({ cents }) => cents === null).length;
  return `${spendOf(rows)} ${rows.length} ${noun}, ${unknown} of unknown cost`;
}

Deno.test("the figures of Insights equal those worked out from a known history", async (t) => {
  await using app = await startApp();
  await plantHistory(app);
  await using browser = await launchBrowser();
  const page = await browser.signIn(app, { timezoneId: ZONE });
  const within = (days) => [...HISTORY, ...TURNS].filter(({ daysAgo }) => daysAgo < days);
  const under = (name) => page.getByRole("heading", { name, exact: true });
  const panel = (name) => page.locator(".panel", { has: under(name) });
  const figures = (scope) => scope.locator("dt + dd").allTextContents();
  async function assertGroups(by, rows, nameOf) {
    await under(`By ${by}`).waitFor();
    assert.deepEqual(await figures(panel("Over time")), expectedOf(rows).figures);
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
    assert.deepEqual(await figures(page.locator(".headline")), [
      headline(within(30), "runs"),
      headline(within(30).filter(({ task }) => task), "attempts"),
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
    const chart = panel("Over time").getByRole("img", { name: /^Spend by day. Lowest \$/ });
    const bars = await chart.locator(".chart-bar").evaluateAll((all) =>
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
    const shown = await panel("Over time").locator("tbody tr").evaluateAll((rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.textContent))
    );
    const format = { timeZone: ZONE, month: "short", day: "numeric" };
    const nameOf = (ago) => new Date(MIDNIGHT - ago * DAY).toLocaleDateString("en-US", format);
    assert.deepEqual(shown, days.map(([ago, rows]) => [nameOf(ago), ...expectedOf(rows).cells]));
    await page.push("7 days");
    await page.shows(headline(within(7), "runs"));
    const { stdout } = await app.cli(["stats", "--since", "7d"], { env: { TZ: ZONE } });
    const [, since, spent] = /^spent (since \S+): (\$\d+\.\d\d)00/.exec(stdout);
    assert.equal(spent, spendOf(within(7)), "the command's 7d is the page's 7 days");
    await under(`Spent ${since}`).waitFor();
    await page.assertAccessible();
  });

  await t.step("other periods and groupings have their own address", async () => {
    await page.push("Model");
    await under("By model").waitFor();
    await page.reload();
    await assertGroups("model", within(7), ({ model }) => model ?? "Agent's default");
    await assertInert(page);
    await page.visit("/insights?since=all&by=workflow");
    await assertGroups(
      "workflow",
      within(99),
      ({ task }) => task ? `flow-${task}` : "Chats and subagents",
    );
    const date = (ago) => new Date(MIDNIGHT + OFFSET - ago * DAY).toISOString().slice(0, 10);
    await page.push("Project");
    await page.getByLabel("From").fill(date(10));
    await page.getByLabel("To", { exact: true }).fill(date(7));
    await under(`Spent from ${date(10)} to ${date(7)}`).waitFor();
    await assertGroups("project", within(11).filter(({ daysAgo }) => daysAgo >= 7), () => "repo");
    await app.ok("POST", "/v1/projects", { path: app.makeRepo("other") });
    await page.getByLabel("Project").selectOption("other");
    await page.shows("No agent has run in this period");
    page.assertClean();
  });

  await t.step("a fan-out shows its lanes' cost, and a state finds its lanes", async () => {
    app.scriptAgent([{ when: "First", cost: 0.6 }, { cost: 1.25 }]);
    const lanes = ["First", "Second"].map((prompt) => ({
      id: prompt.toLowerCase(),
      steps: [agent("a", prompt)],
    }));
    const task = await app.addTask({
      title: "Split",
      steps: [{ id: "fan", type: "fan_out", lanes }],
    });
    await task.reaches("done");
    await page.visit(`/tasks/${task.id}`);
    await page.shows("$1.85, of which its lanes $1.85");
    await page.getByRole("link", { name: "Board" }).click();
    const rows = page.locator(".task-row");
    await rows.filter({ hasText: "Split" }).getByText("$1.85").waitFor();
    assert.equal(await rows.count(), 3);
    await page.getByLabel("State").selectOption("Done");
    await rows.filter({ hasText: `lane second of #${task.id}` }).getByText("$1.25").waitFor();

    await page.getByLabel("Select all under Finished").check();
    await page.push("Archive");
    await page.push("Archive them");
    await page.shows("5 tasks archived");
    await page.getByLabel("State").selectOption("Archived");
    await page.getByLabel("Select all under Archived").check();
    await page.push("Delete");
    await page.push("Delete them");
    await page.shows("5 tasks deleted");
    page.assertClean();
  });
});
