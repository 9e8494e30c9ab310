import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { KeyedLock } from "../../src/base/lock.ts";
import { invalid } from "../../src/base/errors.ts";
import { Database } from "../../src/store/database.ts";
import { Store } from "../../src/store/store.ts";
import { parseTrigger } from "../../src/triggers/file/parse.ts";
import { Armed } from "../../src/triggers/run/armed.ts";
import { ROOT } from "../kit/program.ts";
import { scratch } from "../store/scratch.ts";
import { CREATE, HTTP } from "./support.ts";

Deno.test("stored repeats are folded, and every distinct fact is kept", () => {
  using dir = scratch();
  Deno.copyFileSync(`${ROOT}/tests/fixtures/backups/schema-26/vincent.db`, dir.path);
  const refusal = { code: "invalid_state", details: { state: "paused" }, hint: "Wait" };
  const refused = (message) => JSON.stringify({ error: { message, ...refusal } });
  const stored = [
    ["t", "a", "fired", null, null],
    ["t", "a", "fired", null, null],
    ["t", "a", "deduped", null, null],
    ["u", "a", "deduped", null, null],
    ["t", "b", "refused", null, refused("it is paused")],
    ["t", "a", "deduped", null, null],
    ["t", "b", "refused", null, refused("it is running")],
    ["t", "b", "refused", null, refused("it is paused")],
    ["t", "b", "refused", 1, refused("it is paused")],
    ["t", "c", "refused", null, "no unarchived task is on the branch x"],
    ["t", "a", "deduped", null, null],
  ];
  const db = new DatabaseSync(dir.path);
  const insert = db.prepare(`INSERT INTO trigger_deliveries (trigger_id, event_id, outcome,
    superseded_task_id, detail, created_at, dedupe_key) VALUES (?, ?, ?, ?, ?, ?, 'k')`);
  stored.forEach((row, at) => insert.run(...row, at + 1));
  db.exec(`INSERT INTO trigger_state (trigger_id, source, cursor) VALUES ('t', 'command', '""')`);
  db.close();

  using store = new Store(dir.path);
  assert.ok(store.triggerStates.hasUnseededNumbers("t"));
  const rows = (id) =>
    store.ledger.page(id, { limit: 99 }).reverse()
      .map((row) => [row.outcome, row.count, row.created_at, row.last_at, row.detail, row.refusal]);
  assert.deepEqual(rows("t"), [
    ["fired", 1, 1, 1, null, null],
    ["fired", 1, 2, 2, null, null],
    ["deduped", 3, 3, 11, null, null],
    ["refused", 2, 5, 8, "it is paused", refusal],
    ["refused", 1, 7, 7, "it is running", refusal],
    ["refused", 1, 9, 9, "it is paused", refusal],
    ["refused", 1, 10, 10, "no unarchived task is on the branch x", null],
  ]);
  store.ledger.record({ trigger_id: "u", event_id: "a", dedupe_key: "k", outcome: "deduped" });
  store.ledger.prune(100);
  assert.deepEqual([rows("t"), rows("u").map(([, count]) => count)], [[], [2]]);
});

Deno.test("a pass over old and refused lines is one commit", async () => {
  using dir = scratch();
  using store = new Store(dir.path);
  const { trigger } = parseTrigger(JSON.stringify({ id: "t", source: HTTP, action: CREATE }));
  const entries = Array.from(
    { length: 50 },
    (_, n) => ({ event: { id: `${n}`, data: { id: `${n}` } } }),
  );
  for (const { event: { id } } of entries.slice(5)) {
    store.ledger.record({ trigger_id: "t", event_id: id, dedupe_key: id, outcome: "seeded" });
  }
  const send = () => Promise.reject(invalid("no"));
  const armed = new Armed({ engine: { store }, send, deliveries: new KeyedLock() }, trigger);
  const { run } = Database.prototype;
  let [commits, settled] = [0, 0];
  Database.prototype.run = function (sql, ...values) {
    if (sql === "COMMIT") commits++;
    run.call(this, sql, ...values);
  };
  try {
    assert.ok(await armed.deliverBatch(entries, () => settled++));
  } finally {
    Database.prototype.run = run;
  }
  const count = (outcome) => store.ledger.page("t", { limit: 99, outcome }).length;
  assert.deepEqual([commits, settled, count("refused"), count("deduped")], [1, 50, 5, 45]);
});
