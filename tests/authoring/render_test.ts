import assert from "node:assert/strict";
import { stringify } from "yaml";
import { DEFAULT_RULES, parseWorkflow } from "../../src/workflow/parse.ts";
import { previewWorkflow } from "../../src/workflow/render/preview.ts";
import { startApp } from "../kit/app.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { launch, ROOT } from "../kit/program.ts";

const run = (id, command = "true", more) => ({ id, type: "command", run: command, ...more });

/** Each template's output or fault, by `id.field`. */
function preview(steps, more) {
  const { workflow, errors } = parseWorkflow(
    stringify({ name: "w", steps, ...more }),
    DEFAULT_RULES,
  );
  assert.deepEqual(errors, []);
  return Object.fromEntries(
    previewWorkflow(workflow, {}, []).flatMap(({ id, fields }) =>
      fields.map(({ field, ...outcome }) => [`${id}.${field}`, outcome])
    ),
  );
}

Deno.test("a template sees only the steps that can have run before it", () => {
  const reads = (id, other) => run(id, `echo {{ .Steps.${other}.Result }}`);
  const fields = preview([
    reads("early", "late"),
    { id: "group", type: "parallel", steps: [reads("a", "early"), reads("b", "a")] },
    { id: "loop", type: "loop", count: 2, steps: [reads("c", "d"), reads("d", "b")] },
    { id: "fan", type: "fan_out", lanes: [{ id: "l", steps: [reads("child", "early")] }] },
    reads("late", "group"),
    { id: "more", type: "include", workflow: "other" },
    reads("last", "theirs"),
  ]);
  const failed = Object.keys(fields).filter((name) => fields[name].error);
  assert.deepEqual(failed, ["early.run", "b.run", "child.run", "late.run"]);
  assert.equal(fields["last.run"].output, "echo <steps.theirs.result>");
});

Deno.test("required fields get a default, a first value or a placeholder; others stay absent", () => {
  const fields = [
    { name: "a", required: true, default: "x" },
    { name: "b", required: true, type: "enum", values: ["eu", "us"] },
    { name: "c", required: true },
    { name: "d", default: "unused" },
  ];
  const shown = preview([run("s", "echo {{ .Task.Fields }}")], { fields });
  assert.equal(shown["s.run"].output, "echo map[a:x b:eu c:<field.c>]");
});

Deno.test("what only a placeholder breaks is a warning, not an error", () => {
  const lane = {
    id: "{{ .Item.pkg.name }}",
    needs: "{{ range .Item.after }}{{ . }} {{ end }}",
    if: "{{ gt .Item.size 3.0 }}",
    fields: { n: "{{ .Item.n }}" },
    steps: [run("sum", "echo $(( {{ .Task.Fields.n }} + 1 ))", { if: "{{ .Task.Title }}" })],
  };
  const fields = preview([{ id: "fan", type: "fan_out", for_each: "x", lane }]);
  assert.deepEqual(Object.values(fields).filter(({ error }) => error), []);
  assert.equal(fields["fan.lane.id"].output, "<item.pkg.name>");
  assert.equal(fields["fan.lane.needs[0]"].output, "<item.after> ");
  assert.match(fields["fan.lane.if"].warning, /real item/);
  assert.match(fields["sum.run"].warning, /plain values/);
  assert.match(fields["sum.if"].warning, /not true or false/);
});

const SAMPLE = {
  fields: [{ name: "size", type: "integer" }],
  defaults: { agent: "claude", model: "opus" },
  steps: [
    { id: "plan", type: "agent", prompt: "Plan {{ .Task.Title }}\non {{ .Task.BranchName }}" },
    {
      id: "fan",
      type: "fan_out",
      lanes: [
        { id: "ui", needs: "core", if: "true", workflow: "part" },
        { id: "core", fields: { x: "1" }, steps: [run("echo", "echo {{ .Task.Fields.x }}")] },
      ],
    },
    { id: "rest", type: "include", workflow: "part" },
  ],
};

