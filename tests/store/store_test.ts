import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { Database } from "../../src/store/database.ts";
import { Store } from "../../src/store/store.ts";
import { addTask, scratch } from "./scratch.ts";

Deno.test("an erasure leaves no copy of a deleted row, and every other row as it was", () => {
  using place = scratch();
  using store = new Store(place.path);
  const ids = store.transaction(() =>
    Array.from({ length: 1500 }, () => {
      const { id } = addTask(store);
      store.tasks.saveSnapshot(id, "steps");
      return id;
    })
  );
  // Rows that grow and shrink get moved between pages, which leaves copies behind.
  store.transaction(() => {
    for (let pass = 1; pass <= 3; pass++) {
      for (const id of ids.map((id) => id * 611 % 1500 + 1)) {
        store.tasks.update(id, {
          block_detail: `<row ${id}>${"x".repeat(id * pass * 7919 % 900)}`,
        });
      }
    }
  });
  const deleted = ids.map((id) => id * 611 % 1500 + 1).slice(0, 1000);
  store.transaction(() => {
    for (const id of deleted) store.tasks.delete(id);
    store.erasure.begin();
  });
  const left = () => {
    const file = Deno.readTextFileSync(place.path);
    return deleted.filter((id) => file.includes(`<row ${id}>`));
  };
  const rows = () => ids.map((id) => [store.tasks.get(id), store.tasks.snapshot(id)]);
  const before = rows();
  assert.notDeepEqual(left(), []);

  store.erasure.finish();
  assert.deepEqual([left(), store.erasure.isDue, store.tasks.lastId()], [[], false, 1500]);
  assert.deepEqual(rows(), before);
  assert.throws(() => addTask(store, { project_id: 99 }), /FOREIGN KEY/);
});

Deno.test("the store", async (t) => {
  using place = scratch();
  using store = new Store(place.path);

  await t.step("loses no text after a NUL", () => {
    const { id } = addTask(store, { title: "a\0b", fields: { k: "c\0d" }, restricted: true });
    const { title, fields, restricted } = store.tasks.get(id);
    assert.deepEqual([title, fields, restricted], ["a\ufffdb", { k: "c\0d" }, true]);
  });

  await t.step("updates a row only while it is as expected", () => {
    const { id } = addTask(store);
    const start = () =>
      store.tasks.update(id, { state: "running" }, { state: "queued", block_reason: null });
    assert.equal(start()?.state, "running");
    assert.equal(start(), undefined);
  });

  await t.step("never gives an id out twice", () => {
    const { id } = addTask(store);
    store.tasks.delete(id);
    assert.equal(addTask(store).id, id + 1);
  });

  await t.step("publishes events after the outermost commit, and none of a rollback", () => {
    const heard = [];
    using _listening = store.events.subscribe(({ payload }) => heard.push(payload.name));
    const append = (name) => store.events.append("project.updated", { name });
    assert.throws(() =>
      store.transaction(() => {
        append("undone");
        throw new Error("no");
      }), /no/);
    store.transaction(() => {
      append("first");
      store.transaction(() => append("second"));
      assert.deepEqual(heard, []);
    });
    assert.deepEqual(heard, ["first", "second"]);
    assert.deepEqual(store.events.page(0, 9).map(({ payload }) => payload.name), heard);
  });

  await t.step("forgets an idempotency key after 24 hours", () => {
    const [first, second] = [addTask(store), addTask(store)];
    store.keys.save({ key: "k", digest: "d" }, first.id);
    using db = new DatabaseSync(place.path);
    const age = (minutes) =>
      db.exec(`UPDATE idempotency_keys SET created_at = ${Date.now() - minutes * 60_000}`);
    age(24 * 60 - 1);
    assert.equal(store.keys.find("k").task_id, first.id);
    age(24 * 60 + 1);
    assert.equal(store.keys.find("k"), undefined);
    store.keys.save({ key: "k", digest: "e" }, second.id);
    assert.equal(store.keys.find("k").task_id, second.id);
  });
});

Deno.test("a transaction that finds no room fails with the cause, and the next one works", () => {
  using sqlite = new DatabaseSync(":memory:");
  sqlite.exec("CREATE TABLE a (x); PRAGMA max_page_count = 4");
  const db = new Database(sqlite);
  const add = (text) => db.transaction(() => db.run("INSERT INTO a VALUES (?)", text));
  assert.throws(() => add("x".repeat(100_000)), /disk is full/);
  add("small");
  assert.deepEqual(db.column("SELECT x FROM a"), ["small"]);
});
