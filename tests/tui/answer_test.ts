import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { agent } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";

const option = (label) => ({ label });
const questions = [{
  header: "Sessions",
  question: "Which store should they use? A cookie is simplest, but holds only four kilobytes.",
  options: [
    { label: "Cookie", description: "Nothing to run" },
    option("Redis, which needs a server that the deployment does not have"),
  ],
}, { question: "Which browsers?", multiSelect: true, options: ["Firefox", "Safari"].map(option) }];
const LONG = Array.from({ length: 40 }, (_, n) => `step-${n}-of-the-script`).join("\n");

Deno.test("the Answer view", async (t) => {
  const turns = [
    { when: "ask", questions },
    { when: "risk", permission: `echo ${"fine ".repeat(50)}\nrm -rf build` },
    { when: "essay", questions: [{ question: LONG }] },
  ];
  await using app = await startApp({ agent: turns });
  const asking = async (prompt) => {
    const task = await app.addTask({ steps: [agent("work", prompt)] });
    await task.reaches("awaiting_input");
    return task;
  };
  const reply = async (task) => JSON.parse((await task.reaches("done")).steps[0].result_summary);
  const task = await asking("ask");

  await t.step("wraps a question and its options in 60 columns", async () => {
    await using tui = await openTui(app, { columns: 60 });
    tui.press("a");
    await tui.endsWith(
      'task 1 asks 1 of 2 in step "work"  Fix login',
      "",
      "Sessions",
      "Which store should they use? A cookie is simplest, but holds",
      "only four kilobytes.",
      "",
      "❯ 1. Cookie",
      "     Nothing to run",
      "  2. Redis, which needs a server that the deployment does",
      "     not have",
      "  3. Write your own answer…",
      "",
      "enter answer  t write  esc back  : more  ? keys",
    );
  });

  await t.step("takes an option, then ticks with free text, in 140 columns", async () => {
    await using tui = await openTui(app, { columns: 140 });
    tui.press("a");
    await tui.shows(
      `${questions[0].question}\n\n❯ 1. Cookie\n     Nothing to run\n  2. ${
        questions[0].options[1].label
      }\n`,
    );
    assert.match(
      (await app.cli(["task", "show", 1])).stdout,
      /- Cookie\n +Nothing to run\n +- Redis/,
    );
    // What was written for one question outlasts the view, and is offered for no other.
    tui.type("tPostgres\r");
    await tui.shows("Which browsers?");
    tui.press("esc");
    await tui.shows("enter open");
    tui.press("a");
    await tui.shows("Nothing to run");
    tui.press("t");
    await tui.shows("Postgres");
    tui.press("esc");
    await tui.shows("enter answer");
    tui.press("1", "2");
    await tui.shows("❯ 1. [ ] Firefox\n  2. [x] Safari");
    tui.type("tEdge\r");
    await tui.shows("✓ Answered task 1");
    const { answers } = (await reply(task)).updatedInput;
    assert.deepEqual(Object.values(answers), ["Cookie", ["Safari", "Edge"]]);
  });

  await t.step("shows a permission to its end, and allows it only when told", async () => {
    for (const [key, behavior] of [["enter", "deny"], ["1", "allow"], ["3Use make\r", "deny"]]) {
      const task = await asking("risk");
      await using tui = await openTui(app);
      tui.press("a");
      await tui.shows(
        /May it use Bash\?\ncommand: echo (fine\s+){50}rm -rf build\n\n {2}1. Allow\n❯ 2. Deny/,
      );
      if (key === "1") {
        assert.match((await app.cli(["task", "show", task.id])).stdout, /…\n.*\n {4}rm -rf build/);
      }
      tui.press(key);
      const { behavior: given, message = "" } = await reply(task);
      assert.deepEqual([given, message.endsWith("saying: Use make")], [behavior, key[0] === "3"]);
    }
  });

  await t.step("prints what the screen cannot hold, and closes when the request goes", async () => {
    const task = await asking("essay");
    await using tui = await openTui(app, { rows: 16 });
    tui.press("a");
    assert.ok((await tui.shows("all of it is printed above")).includes(LONG));
    await task.act("cancel");
    await tui.shows(/no longer waiting\nenter open/);
  });
});
