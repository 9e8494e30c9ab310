import assert from "node:assert/strict";
import { multiplyTask } from "../../scripts/bench/fill.ts";
import { startApp } from "../kit/app.ts";
import { command, gate, release, waitFor } from "../kit/steps.ts";
import { openTui } from "../kit/tui.ts";
import { until } from "../kit/wait.ts";

const workflows = {
  quick: [command("go", "true")],
  review: [command("build", "true"), gate("look")],
  broken: [command("test", "exit 1", { max_retries: 0 })],
};

Deno.test("the board", async (t) => {
  await using app = await startApp({ workflows });
  const add = async (workflow, title, state) => {
    const task = await app.addTask({ workflow, title });
    await task.reaches(state);
    return task;
  };
  const done = await add(
    "quick",
    "日本語のタイトル, and then more than a narrow line holds",
    "done",
  );
  const gated = await add("review", "Fix login", "awaiting_gate");
  const blocked = await add("broken", "Bump the parser", "blocked");

  await t.step("puts who needs a person first, and keeps what fits in 60 columns", async () => {
    await using tui = await openTui(app, { columns: 60 });
    await tui.endsWith(
      "vincent  0/3 slots  claude ✓",
      "",
      "  ID  STATE             STEP  AGE  TITLE",
      "Needs you  2",
      "❯  2  needs review      2/2    1s  Fix login",
      "   3  blocked           1/1    1s  Bump the parser",
      "repo › quick  1",
      "   1  done, no changes  1/1    1s  日本語のタイトル, and th…",
      "",
      "enter open  a approve  v revise  x reject  : more  ? keys",
    );
  });

  await t.step(
    "says more in 140 columns, and follows a resize with nothing left over",
    async () => {
      await using tui = await openTui(app, { columns: 140 });
      const wide = [
        "  ID  STATE             STEP  STATUS              AGE  TITLE",
        "Needs you  2",
        "❯  2  needs review      2/2   look                 1s  Fix login",
        "   3  blocked           1/1   the command failed   1s  Bump the parser",
        "repo › quick  1",
        "   1  done, no changes  1/1                        1s  日本語のタイトル, and then more than a narrow line holds",
        "",
        "enter open  a approve  v revise  x reject  T chat  c cancel  / filter  n new  q quit  : more  ? keys",
      ];
      await tui.endsWith(...wide);
      await tui.resize(60);
      assert.equal((await tui.shows("and th…")).match(/Needs you/g).length, 1);
      await tui.resize(140);
      assert.equal((await tui.endsWith(...wide)).match(/Needs you/g).length, 1);
    },
  );

  await t.step("filters as it is typed, regroups, and remembers a fold", async () => {
    {
      await using tui = await openTui(app);
      tui.type("/bump");
      assert.doesNotMatch(await tui.shows("filter: bump"), /Fix login/);
      tui.press("enter", "esc", "g");
      await tui.shows(/^repo {2}1$.*Grouped by project/ms);
      tui.press("end", "z");
      await tui.shows("❯ repo  1 task folded");
    }
    await using tui = await openTui(app);
    tui.press("g");
    await tui.shows("repo  1 task folded");
    tui.press("end", "enter");
    await tui.shows("日本語");
  });

  await t.step("! goes round the tasks that need a person", async () => {
    await using tui = await openTui(app);
    tui.press("!");
    await tui.shows("Have a look.");
    tui.press("!");
    await tui.shows(/task 3 {2}Bump the parser {2}blocked/);
  });

  await t.step("a bulk action keeps the refused tasks marked", async () => {
    await using tui = await openTui(app);
    tui.press("V", "c");
    await tui.shows("? Cancel 2 tasks?");
    tui.press("y");
    const text = await tui.shows("Cancel: 2 tasks; 1 refused and still marked");
    assert.match(text, /✗ task 1: cannot cancel while it is done/);
    await tui.shows(/1 marked.*● +1 +done/s);
    await Promise.all([gated.reaches("aborted"), blocked.reaches("aborted")]);
  });

  await t.step("archives only on y, asks before discarding work, and deletes", async () => {
    Deno.writeTextFileSync(`${done.worktree}/unsaved.txt`, "work");
    await using tui = await openTui(app);
    tui.type("/#1\r");
    tui.press("A", "enter", "A", "y");
    await tui.shows("Discard for good what only task 1's worktree has?");
    assert.equal((await done.get()).state, "done");
    tui.press("y");
    await tui.shows("✓ Archived task 1");
    tui.press("s");
    await tui.shows(/❯ +1 +archived/);
    tui.press("D", "y", "enter");
    await tui.shows("✓ Deleted task 1");
    await app.refused(404, "GET", done.path);
  });

  await t.step("tells of blocked lanes, and unfolds them", async () => {
    const lanes = [{ id: "api", workflow: "broken" }, { id: "docs", workflow: "quick" }];
    await app.addTask({ title: "Split", steps: [{ id: "fan", type: "fan_out", lanes }] });
    await using tui = await openTui(app);
    await tui.shows(/Needs you {2}1\n. +4 +lanes running 1 blocked .* Split \(2 lanes\)/);
    tui.press("home", "l");
    await tui.shows(/5 +blocked .* └ api\n +6 +done, unchecked .* └ docs/);
  });

  await t.step("shows a loop's pass, a status message and a quota as they change", async () => {
    await using tui = await openTui(app, { columns: 140 });
    const steps = [{ id: "l", type: "loop", count: 3, steps: [command("w", waitFor("go"))] }];
    const task = await app.addTask({ steps });
    await task.runs("w");
    await app.ok("POST", `${task.path}/steps/w/status`, { message: "half way" });
    await tui.shows(/1\/3 slots.*running loop 1\/3 .*half way/s);
    const windows = [{ name: "5h", used_percent: 100, resets_at: "2099-01-02T12:00:00Z" }];
    await app.ok("POST", "/v1/agents/claude/quota", { source: "test", windows });
    await tui.shows(/claude (spent|✓ 100%) → 01-0\d \d\d:\d\d/);
    release(app, "go");
  });

  await t.step("is printed once, whole and plain, without a terminal", async () => {
    const { code, stdout } = await app.cli([]);
    assert.equal(code, 0);
    assert.match(stdout, /^vincent {2}\d\/3 slots.*Needs you.*Split.*Bump the parser/s);
    assert.ok(!stdout.includes("\x1b") && !stdout.includes("❯"));
  });
});

