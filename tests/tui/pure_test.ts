import assert from "node:assert/strict";
import * as fc from "fast-check";
import { bindingsFault, bindingsWith, DEFAULT_KEYS } from "../../src/config/schema/bindings.ts";
import { hunksOf, parsePatch } from "../../src/display/task/patch.ts";
import { render } from "../../src/display/text.ts";
import { fit, widthOf, wrap } from "../../src/tui/layout/fit.ts";
import { tallList } from "../../src/tui/layout/list.ts";
import { edited, lineOf } from "../../src/tui/prompts/line.ts";
import { decode, settle } from "../../src/tui/terminal/keys.ts";
import { drawBoard } from "../../src/tui/views/board/draw.ts";
import { taskFits } from "../../src/tui/views/board/filter.ts";
import { arrange } from "../../src/tui/views/board/rows.ts";

const plain = (text) => render(text, false);
const SEEDED = { seed: 10, numRuns: 200 };
const unit = fc.constantFrom("a", "word", " ", "\n", "\t", "日", "👨‍👩‍👧", "e\u0301", "\x1b", "─");

Deno.test("fitting and wrapping keep to the width, and wrapping loses nothing", () => {
  const texts = fc.string({ unit, maxLength: 80, size: "max" });
  fc.assert(
    fc.property(texts, fc.integer({ min: 4, max: 40 }), (text, width) => {
      assert.ok(widthOf(fit(text, width)) <= width);
      const lines = wrap(text, width, "> ", "  ");
      assert.deepEqual(lines.filter((line) => widthOf(line) > width), []);
      const ink = (each) => plain(each).replace(/\s/g, "");
      assert.equal(ink(lines), `>${ink(text)}`);
    }),
    SEEDED,
  );
});

Deno.test("a list of tall rows keeps to its height, with the cursor in sight", () => {
  const heights = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(heights, fc.nat(), fc.integer({ min: 3, max: 20 }), (rows, at, height) => {
      const cursor = at % rows.length;
      const lines = tallList(rows.length, cursor, height, (n) => Array(rows[n]).fill(`row ${n}`));
      assert.ok(lines.length <= height && lines.map(plain).includes(`❯ row ${cursor}`));
    }),
    SEEDED,
  );
});

Deno.test("keys are read the same wherever the terminal's bytes are split", () => {
  const sent = "é🎉\x1b[A\x1b[1;5C\x1bOP\x1b[15~\x10\x1bx\x1b[Z\x1b[200~a\r\nq\x1b[201~\r";
  const keys = ["é", "🎉", "up", "ctrl+right", "f1", "f5", "ctrl+p", "alt+x", "shift+tab"];
  const wanted = [...keys.map((key) => ({ key })), { paste: "a\nq" }, { key: "enter" }];
  const chars = [...sent];
  for (const at of chars.keys()) {
    const first = decode(chars.slice(0, at).join(""));
    const second = decode(first.rest + chars.slice(at).join(""));
    assert.deepEqual([...first.inputs, ...second.inputs], wanted);
  }
  assert.deepEqual(settle(decode("\x1b").rest).inputs, [{ key: "esc" }]);
});

Deno.test("a line is edited by whole characters and words", () => {
  const after = (text, ...keys) => keys.reduce((line, key) => edited(line, { key }), lineOf(text));
  assert.deepEqual(after("a 👨‍👩‍👧", "backspace"), { before: "a ", after: "" });
  assert.deepEqual(after("one two ", "ctrl+w", "left", "x"), { before: "onex", after: " " });
  assert.deepEqual(after("one two", "home", "alt+f", "delete", "f5"), {
    before: "one",
    after: "two",
  });
});

Deno.test("tui.keys lists every fault, and tolerates overlaps only on the default keys", () => {
  assert.equal(bindingsFault({ ...DEFAULT_KEYS }), undefined);
  assert.equal(
    bindingsFault({ quit: "n", new: "q", help: "ctrl+alt+shift+f20", land: "G" }),
    undefined,
  );
  const faults = {
    aprove: ["y", 'did you mean "approve"'],
    quit: ["shift+g", "no such key"],
    help: ["esc", "is fixed"],
    land: ["a", "belongs to add"],
    retry: ["ctrl+m", "send that as enter"],
    help_alt: ["h", "a text field would take"],
  };
  const chosen = Object.fromEntries(Object.entries(faults).map(([name, [key]]) => [name, key]));
  const told = bindingsFault(chosen).split(/\); /);
  for (const [at, [name, [key, why]]] of Object.entries(faults).entries()) {
    assert.ok(told[at].includes(`${name}=${key} (`) && told[at].includes(why), told[at]);
  }
  assert.match(bindingsFault({ add: "f3", approve: "f3" }), /add=f3.*approve=f3/);
});

