import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { Installation } from "../kit/installation.ts";
import { agent, command } from "../kit/steps.ts";
import { output } from "./expect.ts";

const BROKEN = "name: bad\nsteps:\n  - id: a\n    type: command\n    run: x\n    timeout: soon\n";

Deno.test("validate judges files and directories without a daemon", async () => {
  await using home = new Installation();
  const write = (name, source) => home.writeWorkflow(name, source, `${home.repo}/flows`);
  write("bad", BROKEN);
  write("good", { platforms: ["posix"], steps: [command("a", "true")] });
  const validate = (...args) => home.cli(["wf", "validate", ...args]);

  const text = await validate("flows");
  assert.equal(text.code, 1);
  assert.equal(
    text.stdout,
    "flows/bad.yaml: invalid (1 error)\n" +
      "flows/good.yaml: ok — good, 1 step, 0 warnings, platforms: posix\n",
  );
  assert.match(text.stderr, /^ {2}error: line 6: steps\[0\]\.timeout: .*\n$/);

  const github = await validate("flows/bad.yaml", "--format", "github");
  assert.match(github.stdout, /^::error file=flows\/bad.yaml,line=6::steps\[0\]\.timeout: /);
  const many = JSON.parse((await validate("flows/good.yaml", "gone.yaml", "--json")).stdout);
  assert.deepEqual(many.map(({ valid, errors }) => [valid, errors]), [
    [true, []],
    [false, [{ message: "no such file" }]],
  ]);

  Deno.copyFileSync(`${home.repo}/flows/good.yaml`, `${home.repo}/flows/twin.yaml`);
  const twins = await validate("flows");
  assert.match(twins.stdout, /good.yaml: ok .*\nflows\/twin.yaml: invalid/);
  assert.match(twins.stderr, /name: duplicate workflow name "good": good.yaml has it/);
});

Deno.test("validate admits a named agent, and fails on warnings when strict", async () => {
  await using home = new Installation();
  const steps = [agent("a", "Go", { agent: "goose" }), command("b", "eval {{.Task.Title}}")];
  const stdin = JSON.stringify({ name: "mine", steps });
  const validate = (...args) => home.cli(["workflow", "validate", "-", ...args], { stdin });

  assert.match((await validate()).stderr, /error: .*goose/);
  const admitted = await validate("--agent", "goose");
  assert.deepEqual([admitted.code, admitted.stdout], [
    0,
    "-: ok — mine, 2 steps, 1 warning\n",
  ]);
  assert.equal((await validate("--agent", "goose", "--strict")).code, 1);
});

Deno.test("workflow ls adds a project's own on request", async () => {
  await using app = await startApp({ workflows: { bad: BROKEN } });
  app.writeWorkflow("ours", [command("a", "true")], `${app.repo}/.vincent/workflows`);
  assert.doesNotMatch(await output(app, ["workflow", "ls"]), /ours/);
  const listed = await output(app, ["workflow", "ls", "--project", "."]);
  assert.match(listed, /^NAME +SCOPE +STATUS +STEPS +PLATFORMS +DESCRIPTION\nadhoc +builtin +ok /);
  assert.match(listed, /\nbad +global +invalid .*\nours +project +ok +1 +- +-\n/s);
});