Deno.test("a board of 10,000 tasks has them all, the oldest first if it needs a person", async () => {
  await using app = await startApp({ workflows });
  await app.addTask({ title: "Oldest", paused: true });
  await (await app.addTask({ workflow: "quick" })).reaches("done");
  await app.ok("GET", "/v1/tasks/2?measure=true");
  await app.stop();
  multiplyTask({ data: app.dataDir }, 2, 10_000);
  await app.start();

  await using tui = await openTui(app, { rows: 20 });
  await tui.shows(/❯ +1 +paused .*Oldest\nrepo › quick {2}9999\n/);
  assert.ok(/loading more….*Oldest.*↓ 291 more/s.test(tui.written), "a glimpse came first");
  tui.press("p", "end");
  assert.ok((await tui.shows(/❯ +2 +done/)).split("\n").length <= 20);
  await tui.resize(20, 4);
  tui.press("?", "enter");
  await tui.shows("succeeded");
});

Deno.test("an action on many tasks says how far it is, and can be stopped", async (t) => {
  await using app = await startApp({ workflows });
  const first = await app.addTask({ workflow: "quick" });
  await first.reaches("done");
  await first.act("archive");
  await app.stop();
  multiplyTask({ data: app.dataDir }, 1, 1000);
  await app.start();
  const left = async () => (await app.ok("GET", "/v1/tasks?archived=true")).length;

  await t.step("by esc or ctrl+c in the terminal UI, where the rest stay marked", async () => {
    await using tui = await openTui(app);
    const { client } = tui.ui;
    const [call, held] = [client.call.bind(client), []];
    client.call = async (name, request) => {
      if (name === "task_delete") await new Promise((resolve) => held.push(resolve));
      return await call(name, request);
    };
    const letOneGo = async () => (await until("a deletion", () => held.shift()))();
    tui.press("s", "V");
    await tui.shows("Marked 1000 tasks");
    for (const [key, count] of [["esc", 1000], ["ctrl+c", 998]]) {
      tui.press("D", "y", "enter");
      await letOneGo();
      await tui.shows(`Delete for good: 1 of ${count} tasks  esc stop`);
      tui.press(key);
      await tui.shows("stopping…");
      await letOneGo();
      await tui.shows(`2 tasks; stopped with ${count - 2} not touched and still marked`);
    }
    assert.deepEqual([await left(), held], [996, []]);
  });

  await t.step("by Ctrl-C on the command line, which says what was done", async () => {
    const ids = Array.from({ length: 996 }, (_, at) => at + 1);
    const deleting = app.spawn(["task", "delete", ...ids]);
    await until("the first deletion", () => deleting.stdout);
    const { code, stdout, stderr } = await deleting.kill("SIGINT");
    const done = stdout.match(/deleted/g).length;
    assert.deepEqual([code, await left()], [130, 996 - done]);
    const words = `stopped after ${done} of 996 tasks; ${996 - done} not touched: ${done + 1} `;
    assert.ok(stderr.includes(words), stderr);
  });
});
