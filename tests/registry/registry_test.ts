import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { createServer } from "node:net";
import { DEFAULT_RULES } from "../../src/workflow/parse.ts";
import { openRegistry, source } from "./support.ts";

const LOCAL = "repo/.vincent/workflows";
const own = (entries) => entries.filter(({ scope }) => scope !== "builtin");
const commandOf = ({ workflow }) => workflow.steps[0].run;

Deno.test("a project hides the global scope, which hides the built-ins", () => {
  using app = openRegistry({
    "workflows/mine.yaml": source("adhoc"),
    "workflows/B.YML": source("b", "global"),
    "workflows/notes.txt": source("text"),
    "workflows/old.yaml/c.yaml": source("nested"),
    [`${LOCAL}/x.yaml`]: source("b", "local"),
  });
  const listed = (project) =>
    own(app.registry.list(project)).map(({ name, scope, projectId }) => [name, scope, projectId]);
  assert.deepEqual(listed(), [["adhoc", "global", null], ["b", "global", null]]);
  assert.deepEqual(listed(app.project), [["adhoc", "global", null], ["b", "project", 1]]);
  assert.equal(app.registry.list().filter(({ name }) => name === "adhoc").length, 1);
  assert.equal(commandOf(app.registry.usable("b", app.project)), "local");
  assert.equal(commandOf(app.registry.usable("b", { id: 2, path: app.path("other") })), "global");
});

Deno.test("the origin names the scope, the file and the digest of the raw bytes", () => {
  const saved = `\ufeff${source("a").replaceAll("\n", "\r\n")}`;
  using app = openRegistry({ [`${LOCAL}/x.yaml`]: saved, "workflows/y.yml": source("b") });
  const { origin, source: text } = app.registry.usable("a", app.project);
  assert.deepEqual(origin, {
    scope: "project",
    file: ".vincent/workflows/x.yaml",
    digest: `sha256:${createHash("sha256").update(saved).digest("hex")}`,
  });
  assert.equal(text, saved.slice(1));
  assert.equal(app.registry.usable("b").origin.file, "workflows/y.yml");
  assert.deepEqual(Object.keys(app.registry.usable("adhoc").origin), ["scope", "digest"]);
});

Deno.test("an unknown name is refused with the nearest one", () => {
  using app = openRegistry();
  assert.equal(app.registry.find("adhok"), undefined);
  assert.throws(() => app.registry.usable("adhok"), {
    code: "validation_failed",
    message: 'workflow "adhok" not found; did you mean "adhoc"?',
  });
});

Deno.test("an invalid file is listed, hides lower scopes and starts no task", () => {
  using app = openRegistry({
    "workflows/a.yaml": "name: adhoc\nsteps: []\n",
    "workflows/torn.yaml": "steps: [",
    "workflows/latin.yaml": Uint8Array.of(0x23, 0x0a, 0xe9, 0x0a),
    "workflows/z.yaml": source("z"),
  });
  assert.deepEqual(
    own(app.registry.list()).map(({ name, errors }) => [name, errors.length > 0]),
    [["adhoc", true], ["latin", true], ["torn", true], ["z", false]],
  );
  assert.throws(() => app.registry.usable("adhoc"), /a\.yaml\) is invalid: line 2: steps: /);
});

Deno.test({
  name: "links, sockets and oversized files are listed as invalid beside their neighbours",
  ignore: Deno.build.os === "windows",
  async fn() {
    using app = openRegistry({
      "workflows/huge.yaml": source("other") + "#".repeat(1024 * 1024),
      "workflows/sound.yaml": source("sound"),
    });
    Deno.symlinkSync("sound.yaml", app.path("workflows/link.yaml"));
    await using server = createServer();
    await new Promise((ready) => server.listen(app.path("workflows/socket.yaml"), ready));
    const cause = (name) => app.registry.find(name).errors[0]?.message;
    assert.match(cause("huge"), /1 MiB/);
    assert.match(cause("link"), /symbolic link/);
    assert.match(cause("socket"), /not a regular file/);
    assert.equal(cause("sound"), undefined);
  },
});

Deno.test("of two files with one name the first wins, until it goes", () => {
  using app = openRegistry({
    "workflows/b.yaml": `# A copy\n${source("w", "second")}`,
    "workflows/a.yaml": source("w", "first"),
  });
  const [winner, loser] = own(app.registry.list());
  assert.deepEqual([winner.errors, loser.workflow], [[], undefined]);
  assert.partialDeepStrictEqual(loser.errors, [{ path: "name", line: 2 }]);
  assert.match(loser.errors[0].message, /a\.yaml/);
  assert.equal(commandOf(app.registry.usable("w")), "first");
  Deno.removeSync(app.path("workflows/a.yaml"));
  assert.equal(commandOf(app.registry.usable("w")), "second");
});

