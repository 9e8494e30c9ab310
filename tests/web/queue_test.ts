import assert from "node:assert/strict";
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
