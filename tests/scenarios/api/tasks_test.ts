import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { startApp } from "../../kit/app.ts";
import { agent, command } from "../../kit/steps.ts";

const steps = [command("pass", "true")];
const workflows = {
  quick: steps,
  broken: "name: broken\nsteps: 7\n",
  elsewhere: { platforms: [Deno.build.os === "windows" ? "linux" : "windows"], steps },
  including: [{ id: "more", type: "include", workflow: "absent" }],
  asking: [agent("ask", "Ask.", { on_input: "require" })],
  ticketed: { fields: [{ name: "ticket", type: "integer", required: true }], steps },
};
const agents = { plain: { command: ["cat"], protocol: "text" } };

Deno.test("creating and listing tasks", async (t) => {
  await using app = await startApp({ workflows, config: { agents } });
  const draft = { project_id: app.project.id, title: "Fix login", paused: true };
  const create = (body, headers) => app.ok("POST", "/v1/tasks", { ...draft, ...body }, headers);
  const ids = async (query = "") => (await app.ok("GET", `/v1/tasks?${query}`)).map(({ id }) => id);
  const archive = async ({ id }) => {
    await app.task(id).act("cancel");
    return app.task(id).act("archive");
  };

  await t.step("a project and a title are enough", async () => {
    const { status, body } = await app.api("POST", "/v1/tasks", draft);
    assert.equal(status, 201);
    assert.partialDeepStrictEqual(body, {
      workflow: "adhoc",
      workflow_origin: { scope: "builtin" },
      state: "paused",
      priority: 0,
      current_step: 0,
      step_total: 1,
      base_branch: "main",
      branch_name: `vincent/${body.id}-fix-login`,
      worktree_path: null,
      base_refresh: null,
    });
    assert.deepEqual(body.available_actions.toSorted(), ["cancel", "edit", "priority", "resume"]);
    for (const empty of ["fields", "base_sha", "warnings"]) assert.ok(!(empty in body), empty);
    assert.ok(!("steps" in await app.task(body.id).get()));
    const unnamed = await create({ title: "???" });
    assert.equal(unnamed.branch_name, `vincent/${unnamed.id}`);
  });

  await t.step("a task keeps the workflow that it was made with", async () => {
    const source = Deno.readTextFileSync(app.writeWorkflow("changing", steps));
    const { id, workflow_origin } = await create({ workflow: "changing" });
    app.writeWorkflow("changing", [command("other", "false")]);
    const digest = `sha256:${createHash("sha256").update(source).digest("hex")}`;
    assert.deepEqual(workflow_origin, { scope: "global", file: "workflows/changing.yaml", digest });
    assert.equal((await app.task(id).get()).workflow_snapshot, source);
    assert.deepEqual((await app.ok("GET", `/v1/tasks/${id}/workflow`)).definition.steps, steps);
  });

  await t.step("every refusal is a 400 that says why, and stores nothing", async () => {
    app.git(["branch", "taken/deep"]);
    app.git(["tag", "v1"]);
    await create({ branch_name: "claimed" });
    const before = await ids();
    for (
      const [body, cause] of [
        [{ project_id: 99 }, /project 99/],
        [{ title: " \n" }, /title/],
        [{ title: undefined }, /title/],
        [{ agent: "clade" }, /clade/],
        [{ agent: "clade", workflow: "quick" }, /clade/],
        [{ base_branch: "nope" }, /not a local branch/],
        [{ base_branch: "v1" }, /not a local branch/],
        [{ workflow: "quik" }, /did you mean "quick"/],
        [{ workflow: "broken" }, /invalid/],
        [{ workflow: "elsewhere" }, /platforms/],
        [{ workflow: "including" }, /absent/],
        [{ workflow: "ticketed" }, /ticket.*required/],
        [{ workflow: "ticketed", fields: { ticket: "x" } }, /ticket.*integer/],
        [{ branch_name: "a b" }, /not a valid branch name/],
        [{ branch_name: "-x" }, /not a valid branch name/],
        [{ branch_name: "main" }, /already exists/],
        [{ branch_name: "taken" }, /taken\/deep/],
        [{ branch_name: "claimed" }, /claimed by task/],
        [{ agent: "codex", model: "sonnet" }, /sonnet/],
        [{ agent: "plain", workflow: "asking" }, /plain/],
        [{ agent: "plain", restricted: true }, /restricted/],
        [{ max_task_cost_usd: -1 }, /at least 0/],
      ]
    ) {
      const { message } = await app.refused(400, "POST", "/v1/tasks", { ...draft, ...body });
      assert.match(message, cause);
    }
    assert.deepEqual(await ids(), before);
  });

  await t.step("a model that no catalog knows is only a warning", async () => {
    const { warnings, model_override } = await create({ model: "from-next-year" });
    assert.match(warnings.join(), /from-next-year/);
    assert.equal(model_override, "from-next-year");
  });

  await t.step("of two tasks that race for a branch name, one gets it", async () => {
    const ask = () => app.api("POST", "/v1/tasks", { ...draft, branch_name: "raced" });
    const answers = await Promise.all([ask(), ask()]);
    assert.deepEqual(answers.map(({ status }) => status).sort(), [201, 400]);
  });

  await t.step("a NUL in a task's text stops no step", async () => {
    const text = { title: "a\0b", description: "c\0d", fields: { k: "e\0f" } };
    const run = `echo "{{.Task.Title}}{{.Task.Description}}"`;
    const task = await app.addTask({ ...text, steps: [command("echo", run)] });
    const done = await task.reaches("done");
    assert.match(done.steps[0].result_summary, /^a.bc.d/);
    assert.deepEqual(done.fields, text.fields);
  });

  await t.step("an idempotency key gives one task, as it stands now, until deleted", async () => {
    const key = { "idempotency-key": "once only" };
    const body = { branch_name: "once", fields: { a: "1", b: "2" } };
    const [made, ...racers] = await Promise.all([1, 2, 3, 4].map(() => create(body, key)));
    assert.deepEqual(racers.map(({ id }) => id), [made.id, made.id, made.id]);

    await archive(made);
    const reordered = JSON.stringify({ fields: { b: "2", a: "1" }, branch_name: "once", ...draft });
    const { status, body: again } = await app.api("POST", "/v1/tasks", ` ${reordered}\n`, key);
    assert.deepEqual([status, again.id, again.state], [201, made.id, "archived"]);
    const { details } = await app.refused(409, "POST", "/v1/tasks", draft, key);
    assert.equal(details.reason, "idempotency_key_reused");

    await app.ok("DELETE", `/v1/tasks/${made.id}`);
    assert.ok((await create(body, key)).id > made.id);
  });

  await t.step("a refused request spends no key, and a key is short printable ASCII", async () => {
    const key = { "idempotency-key": "k".repeat(255) };
    await app.refused(400, "POST", "/v1/tasks", { ...draft, workflow: "nope" }, key);
    await create({}, key);
    for (const bad of ["k".repeat(256), "é", "a\tb"]) {
      await app.refused(400, "POST", "/v1/tasks", draft, { "idempotency-key": bad });
    }
  });

  await t.step("filters narrow and order the list", async () => {
    const project = { path: app.makeRepo("other"), default_workflow: "quick" };
    const { id: project_id } = await app.ok("POST", "/v1/projects", project);
    const made = [];
    while (made.length < 4) made.push(await create({ project_id }));
    const [a, b, c, d] = made.map(({ id }) => id);
    const { archived_at } = await archive(made[1]);
    await archive(made[0]);
    await app.task(d).act("cancel");
    for (
      const [query, expected] of Object.entries({
        "": [d, c],
        "state=paused": [c],
        "state=archived&archived=false": [a, b],
        "state=aborted&archived=true": [d],
        "archived=true": [a, b],
        "archived=all": [d, c, b, a],
        "archived=all&limit=2&offset=1": [c, b],
        "archived=all&limit=0&offset=3": [a],
        [`archived=true&archived_since=${archived_at}`]: [a, b],
        [`archived=true&archived_before=${archived_at}`]: [],
        "archived=all&archived_before=2999-01-01T00:00:00%2B02:00": [b, a],
      })
    ) assert.deepEqual(await ids(`project_id=${project_id}&${query}`), expected, query);
    const [row] = await app.ok("GET", "/v1/tasks");
    const added = { project_name: "other", workflow: "quick", step_name: "pass", cost_usd: null };
    assert.partialDeepStrictEqual(row, added);
  });

  await t.step("a bad filter is a 400 that names it", async () => {
    const bad = "state=busy archived=yes limit=-1 offset=x archived_since=today include_children=2";
    for (const query of bad.split(" ")) {
      const { message } = await app.refused(400, "GET", `/v1/tasks?${query}`);
      assert.match(message, new RegExp(`${query.split("=")[0]} must be`));
    }
  });

  await t.step("lanes are listed only when asked for, in their own order", async () => {
    const lanes = ["left", "right"].map((id) => ({ id, steps }));
    const parent = await app.addTask({ steps: [{ id: "split", type: "fan_out", lanes }] });
    await parent.reaches("done");
    const { id } = parent;
    assert.deepEqual(await ids("limit=1"), [id]);
    assert.deepEqual(await ids("limit=3&include_children=true"), [id + 2, id + 1, id]);
    assert.deepEqual(await ids(`parent_id=${id}&archived=all`), [id + 1, id + 2]);
  });
});

Deno.test("a listing too long to build at once is as whole and as ordered as a short one", async () => {
  await using app = await startApp({ workflows: { quick: steps } });
  const newestFirst = [];
  while (newestFirst.length < 520) {
    newestFirst.unshift((await app.addTask({ workflow: "quick", paused: true })).id);
  }
  await app.task(newestFirst[7]).act("cancel");
  const list = (query) => app.ok("GET", `/v1/tasks?${query}`);
  const ids = async (query) => (await list(query)).map(({ id }) => id);

  assert.deepEqual(await list(""), [...await list("limit=500"), ...await list("offset=500")]);
  assert.deepEqual(await ids(""), newestFirst);
  assert.deepEqual(await ids("offset=3&limit=510"), newestFirst.slice(3, 513));
  assert.deepEqual(await ids("state=paused"), newestFirst.toSpliced(7, 1));
});
