import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { DatabaseSync } from "node:sqlite";
import * as fc from "fast-check";
import { copyDatabase } from "../../src/store/file/copy.ts";
import { openDatabase } from "../../src/store/file/open.ts";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { Store } from "../../src/store/store.ts";
import { addTask, scratch, TIMES } from "./scratch.ts";

const hits = (store, query) => store.search.find(query, { withChats: true, limit: 500 }).hits;
const ids = (store, query) => hits(store, query).map(({ id }) => id);
const marked = ({ snippet }) =>
  snippet.map(({ text, match }) => match ? `[${text}]` : text).join("");
const addRun = (store, values) =>
  store.runs.insert({ attempt: 1, state: "running", started_at: 1, step_type: "agent", ...values });

Deno.test("what is typed is text, in any script", () => {
  using place = scratch();
  using store = new Store(place.path);
  const description = 'See src/x.ts AND foo.bar "NEAR" --force; Café, Straße, Οδός, हिन्दी. ' +
    "修复login登录问题 データベース 로그인을";
  const { id } = addTask(store, { title: "Fix it", description });
  addTask(store, { title: "bar foo", description: "x src ts 录登" });
  const found = {
    "src/x.ts": "[src/x.ts]",
    "foo.bar": "[foo.bar]",
    'AND "NEAR': '[AND] foo.bar "[NEAR]"',
    "-forc*": "[force]",
    "CAFE": "[Café]",
    "cafe\u0301": "[Café]",
    "strasse οδος": "[Straße], [Οδός]",
    "हिन्दी": "[हिन्दी]",
    "登录": "login[登录]问题",
    "login": "修复[login]",
    "ベース": "データ[ベース]",
    ["로그인".normalize("NFD")]: "[로그인]을",
    "fix see": "[See]",
  };
  for (const [query, shown] of Object.entries(found)) {
    assert.deepEqual(ids(store, query), [id], query);
    assert.ok(marked(hits(store, query)[0]).includes(shown), `${query}: ${shown}`);
  }
  for (const query of ["fix OR bar", "*", '"', "§task", "words:fix", "f"]) {
    assert.deepEqual(ids(store, query), [], query);
  }
  const titled = (title) =>
    store.transaction(() => {
      store.tasks.update(id, { title: `${title} end` });
      assert.ok(ids(store, `${title} end`).includes(id));
    });
  const titles = fc.oneof(fc.string(), fc.string({ unit: "grapheme" }));
  fc.assert(fc.property(titles, titled), { seed: 19, numRuns: 60 });
  assert.deepEqual([ids(store, "fix"), ids(store, "end see")], [[], [id]]);
});

Deno.test("an upgrade indexes what was stored, titles first and then the newest", async () => {
  using place = scratch();
  {
    using db = openDatabase(place.path, MIGRATIONS.slice(0, 24));
    db.exec(`
      INSERT INTO projects (name, path, default_branch, created_at, updated_at)
        VALUES ('p', '/p', 'main', 0, 0);
      INSERT INTO tasks (project_id, state, priority, title, description, workflow, workflow_origin,
          restricted, outline, fields, created_at, updated_at)
        SELECT 1, 'archived', 0, iif(key, 't', value), iif(key = 1, value, ''), 'w', '{}', 0, '[]',
          '{}', key, key
        FROM json_each('["old", "old", 0, 0, 0, 0]');
      INSERT INTO review_comments (task_id, path, line, side, quote, body)
        VALUES (3, 'a', 1, 'new', '', 'old');
      INSERT INTO messages (task_id, text, files, created_at) VALUES (4, 'old', '[]', 10);
      INSERT INTO chats (project_id, state, title, agent, model, effort, created_at, updated_at)
        VALUES (1, 'idle', 'c', 'claude', '', '', 0, 0);
      INSERT INTO runs (task_id, chat_id, kind, step_type, result, rendered_prompt, started_at,
          attempt, state)
        VALUES (5, NULL, 'step', 'agent', 'old', '', 11, 1, 'succeeded'),
          (6, NULL, 'step', 'command', 'old', '', 12, 1, 'succeeded'),
          (NULL, 1, 'turn', 'agent', '', 'old', 13, 1, 'succeeded')`);
  }
  using store = new Store(place.path);
  await store.search.catchUp(new AbortController().signal);
  assert.deepEqual(hits(store, "old").map(({ kind, id, place }) => `${kind} ${id} ${place}`), [
    "task 1 title",
    "chat 1 prompt",
    "task 5 result",
    "task 4 message",
    "task 3 comment",
    "task 2 description",
  ]);
});

Deno.test("a command step writes nothing to the index, and a result replaces its last", () => {
  using place = scratch();
  using store = new Store(place.path);
  using db = new DatabaseSync(place.path, { readOnly: true });
  const index = () => db.prepare("SELECT * FROM search_index_data").all();
  const task_id = addTask(store).id;
  const before = index();
  store.runs.update(addRun(store, { task_id, step_type: "command" }).id, { result: "printed" });
  store.tasks.update(task_id, { state: "done", title: "t" });
  assert.deepEqual(index(), before);
  const { id } = addRun(store, { task_id, attempt: 2 });
  for (const result of ["first", "second"]) store.runs.update(id, { result });
  assert.deepEqual([ids(store, "first"), ids(store, "second")], [[], [task_id]]);
});

Deno.test("deleted words leave the index, the file and later copies", async () => {
  using place = scratch();
  using store = new Store(place.path);
  // Neighbours that differ only at the end make the index name its pages by whole words.
  const stem = (n) => createHash("sha1").update(String(n)).digest("hex").slice(0, 12);
  const text = (end) => Array.from({ length: 1500 }, (_, n) => stem(n) + end).join(" ");
  const kept = addTask(store, { description: text("k") });
  const project = store.projects.insert({ name: "q", path: "/q", default_branch: "m", ...TIMES });
  addTask(store, { project_id: project.id, description: text("z") });
  const task = addTask(store, { description: text("y") });
  const traces = (path, end) =>
    Deno.readTextFileSync(path).match(new RegExp(`[0-9a-f]{12}${end}`, "g"))?.length ?? 0;
  store.erasure.finish();

  store.transaction(() => {
    store.search.forgetProject(project.id);
    store.projects.delete(project.id);
  });
  store.erasure.finish();
  assert.deepEqual([traces(place.path, "z"), ids(store, `${stem(7)}z`)], [0, []]);

  store.transaction(() => {
    store.tasks.delete(task.id);
    store.erasure.begin();
  });
  assert.deepEqual(ids(store, `${stem(7)}y`), []);
  assert.notEqual(traces(place.path, "y"), 0);
  await copyDatabase(place.path, `${place.path}.copy`, ["note", ""]);
  store.erasure.finish();
  assert.deepEqual([traces(place.path, "y"), traces(`${place.path}.copy`, "y")], [0, 0]);

  using copy = new Store(`${place.path}.copy`);
  for (const each of [store, copy]) {
    const added = addTask(each, { description: stem(7) });
    assert.deepEqual(ids(each, stem(7)), [added.id, kept.id]);
  }
});
