import assert from "node:assert/strict";
import { stringify } from "yaml";
import { lines, output, refusal } from "../cli/expect.ts";
import { startApp } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { CREATE, HTTP, ON } from "./support.ts";

const draft = (id, keys) => stringify({ id, source: HTTP, action: CREATE, ...keys });
const STAGE = `dir="$VINCENT_DATA_DIR/trigger-proposals/$VINCENT_TASK_ID"
  mkdir -p "$dir" && cp "$SCRATCH"/staged/* "$dir"`;

Deno.test("writing triggers", async (t) => {
  await using app = await startApp({ ...ON, agent: [{ run: STAGE, say: "Adds a limit." }] });
  const dir = `${app.configDir}/triggers`;
  const stage = (directory, files, manifest) => {
    for (const [id, text] of Object.entries(files)) writeFile(`${directory}/${id}.yaml`, text);
    writeFile(`${directory}/manifest.json`, JSON.stringify(manifest));
    return directory;
  };

  await t.step("update-triggers pays no agent when there is no trigger", async () => {
    const task = await app.addTask({ workflow: "update-triggers" });
    await task.reaches("done");
    assert.deepEqual(await task.history(), [
      "inventory failed nonzero_exit",
      "has-triggers stopped",
    ]);

    const staged = stage(`${app.dataDir}/trigger-proposals/${task.id}`, {}, {});
    await task.act("archive");
    await app.ok("DELETE", task.path);
    assert.ok(!exists(staged), "deleting a task deletes its proposal");
  });

  await t.step("the API creates, edits and deletes a file, never leaving it invalid", async () => {
    const path = "/v1/triggers/7";
    const made = await app.ok("POST", "/v1/triggers", { id: "7", project_id: 1 });
    assert.equal(Deno.statSync(made.file).mode & 0o777, 0o600);
    await app.refused(409, "POST", "/v1/triggers", { id: "7", project_id: 1 });
    await app.refused(404, "POST", "/v1/triggers", { id: "a", project_id: 9 });
    await app.refused(400, "POST", "/v1/triggers", { id: "../a", project_id: 1 });
    const { armed, on_fire, permission, definition, source } = await app.ok("GET", path);
    assert.deepEqual([armed, on_fire, permission], [false, "propose", "restricted"]);
    assert.deepEqual([definition.source.poll_interval, definition.on_fire], ["5m", undefined]);

    const set = (path, value) => ({ version: made.version, ops: [{ op: "set", path, value }] });
    for (const patch of [set("overrun", "never"), set("id.deep", "1")]) {
      const { details } = await app.refused(400, "PATCH", path, patch);
      assert.equal(JSON.parse(details.errors).length, 1);
    }
    const { version } = await app.ok("PATCH", path, set("overrun", "skip"));
    assert.equal(Deno.readTextFileSync(made.file), `${source}overrun: skip\n`);
    assert.equal((await app.refused(409, "PATCH", path, set("if", "x"))).details.version, version);
    await app.refused(400, "DELETE", path);
    await app.refused(409, "DELETE", `${path}?version=${made.version}`);
    await app.ok("DELETE", `${path}?version=${version}`);
    await app.refused(404, "GET", path);
    await app.refused(400, "GET", `${path}/deliveries?limit=1001`);

    const verdict = await app.ok("POST", "/v1/triggers/validate", { source, id: "other" });
    assert.deepEqual([verdict.valid, verdict.errors[0].path], [false, "id"]);
    const { top_level, sources } = await app.ok("GET", "/v1/triggers/schema");
    assert.deepEqual(top_level.flatMap(({ dangerous = [] }) => dangerous.map((d) => d.value)), [
      ...["true", "create", "workflow", "cancel_previous"],
    ]);
    assert.deepEqual(sources.find(({ type }) => type === "github_prs").trusted, ["merged"]);
  });

  await t.step("create-trigger installs a disarmed trigger, which can be tried", async () => {
    stage(`${app.scratch}/staged`, { hook: draft("hook") }, { hook: "absent" });
    const task = await app.addTask({ workflow: "create-trigger", fields: { trigger_id: "hook" } });
    await task.reaches("done");
    assert.match(
      app.agentCalls()[0].prompt,
      /id `hook`, for project 1,[^]*\{\{ \.Event\.number \}\}/,
    );
    assert.ok(!exists(`${app.dataDir}/trigger-proposals/${task.id}`));

    const args = ["trigger", "test", "hook", "--event", "-"];
    assert.equal(
      await output(app, args, { stdin: '{"id": "e"}' }),
      lines(
        "match: yes",
        "if: -",
        "dedupe: e (new)",
        "action: create_task POST /v1/tasks",
        'body: {"project_id":1,"title":"e","workflow":"quick","paused":true,"restricted":true}',
        "outcome: fired — a dry run, so nothing was sent",
      ),
    );
    const { code, stdout } = await app.cli(args, { stdin: "{}" });
    assert.deepEqual([code, /^outcome: error — dedupe_key/m.test(stdout)], [1, true]);
    await app.refused(400, "POST", "/v1/triggers/hook/poll");
  });

  await t.step("update-triggers installs its proposal only once approved", async () => {
    const [{ version, ...row }] = await app.json(["trigger", "ls", "--project", 1]);
    assert.deepEqual([row.id, row.enabled, row.on_fire, row.permission], ["hook", false, "", ""]);
    const improved = draft("hook", { limits: { max_per_hour: 3 } });
    stage(`${app.scratch}/staged`, { hook: improved }, { hook: version });
    const task = await app.addTask({ workflow: "update-triggers" });
    assert.match(
      JSON.stringify(await task.reaches("awaiting_gate")),
      /data directory\.\\n\\nAdds a limit/,
    );
    assert.equal(Deno.readTextFileSync(row.file), draft("hook"));
    await task.act("approve");
    await task.reaches("done");
    assert.equal(Deno.readTextFileSync(row.file), improved);
    assert.equal((await task.steps()).at(-1).result_summary.trim(), row.file);
  });

  await t.step(
    "apply names every fault and writes nothing; it keeps arming but adds none",
    async () => {
      const armed = { enabled: true, on_fire: "create", permission: "workflow" };
      const elsewhere = { source: { ...HTTP, project: 2 } };
      writeFile(`${dir}/live.yaml`, draft("live", armed));
      writeFile(`${dir}/theirs.yaml`, draft("theirs", elsewhere));
      const { triggers } = await app.ok("GET", "/v1/triggers");
      const versions = Object.fromEntries(triggers.map(({ id, version }) => [id, version]));
      const live = draft("live", { ...armed, overrun: "skip" });
      stage(`${app.dataDir}/trigger-proposals/90`, {
        live,
        arms: draft("arms", armed),
        broken: draft("broken", { overrun: "never" }),
        hook: draft("hook"),
        theirs: draft("theirs"),
        unlisted: draft("unlisted", elsewhere),
      }, { ...versions, arms: "absent", broken: "0", hook: "absent", ghost: "absent" });
      const apply = (id) => ["trigger", "apply", "--proposal", id, "--project", 1];
      const message = await refusal(app, apply(90));
      const faults = [
        ...[/arms.*enabled: true/, /arms.*on_fire: create/, /arms.*permission: workflow/],
        ...[/broken.*overrun/, /broken.*gone/, /hook.*appeared/, /theirs.*project 2/],
        ...[/unlisted.*no entry/, /unlisted.*project 2/, /ghost.*not staged/],
      ];
      for (const fault of faults) assert.match(message, fault);
      assert.deepEqual((await app.ok("GET", "/v1/triggers")).triggers, triggers);

      const removed = stage(`${app.dataDir}/trigger-proposals/91`, { live }, {
        live: versions.live,
      });
      assert.equal(
        await output(app, apply(91)),
        lines(`wrote ${dir}/live.yaml`, `removed ${removed}`),
      );
      assert.match(await refusal(app, apply(91)), /nothing is staged/);
    },
  );

  await t.step("add keeps a command's words apart, flags and all", async () => {
    await output(app, ["trigger", "add", "added", "--every", "1h", "--", "gh", "--jq", "a b"]);
    const { enabled, definition: { source } } = await app.ok("GET", "/v1/triggers/added");
    assert.deepEqual([enabled, source.poll_interval, source.command], [false, "1h", [
      "gh",
      "--jq",
      "a b",
    ]]);
  });

  await t.step("a .yml file is a trigger too, unless a .yaml file has its id", async () => {
    const file = writeFile(`${dir}/42.yml`, draft(42));
    assert.match(await output(app, ["trigger", "validate", file]), /ok — trigger 42/);
    assert.match(await output(app, ["trigger", "enable", "42"]), /^Enabled 42\nenabled: true/);
    const { armed, version } = await app.ok("GET", "/v1/triggers/42");
    assert.ok(armed);
    await app.refused(409, "POST", "/v1/triggers", { id: "42", project_id: 1 });
    stage(`${app.dataDir}/trigger-proposals/92`, { 42: draft(42, { if: "true" }) }, {
      42: version,
    });
    await output(app, ["trigger", "apply", "--proposal", 92, "--project", 1]);
    assert.equal(Deno.readTextFileSync(file), draft(42, { if: "true" }));

    const twin = writeFile(`${dir}/42.yaml`, draft(42, { enabled: true }));
    const { triggers } = await app.ok("GET", "/v1/triggers");
    const message = "42.yaml and 42.yml have the same id; remove or rename all but one";
    assert.deepEqual(
      triggers.filter(({ id }) => id === "42").map((row) => [row.armed, row.errors]),
      [
        [false, [{ message }]],
      ],
    );
    assert.match(await refusal(app, ["trigger", "rm", "42"]), /have the same id/);
    Deno.removeSync(twin);
    assert.equal(await output(app, ["trigger", "disable", "42"]), lines("Disabled 42"));
    assert.equal(await output(app, ["trigger", "rm", "42"]), lines(`Deleted ${file}`));
    assert.ok(!exists(file));
  });

  await t.step("an invalid file stays listed, and validate says where it is wrong", async () => {
    const file = writeFile(`${dir}/bad.yaml`, `enabeld: true\n${draft("bad")}`);
    const row = await app.ok("GET", "/v1/triggers/bad");
    assert.deepEqual([row.definition, row.disarmed_reason], [
      null,
      "the trigger file does not validate",
    ]);
    assert.ok(
      (await app.refused(400, "POST", "/v1/triggers/bad/test", { event: {} })).details.errors,
    );
    const { code, stdout, stderr } = await app.cli(["trigger", "validate", file]);
    assert.deepEqual([code, stdout, stderr], [
      1,
      lines(`${file}: invalid (1 error)`),
      lines('  error: line 1: enabeld: unknown key "enabeld"; did you mean "enabled"?'),
    ]);
  });
});