Deno.test("render prints each step of a file, with no daemon", async () => {
  await using home = new Installation();
  home.writeWorkflow("sample", SAMPLE, home.repo);
  const render = (...args) => home.cli(["workflow", "render", ...args]);
  const { code, stdout, stderr } = await render(
    "sample.yaml",
    "--title",
    "A \x1b]0;B",
    "--effort",
    "high",
  );
  assert.deepEqual([code, stderr], [0, ""]);
  assert.equal(
    stdout,
    `steps[0] plan (agent)
  agent: claude (workflow)  model: opus (workflow)  effort: high (task)
  prompt:
    Plan A ␛]0;B
    on <branch>

steps[1] fan (fan_out)
  lanes[0].if: true
  schedule: barrier
  lanes:
    wave 1: core
    wave 2: ui (needs core; guarded)

steps[1].lanes[0] ui (lane)
  unresolved: workflow "part"; --project or --task looks it up

steps[1].lanes[1].steps[0] echo (command)
  run: echo 1

steps[2] rest (include)
  unresolved: workflow "part"; --project or --task looks it up

sample.yaml: ok — sample, 3 steps rendered, 0 warnings
`,
  );

  home.writeWorkflow("bad", [run("a", "echo {{ .Task.Fields.x }}")], home.repo);
  const bad = await render("bad.yaml", "--json");
  const { ok, errors: [{ step, field, path }] } = JSON.parse(bad.stdout);
  assert.deepEqual([bad.code, ok, step, field, path], [1, false, "a", "run", "steps[0].run"]);
  assert.match(
    (await render("bad.yaml", "--field", "x=1", "--agent", "codx")).stderr,
    /mean "codex"/,
  );
  assert.match((await render("sample.yaml", "--field", "size=big")).stderr, /not an integer/);
  assert.equal((await render("nowhere.yaml")).code, 1);
  assert.equal((await render("sample.yaml", "--project", "1")).code, 2);
});

Deno.test("rendering or drawing a file gives up writing, running and connecting", async () => {
  await using home = new Installation();
  const file = home.writeWorkflow("sample", SAMPLE);
  const probe = writeFile(
    `${home.scratch}/probe.js`,
    `import { run } from ${JSON.stringify(`${ROOT}/src/cli/run.ts`)};
    const code = await run(Deno.args);
    const held = (name) => Deno.permissions.querySync({ name }).state === "granted";
    console.error(code, ["read", "write", "run", "net"].filter(held).join());`,
  );
  const cache = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
  const env = {
    ...home.env,
    NO_COLOR: "1",
    DENO_DIR: JSON.parse(new TextDecoder().decode(cache.stdout)).denoDir,
  };
  const deno = [Deno.execPath(), "run", "-A", `--config=${ROOT}/deno.json`, probe];
  for (const command of ["render", "graph"]) {
    const { stderr } = await launch([...deno, "workflow", command, file], { cwd: home.repo, env })
      .exited;
    assert.equal(stderr, "0 read\n");
  }
});

Deno.test("--task supplies real values and resolves names; flags override it", async () => {
  const part = [run("say", "echo {{ .Task.Title }} in {{ .Project.Name }}")];
  await using app = await startApp({ workflows: { part } });
  const file = app.writeWorkflow("sample", SAMPLE, app.scratch);
  const task = await app.addTask({
    workflow: "part",
    paused: true,
    branch_name: "work",
    effort: "low",
  });
  const { steps } = await app.json([
    "workflow",
    "render",
    file,
    "--task",
    task.id,
    "--title",
    "New",
  ]);
  const outputs = steps.map(({ path, fields }) => [path, fields[0].output]);
  assert.deepEqual(outputs, [
    ["steps[0]", "Plan New\non work"],
    ["steps[1]", "true"],
    ["steps[1].lanes[0].steps[0]", "echo New — ui in repo"],
    ["steps[1].lanes[1].steps[0]", "echo 1"],
    ["steps[2]", "echo New in repo"],
  ]);
  assert.deepEqual(steps[0].selection.effort, { value: "low", source: "task" });

  const graph = await app.cli(["workflow", "graph", "part"]);
  assert.match(graph.stdout, /^○ say {2}command$/m);

  Deno.removeSync(`${app.configDir}/workflows/part.yaml`);
  const { code, stderr } = await app.cli(["workflow", "render", file, "--project", "."]);
  assert.equal(code, 1);
  assert.match(stderr, /"part" not found/);
});

Deno.test("a template that fails is not warned of as well", async () => {
  await using home = new Installation();
  const steps = [
    run("fails", "echo {{ .Task.Titel }}"),
    run("passes", "echo {{ if false }}{{ .Task.Titel }}{{ end }}"),
  ];
  const file = writeFile(`${home.scratch}/w.yaml`, stringify({ name: "w", steps }));
  const { errors, warnings } = JSON.parse(
    (await home.cli(["workflow", "render", file, "--json"])).stdout,
  );
  const paths = (remarks) => remarks.map(({ path }) => path);
  assert.deepEqual([paths(errors), paths(warnings)], [["steps[0].run"], ["steps[1].run"]]);
});