Deno.test("a key that a user has bound is taken from sync, compare, pick or awaited", () => {
  assert.equal(bindingsFault({ skip: "S" }), undefined);
  const { skip, sync, pick } = bindingsWith({ skip: "S" });
  assert.deepEqual([skip, sync, pick], ["S", "", "P"]);
  assert.match(bindingsFault({ skip: "S", sync: "S" }), /belongs to sync/);
});

Deno.test("a filter on a state or an id matches just that", () => {
  const at = "2026-01-01T00:00:00Z";
  const done = {
    state: "done",
    finished_at: at,
    landed_at: null,
    checked: "passed",
    waits_for: [],
  };
  const tasks = [
    { ...done, id: 1, title: "Shipped", landed_at: at },
    { ...done, id: 2, title: "Clash", land_failure: { reason: "merge_conflict" } },
    { ...done, id: 3, title: "Draw the landing page", to_review: true, checked: "none" },
    { ...done, id: 4, title: "Nothing", changes: { files: 0 } },
    { ...done, id: 5, title: "Split", state: "awaiting_children" },
    { ...done, id: 6, title: "Tests", state: "running" },
    { ...done, id: 10, title: "Stop running what is done", state: "blocked" },
  ];
  const selections = {
    "landed": [1],
    "LANDE": [1],
    "not  landed": [2],
    "not lan": [2],
    "landing": [],
    "landing page": [3],
    "done": [1, 2, 3, 4],
    "done clash": [2],
    "running": [6],
    "lanes running": [5],
    "check passed": [1, 2],
    "unchecked": [3],
    "no changes": [4],
    "to review": [3],
    "needs you": [2, 10],
    "#1": [1],
  };
  for (const [filter, ids] of Object.entries(selections)) {
    assert.deepEqual(
      tasks.filter((task) => taskFits(filter, task)).map(({ id }) => id),
      ids,
      filter,
    );
  }
});

Deno.test("a patch's lines are numbered on their own side", () => {
  const patch = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -7,2 +9,2 @@ f\n same\n--- old\n" +
    "\\ No newline at end of file\n+diff --git new\ndiff --git a/y z b/y z\nBinary files differ\n";
  const [text, binary] = parsePatch(patch);
  assert.deepEqual([binary.path, hunksOf(binary)], ["y z", []]);
  assert.deepEqual(hunksOf(text)[0].lines, [
    { kind: "same", text: "same", old: 7, new: 9 },
    { kind: "del", text: "-- old", old: 8, unended: true },
    { kind: "add", text: "diff --git new", new: 10 },
  ]);
});

Deno.test("of 10,000 tasks the board draws, and even reads, only those in sight", () => {
  const read = new Set();
  const tasks = Array.from({ length: 10_000 }, (_, n) => ({
    ...{ id: n + 1, state: "done", project_name: "repo", workflow: "adhoc", land_failure: null },
    ...{ created_at: "2026-01-01T00:00:00Z", step_total: 1, current_step: 1, landed_at: null },
    checked: "passed",
    tree_cost: { cost_usd: null },
    get title() {
      read.add(n);
      return `Task ${n + 1}`;
    },
  }));
  const how = { filter: "", groupBy: [], folded: new Set(), unfolded: new Set() };
  const info = { slots: { used: 0 }, max_parallel_tasks: 3, agents: [] };
  const state = { ...how, info, rows: arrange(tasks, [], how), cursor: 5000, marks: new Set() };
  const lines = drawBoard(state, { width: 80, height: 20, now: 0, keys: DEFAULT_KEYS }).map(plain);
  assert.deepEqual([lines.length, read.size], [20, 16]);
  assert.match(lines.join("\n"), /❯ 5000 +done.*↑ 4992 more {2}↓ 4992 more$/s);
});
