import assert from "node:assert/strict";
import { newsOf } from "../../src/web/shell/news.ts";

Deno.test("a chat's question and a failed landing are news; what a person did is not", () => {
  const news = (type, payload) => newsOf({ type, payload, task_id: 7 });
  assert.deepEqual(
    news("chat.state_changed", { id: 2, state: "awaiting_input" }),
    { label: "Question", of: "chat", id: 2 },
  );
  assert.deepEqual(
    news("task.land_failed", { reason: "merge_conflict" }),
    { label: "Not landed", of: "task", id: 7 },
  );
  assert.equal(news("chat.state_changed", { id: 2, state: "running" }), undefined);
  assert.equal(news("task.land_failed", { reason: "canceled" }), undefined);
  assert.equal(news("task.state_changed", { to: "paused" }), undefined);
});
