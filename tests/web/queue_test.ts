import assert from "node:assert/strict";
import { withControlsNamed } from "../../src/web/ui/feedback/controls-named.ts";
import { nextAfter } from "../../src/web/ui/task/queue.ts";

Deno.test("the next task follows the one decided, though that has left the list", () => {
  const next = (ids, order, now) => nextAfter({ ids, order }, now.map((id) => ({ id })))?.id;
  assert.equal(next([5], [9, 5, 6, 7], [9, 6, 7]), 6);
  assert.equal(next([5, 6], [9, 5, 6, 7], [9, 5, 6, 7]), 7);
  assert.equal(next([5], [9, 5, 6, 7], [9, 7]), 7);
  assert.equal(next([7], [9, 5, 7], [4, 9, 5]), 4);
  assert.equal(next([1], [9, 5], [9, 5]), 9);
  assert.equal(next([5], [5], [5]), undefined);
});

Deno.test("advice names the page's controls, and whose they are", () => {
  const cases = {
    "More: vincent task retry 7 --max-task-cost-usd AMOUNT": "More: “Raise the cap”",
    "An agent (vincent task repair 7 --prompt …), then: vincent task retry 7":
      "An agent (“Repair”), then: “Retry”",
    "Together: vincent task land 5 6 7": "Together: “Land”",
    "Each: vincent task land 7 --include PATH, or --exclude PATH": "Each: “Choose what lands”",
    "So: vincent task land 3 && vincent task sync 4 --resolve":
      "So: “Land” in task 3, then “Sync and resolve” in task 4",
    "By hand (vincent task path 7)": "By hand (vincent task path 7)",
  };
  for (const [advice, shown] of Object.entries(cases)) {
    assert.equal(withControlsNamed(advice, 7), shown);
  }
});
