import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent, command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const REVIEW = {
  description: "Reviews.",
  fields: [{ name: "area", type: "enum", values: ["ui", "db"], required: true }],
  defaults: { model: "sonnet" },
  steps: [
    agent("read", "Read.", { name: "Read it", effort: "high" }),
    command("test", "true", { timeout: "90s", max_retries: 0 }),
  ],
};
const BROKEN = "name: broken\nsteps:\n  - id: a\n    type: comand\n    run: x\n";

Deno.test("workflows", async (t) => {
  await using app = await startApp({ workflows: { review: REVIEW, broken: BROKEN } });
  const project_id = app.project.id;
  const ownDirectory = `${app.repo}/.vincent/workflows`;
  const entry = async (name, query = "") =>
    (await app.ok("GET", `/v1/workflows${query}`)).workflows.find((found) => found.name === name);

  await t.step("the list is by name, and has broken files with their faults", async () => {
    const names = (await app.ok("GET", "/v1/workflows")).workflows.map(({ name }) => name);
    assert.deepEqual(names, names.toSorted());
    const { scope, file, version } = await entry("adhoc");
    assert.deepEqual([scope, file, version], ["builtin", undefined, undefined]);
    assert.partialDeepStrictEqual(await entry("review"), {
      scope: "global",
      project_id: null,
      file: `${app.configDir}/workflows/review.yaml`,
      fields: REVIEW.fields,
      steps: [{ id: "read", name: "Read it" }, { id: "test", name: "test", type: "command" }],
      platform_supported: true,
      error: null,
    });
    const { errors, error } = await entry("broken");
    assert.equal(errors[0].line, 4);
    assert.match(error, /comand/);
  });

  await t.step("project_id must be a project's", async () => {
    for (const id of ["0", "-1", "x"]) {
      await app.refused(400, "GET", `/v1/workflows?project_id=${id}`);
    }
    await app.refused(404, "GET", "/v1/workflows?project_id=99");
  });

  await t.step("a definition holds what its author wrote, and is null if broken", async () => {
    const path = "/v1/workflows/definition";
    const review = await app.ok("GET", `${path}?name=review`);
    assert.deepEqual(review.definition.defaults, REVIEW.defaults);
    const [read, test] = REVIEW.steps;
    assert.deepEqual(review.definition.steps, [read, { ...test, timeout: "1m30s" }]);
    assert.equal((await app.ok("GET", `${path}?name=broken`)).definition, null);
    await app.refused(400, "GET", path);
    assert.match((await app.refused(404, "GET", `${path}?name=reveiw`)).message, /"review"/);
  });

  await t.step("validation answers 200 either way", async () => {
    const validate = (yaml) => app.ok("POST", "/v1/workflows/validate", { yaml });
    const sound = await validate("name: ok\nsteps: [{id: a, type: command, run: 'true'}]");
    assert.deepEqual(sound, { valid: true, name: "ok", errors: [], warnings: [] });
    const { valid, errors: [{ path, line }] } = await validate(BROKEN);
    assert.deepEqual([valid, path, line], [false, "steps[0].type", 4]);
    assert.equal((await validate("{")).valid, false);
    await app.refused(400, "POST", "/v1/workflows/validate", { yaml: "" });
  });

  await t.step("resolving tells where each choice comes from", async () => {
    const resolve = (body) => app.ok("POST", "/v1/resolve", { workflow: "review", ...body });
    const { steps: [read, test], branch } = await resolve();
    assert.deepEqual([read.agent, read.model, read.effort], [
      { value: "claude", source: "adapter" },
      { value: "sonnet", source: "workflow" },
      { value: "high", source: "step" },
    ]);
    assert.deepEqual([test.agent, test.model, test.effort, branch], [null, null, null, null]);
    const asked = await resolve({ model: "opus" });
    assert.deepEqual(asked.steps[0].model, { value: "opus", source: "task" });
    await app.refused(404, "POST", "/v1/resolve", { workflow: "nope" });
    await app.refused(400, "POST", "/v1/resolve", { workflow: "broken" });

    const branchOf = async (body) =>
      Object.values((await resolve({ project_id, title: "Fix it", ...body })).branch);
    assert.deepEqual(await branchOf(), ["vincent/<id>-fix-it", "default", true]);
    await app.ok("PATCH", "/v1/config", { branch_template: "wip/{{.ID}}" });
    assert.deepEqual(await branchOf(), ["wip/<id>", "config", true]);
    await app.ok("PATCH", `/v1/projects/${project_id}`, { branch_template: "{{.Fields.area}}" });
    assert.deepEqual(await branchOf({ fields: { area: "ui" } }), ["ui", "project", false]);
    assert.deepEqual(await branchOf({ branch_name: "mine" }), ["mine", "task", false]);
  });

  await t.step(
    "a workflow that names a missing one, or itself, has the fault of its tasks",
    async () => {
      const include = (workflow) => [{ id: "in", type: "include", workflow }];
      const faulty = {
        lacking: [
          include("absent"),
          /^include step "in" of "lacking": workflow "absent" not found/,
        ],
        ping: [include("pong"), /^workflow cycle: ping -> pong -> ping$/],
        pong: [include("ping"), /^workflow cycle: pong -> ping -> pong$/],
        laned: [
          [{ id: "f", type: "fan_out", lanes: [{ id: "a", workflow: "absent" }] }],
          /^lane "a"/,
        ],
      };
      for (const [name, [steps]] of Object.entries(faulty)) app.writeWorkflow(name, steps);
      const { stdout, stderr } = await app.cli(["workflow", "ls"]);
      for (const [name, [, message]] of Object.entries(faulty)) {
        const { fault } = await app.ok("GET", `/v1/workflows/definition?name=${name}`);
        assert.match(fault.message, message);
        const task = { project_id: 1, title: "T", workflow: name };
        assert.equal((await app.refused(400, "POST", "/v1/tasks", task)).message, fault.message);
        assert.match(stdout, new RegExp(`^${name} +global +cannot run`, "m"));
        assert.ok(stderr.includes(`${name} cannot run: ${fault.message}\n`));
      }
      app.writeWorkflow("absent", [{ id: "go", type: "command", run: "true" }]);
      assert.match((await app.cli(["workflow", "ls"])).stdout, /^lacking +global +ok/m);
      app.writeWorkflow("absent", "name: [");
      assert.match(
        (await app.cli(["workflow", "ls"])).stderr,
        /absent.yaml is invalid. Its last good/,
      );
    },
  );

  await t.step("a saved or removed file is announced unasked, and shadows by scope", async () => {
    await using events = await app.events("/v1/events?types=workflow.registry_changed");
    const announced = async (change) => {
      const before = events.frames.length;
      change();
      await until("the announcement", () => events.frames.length > before);
    };
    const inProject = () => entry("review", `?project_id=${project_id}`);
    const steps = [command("own", "true")];

    await announced(() => app.writeWorkflow("review", steps, ownDirectory));
    assert.partialDeepStrictEqual(await inProject(), { scope: "project", project_id });
    const { scope, version } = await entry("review");
    assert.equal(scope, "global");
    await announced(() => app.writeWorkflow("review", steps));
    assert.notEqual((await entry("review")).version, version);
    await announced(() => Deno.removeSync(`${ownDirectory}/review.yaml`));
    assert.equal((await inProject()).scope, "global");
    assert.deepEqual(events.frames[0].data.payload, {});
  });
});
