import assert from "node:assert/strict";
import { encodeText } from "../../src/yaml/encoding.ts";
import { startApp } from "../kit/app.ts";
import { modeOf } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";

const PATH = "/v1/workflows";
const SOURCE = "# Ours\nname: ours\nsteps:\n  - {id: a, type: command, run: 'true'} # first\n";
const rename = (value) => [{ op: "set", path: "name", value }];

Deno.test("workflows are created and edited through the API", async (t) => {
  await using app = await startApp({ workflows: { ours: SOURCE } });
  const project_id = app.project.id;
  const entry = (name) => app.ok("GET", `${PATH}/definition?name=${name}&project_id=${project_id}`);

  await t.step("the starter is valid and listed at once", async () => {
    const { status, body } = await app.api("POST", PATH, { scope: "global", name: "2024" });
    const file = `${app.configDir}/workflows/2024.yaml`;
    const { version } = await entry("2024");
    assert.equal(status, 201);
    assert.deepEqual(body, {
      name: "2024",
      scope: "global",
      file,
      version,
      errors: [],
      warnings: [],
    });
    assert.equal(modeOf(file) & 0o700, 0o600);
  });

  await t.step("a copy has the same bytes and name, and so shadows its original", async () => {
    const bytes = encodeText(SOURCE.replace("ours", "wide"), "utf-16le");
    writeFile(`${app.configDir}/workflows/wide.yaml`, bytes);
    const copy = await app.ok("POST", PATH, {
      scope: "project",
      project_id,
      name: "c",
      from: "wide",
    });
    assert.deepEqual([copy.name, copy.file], ["wide", `${app.repo}/.vincent/workflows/c.yaml`]);
    assert.deepEqual(Deno.readFileSync(copy.file), bytes);
    assert.equal((await entry("wide")).scope, "project");
  });

  await t.step("creation refuses clashes and bad requests", async () => {
    const refused = (status, body) =>
      app.refused(status, "POST", PATH, { scope: "global", ...body });
    const file = `${app.configDir}/workflows/ours.yaml`;
    assert.deepEqual((await refused(409, { name: "ours" })).details, { file, field: "name" });
    assert.deepEqual((await refused(409, { name: "x", from: "ours" })).details, {
      file,
      name: "ours",
    });
    assert.match((await refused(404, { name: "x", from: "our" })).message, /did you mean "ours"/);
    await refused(400, { name: "../x" });
    await refused(400, { name: "x", scope: "project" });
    await refused(404, { name: "x", scope: "project", project_id: 99 });
    assert.equal(Deno.readTextFileSync(file), SOURCE);
  });

  await t.step("a patch keeps the encoding, line ends, comments and mode", async () => {
    const windows = (text) => encodeText(text.replaceAll("\n", "\r\n"), "utf-16le");
    const source = SOURCE.replace("ours", "kept");
    const file = writeFile(`${app.configDir}/workflows/kept.yml`, windows(source));
    Deno.chmodSync(file, 0o666);
    const item = [
      { key: "id", value: "b" },
      { key: "type", value: "agent" },
      { key: "prompt", value: "Go\non\n", block: true },
    ];
    const result = await app.ok("PATCH", `${PATH}?name=kept&project_id=${project_id}`, {
      version: (await entry("kept")).version,
      ops: [{ op: "insert", path: "steps[1]", item }, ...rename("new")],
    });
    const added = "  - id: b\n    type: agent\n    prompt: |\n      Go\n      on\n";
    assert.deepEqual(Deno.readFileSync(file), windows(source.replace("kept", "new") + added));
    assert.equal(modeOf(file), 0o666);
    assert.deepEqual([result.scope, result.version], ["global", (await entry("new")).version]);
  });

  await t.step("a refused patch writes nothing", async () => {
    const { version, file } = await entry("ours");
    const refused = (status, ops, more, name = "ours") =>
      app.refused(status, "PATCH", `${PATH}?name=${name}`, { version, ops, ...more });
    assert.deepEqual((await refused(409, rename("x"), { version: "old" })).details, {
      version,
      file,
    });
    assert.equal((await refused(409, rename("2024"))).details.name, "2024");
    const { details } = await refused(400, [{ op: "remove", path: "steps[0].run" }]);
    assert.equal(details.file, file);
    assert.match(details.errors, /steps\[0\].run: "run" is required/);
    await refused(400, [...rename("x"), { op: "remove", path: "steps[4]" }]);
    await refused(400, []);
    assert.match((await refused(400, rename("x"), {}, "adhoc")).message, /built in/);
    await refused(404, rename("x"), {}, "nowhere");
    assert.equal(Deno.readTextFileSync(file), SOURCE);
  });

  await t.step("a patch can fix an invalid file", async () => {
    app.writeWorkflow("bad", "name: bad\nsteps: [{id: a, type: command}]\n");
    const ops = [{ op: "set", path: "steps[0].run", value: "make" }];
    await app.ok("PATCH", `${PATH}?name=bad`, { version: (await entry("bad")).version, ops });
    assert.equal((await entry("bad")).definition.steps[0].run, "make");
  });

  await t.step("the schema tells a form which keys each step takes", async () => {
    const schema = await app.ok("GET", `${PATH}/schema`);
    const step = (name) => schema.steps.find(({ type }) => type === name);
    const controls = (rows) => Object.fromEntries(rows.map(({ name, control }) => [name, control]));
    assert.deepEqual(controls(step("command").fields), {
      run: "template",
      shell: "enum",
      env: "map",
      where: "enum",
    });
    assert.deepEqual(step("include").common, ["id", "type", "name"]);
    assert.deepEqual(step("break").contexts, ["loop"]);
    const { lane, lanes, merge } = controls(step("fan_out").fields);
    assert.deepEqual([lane, lanes, merge], ["lane", "lanes", "merge"]);
    assert.equal(controls(schema.top_level).fields, "fields");
    assert.doesNotMatch(JSON.stringify(schema), /resolved_from|derived_from|"inherited"/);
  });
});