Deno.test("tasks start from the last good version while a file is broken", () => {
  using app = openRegistry({ [`${LOCAL}/x.yaml`]: source("adhoc", "good") });
  const usable = () => app.registry.usable("adhoc", app.project);
  const good = usable();
  for (const broken of ["name: adhoc\nsteps: []", "name: [adhoc"]) {
    app.write(`${LOCAL}/x.yaml`, broken);
    assert.equal(app.registry.find("adhoc", app.project).source, broken);
    assert.deepEqual({ ...usable(), warnings: [] }, good);
    assert.match(usable().warnings.join(), /last good version/);
  }
  app.write(`${LOCAL}/x.yaml`, source("adhoc", "fixed"));
  assert.deepEqual([commandOf(usable()), usable().warnings], ["fixed", []]);
});

Deno.test("a last good version does not outlive its file or its name", () => {
  using app = openRegistry({ "workflows/a.yaml": source("a"), "workflows/b.yaml": source("b") });
  Deno.removeSync(app.path("workflows/a.yaml"));
  assert.throws(() => app.registry.usable("a"), /not found/);
  app.write("workflows/a.yaml", "name: a");
  app.write("workflows/b.yaml", "name: c");
  for (const name of ["a", "c"]) assert.throws(() => app.registry.usable(name), /is invalid/);
});

Deno.test("a change of rules judges the files afresh, last good versions too", () => {
  const member = "{id: a, type: command, run: make}";
  using app = openRegistry({
    "workflows/w.yaml": `name: w\nsteps: [{id: l, type: loop, count: 5, steps: [${member}]}]`,
  });
  app.state.rules = { ...DEFAULT_RULES, maxIterations: 6 };
  app.registry.usable("w");
  assert.equal(app.state.changes, 0);
  app.state.rules = { ...DEFAULT_RULES, maxIterations: 4 };
  assert.throws(() => app.registry.usable("w"), /loop\.max_iterations \(4\)/);
  assert.equal(app.state.changes, 1);
});

Deno.test("a read sees an edit at once, and only real changes are announced", () => {
  using app = openRegistry({ "workflows/w.yaml": source("w", "v0") });
  const versions = new Set();
  for (const run of ["v1", "v2", "v2", "v3"]) {
    app.write("workflows/w.yaml", source("w", run));
    assert.equal(commandOf(app.registry.usable("w")), run);
    versions.add(app.registry.find("w").version);
  }
  assert.deepEqual([versions.size, app.state.changes], [3, 3]);
});

Deno.test("changes are announced without a read, even in directories made later", async () => {
  using app = openRegistry();
  app.write("workflows/a.yaml", source("a"));
  await app.nextChange();
  app.write(`${LOCAL}/b.yaml`, source("b"));
  await app.nextChange();
  Deno.removeSync(app.path("repo/.vincent"), { recursive: true });
  await app.nextChange();
  assert.deepEqual(own(app.registry.list(app.project)).map(({ name }) => name), ["a"]);
});

Deno.test("a project that moves is read and watched at its new path", async () => {
  using app = openRegistry({ [`${LOCAL}/a.yaml`]: source("a") });
  const moved = { id: 1, path: app.path("moved") };
  app.registry.setProjects([moved]);
  app.write("moved/.vincent/workflows/b.yaml", source("b"));
  await app.nextChange();
  assert.deepEqual(own(app.registry.list(moved)).map(({ name }) => name), ["b"]);
});

Deno.test("an include that cannot be resolved is logged once, and is no error", () => {
  using app = openRegistry({
    "workflows/w.yaml": "name: w\nsteps: [{id: i, type: include, workflow: local}]",
  });
  assert.deepEqual(app.registry.find("w").errors, []);
  assert.equal(app.state.logged.length, 1);
  assert.match(app.state.logged[0], /"local" not found/);
});

Deno.test("an edit to a file that has long been still is seen too", () => {
  using app = openRegistry({ "workflows/w.yaml": source("w", "old") });
  const { now } = Date;
  try {
    Date.now = () => now() + 60_000;
    assert.equal(commandOf(app.registry.usable("w")), "old");
    app.write("workflows/w.yaml", source("w", "newer"));
    assert.equal(commandOf(app.registry.usable("w")), "newer");
  } finally {
    Date.now = now;
  }
});
