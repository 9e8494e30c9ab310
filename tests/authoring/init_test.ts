import assert from "node:assert/strict";
import { adaptExample, takesCheck } from "../../src/authoring/adapt.ts";
import { EXAMPLES } from "../../src/authoring/examples.ts";
import { impliedCheck } from "../../src/authoring/project.ts";
import workflowCommand from "../../src/cli/commands/workflow.ts";
import { GO_CHECK } from "../../src/config/manifests.ts";
import { DEFAULT_RULES, parseWorkflow } from "../../src/workflow/parse.ts";
import { previewWorkflow } from "../../src/workflow/render/preview.ts";
import { startApp } from "../kit/app.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { ROOT } from "../kit/program.ts";

const CHECKS = [
  "make",
  "true",
  `test "a: b" != 'c' # why`,
  "docker ps --format '{{.ID}}' && echo $& $1",
  "[ -f a ] ||\n  exit 1",
  `! grep -r ${"long ".repeat(40)}`.trim(),
];
const commentsIn = (text) => text.split("\n").filter((line) => /^ {0,6}# (?!\{\{)/.test(line));

Deno.test("every example takes any check, stays valid and keeps its comments", () => {
  for (const [from, example] of EXAMPLES) {
    assert.equal(adaptExample(example, from, GO_CHECK), example);
    for (const check of CHECKS) {
      const text = adaptExample(example, "mine", check);
      const { workflow, errors, warnings } = parseWorkflow(text, DEFAULT_RULES);
      assert.deepEqual([errors, warnings, workflow.name], [[], [], "mine"], text);
      assert.deepEqual(commentsIn(text), commentsIn(example));
      assert.doesNotMatch(text, /\bgo (build|test|vet)/);
      const fields = previewWorkflow(workflow, {}, []).flatMap((step) => step.fields);
      assert.deepEqual(fields.filter(({ error, warning }) => error || warning), []);
      assert.equal(
        fields.some(({ output }) =>
          output.split("\n").some((line) => line.trim() === check.split("\n")[0])
        ),
        takesCheck(example),
        text,
      );
    }
  }
});

Deno.test("the manifest at the top of the repository implies the check", () => {
  const npm = (test) => JSON.stringify({ scripts: { test } });
  const cases = [
    [{ "deno.json": "{}" }, "deno test"],
    [{ "deno.jsonc": '{ // c\n"tasks": {"test": "x http://y",},}' }, "deno task test"],
    [{ "package.json": `\ufeff${npm("jest")}` }, "npm test"],
    [{ "package.json": npm("jest"), "pnpm-lock.yaml": "" }, "pnpm test"],
    [{ "package.json": npm("echo no test specified"), "Cargo.toml": "" }, "cargo test"],
    [{ "package.json": "{", "go.mod": "", "Makefile": "test:\n" }, GO_CHECK],
    [{ "pyproject.toml": "" }, "pytest"],
    [{ "tox.ini": "[flake8]", "Makefile": "all:\ncheck: all\n" }, "make check"],
    [{ "README.md": "" }, undefined],
  ];
  for (const [files, command] of cases) {
    const root = Deno.makeTempDirSync();
    try {
      for (
        const [name, text] of Object.entries({ ...files, ".git/HEAD": "", "a/Cargo.toml": "" })
      ) {
        writeFile(`${root}/${name}`, text);
      }
      assert.equal(impliedCheck(`${root}/a`)?.command, command);
    } finally {
      Deno.removeSync(root, { recursive: true });
    }
  }
});

Deno.test("init needs no daemon, reports its check and overwrites nothing", async () => {
  await using home = new Installation({ files: { "Cargo.toml": "" } });
  const directory = `${home.configDir}/workflows`;
  const init = (...args) => home.cli(["workflow", "init", ...args]);

  const ship = await init("mine", "--from", "ship");
  assert.equal(ship.stdout, `${directory}/mine.yaml\ncheck: cargo test (from Cargo.toml)\n`);
  assert.match(ship.stderr, /not installed.*: vincent workflow init go-checks --from go-checks\n/);
  assert.equal((await init("go-checks", "--from", "go-checks")).stderr, "");
  assert.equal((await init("split", "--from", "split-work")).stderr, "");
  assert.match((await init("adhoc", "--check", "make")).stderr, /shadows the builtin/);
  assert.match(Deno.readTextFileSync(`${directory}/adhoc.yaml`), /^ {4}check: make$/m);
  const untested = await home.cli(["wf", "init", "bare", "--from", "converge"], {
    cwd: home.makeRepo("bare"),
  });
  assert.match(untested.stderr, /no manifest/);
  assert.equal((await home.cli(["workflow", "validate", "--strict", directory])).code, 0);

  Deno.renameSync(`${directory}/split.yaml`, `${directory}/other.yml`);
  const refusals = [
    [["mine"], /mine.yaml already exists/],
    [["split"], /already exists in .*other.yml/],
    [["My Flow"], /try "my-flow"/],
    [["x", "--from", "shipp"], /did you mean "ship"/],
  ];
  for (const [args, message] of refusals) {
    const { code, stderr } = await init(...args);
    assert.equal(code, 1);
    assert.match(stderr, message);
  }
  assert.match(Deno.readTextFileSync(`${directory}/mine.yaml`), /check: cargo test/);
});

Deno.test("a project's new workflow runs with that repository's check", async () => {
  await using app = await startApp({
    workflows: { mine: [{ id: "a", type: "command", run: "true" }] },
  });
  const check = `echo 'it: "ran" {{ok}}' > "$SCRATCH/ran" # note`;
  const args = ["mine", "--from", "go-checks", "--project", ".", "--check", check];
  assert.deepEqual(await app.json(["workflow", "init", ...args]), {
    file: `${app.repo}/.vincent/workflows/mine.yaml`,
    name: "mine",
    scope: "project",
    from: "go-checks",
    shadows: ["global"],
    check,
  });
  await (await app.addTask({ workflow: "mine" })).reaches("done");
  assert.equal(Deno.readTextFileSync(`${app.scratch}/ran`), 'it: "ran" {{ok}}\n');
});

Deno.test("every example file is offered, and named in the help", () => {
  const files = [...Deno.readDirSync(`${ROOT}/examples`)].filter(({ isFile }) => isFile).map((
    { name },
  ) => name);
  const names = files.flatMap((file) => /^(.*)\.yaml$/.exec(file)?.[1] ?? []).sort();
  assert.deepEqual([...EXAMPLES.keys()], names);
  assert.deepEqual(workflowCommand.subcommands.init.details.match(/(?<=^ {2})\S+/gm), names);
});
