import assert from "node:assert/strict";
import { adaptChecks, adaptExample, takesCheck } from "../../src/authoring/adapt.ts";
import { EXAMPLES } from "../../src/authoring/examples.ts";
import { impliedCheck, impliedOthers } from "../../src/authoring/project.ts";
import workflowCommand from "../../src/cli/commands/workflow.ts";
import { GO_CHECK } from "../../src/config/manifests.ts";
import { DEFAULT_RULES, parseWorkflow } from "../../src/workflow/parse.ts";
import { previewWorkflow } from "../../src/workflow/render/preview.ts";
import { startApp } from "../kit/app.ts";
import { scratchDir } from "../kit/files.ts";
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
      const text = from === "checks"
        ? adaptChecks(example, "mine", check, { setup: "npm ci", types: "tsc" })
        : adaptExample(example, "mine", check);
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

Deno.test("the manifest implies lint and type commands, but none that cannot fail", () => {
  const npm = (scripts) => ({ "package.json": JSON.stringify({ scripts }) });
  const cases = [
    [
      npm({ lint: "eslint .", typecheck: "tsc", test: "jest" }),
      "npm run lint",
      "npm run typecheck",
      "npm test",
    ],
    [
      { ...npm({ "type-check": "tsc" }), "pnpm-lock.yaml": "" },
      undefined,
      "pnpm run type-check",
      undefined,
    ],
    [
      npm({ lint: "eslint --fix .", eslint: "eslint .", tsc: "tsc -w" }),
      "npm run eslint",
      undefined,
      undefined,
    ],
    [
      npm({ lint: "xo || true", tsc: "tsc; exit 0", test: 'echo "a; b" && exit 0' }),
      undefined,
      undefined,
      undefined,
    ],
    [
      npm({ lint: "echo go && xo", test: "jest || (echo no; exit 1)" }),
      "npm run lint",
      undefined,
      "npm test",
    ],
    [
      npm({ lint: 'run-s "lint:*"', "lint:js": "xo --fix", tsc: "npm run w", w: "tsc -w" }),
      undefined,
      undefined,
      undefined,
    ],
    [
      npm({ lint: "npm run js && npm run lint", js: "xo", xo: "xo --fix" }),
      "npm run lint",
      undefined,
      undefined,
    ],
    [{ "go.mod": "" }, "go vet ./...", undefined, GO_CHECK],
    [{ "deno.json": "{}" }, "deno lint", "deno check .", "deno test"],
    [
      { "deno.json": '{"tasks": {"lint": {"command": "x"}, "test": "y"}}' },
      "deno task lint",
      "deno check .",
      "deno task test",
    ],
    [
      { "pyproject.toml": "[tool.ruff]\n[tool.mypy]", "uv.lock": "" },
      "uv run ruff check --no-fix .",
      "uv run mypy .",
      "uv run pytest",
    ],
    [
      { "pyproject.toml": '# ruff\ndeps = ["mypy-extensions"]', ".flake8": "" },
      "flake8",
      undefined,
      "pytest",
    ],
    [{ Makefile: "lint:\ntest:\n" }, "make lint", undefined, "make test"],
  ];
  for (const [files, ...expected] of cases) {
    using root = scratchDir();
    for (const [name, text] of Object.entries({ ...files, ".git/HEAD": "" })) {
      writeFile(`${root.path}/${name}`, text);
    }
    const { lint, types } = impliedOthers(root.path);
    assert.deepEqual([lint, types, impliedCheck(root.path)?.command], expected);
  }
});

Deno.test("init needs no daemon, reports its check and overwrites nothing", async () => {
  await using home = new Installation({ files: { "Cargo.toml": "" } });
  const directory = `${home.configDir}/workflows`;
  const init = (...args) => home.cli(["workflow", "init", ...args]);

  const ship = await init("mine", "--from", "ship");
  assert.equal(ship.stdout, `${directory}/mine.yaml\ncheck: cargo test (from Cargo.toml)\n`);
  assert.match(ship.stderr, /not installed.*: vincent workflow init checks --from checks\n/);
  const checks = await init("checks", "--from", "checks");
  assert.equal(checks.stderr, "");
  assert.match(checks.stdout, /\nlint: cargo clippy --all-targets -- -D warnings\ntypes: no /);
  assert.match((await init("go-checks", "--from", "go-checks")).stderr, /made for Go/);
  assert.equal((await init("split", "--from", "split-work")).stderr, "");
  assert.equal((await init("copy", "--from", "adhoc")).stderr, "");
  assert.match(Deno.readTextFileSync(`${directory}/copy.yaml`), /^name: copy$[^]*unattended/m);
  assert.match((await init("adhoc", "--check", "make")).stderr, /shadows the builtin/);
  assert.match(Deno.readTextFileSync(`${directory}/adhoc.yaml`), /^ {4}check: make$/m);
  const untested = await home.cli(["wf", "init", "bare", "--from", "converge"], {
    cwd: home.makeRepo("bare"),
  });
  assert.match(untested.stderr, /no manifest/);
  const cwd = home.makeRepo("torn", { "package.json": '{"scripts": {"test": "jest"' });
  for (const args of [["wf", "init", "torn", "--from", "checks"], ["init"]]) {
    assert.match((await home.cli(args, { cwd })).stderr, /package\.json is not valid JSON/);
  }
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

Deno.test("checks installs first, and fails at the manifest's lint", async () => {
  const scripts = { lint: "exit 1", typecheck: "test -f installed", test: "test -f installed" };
  const files = { "package.json": JSON.stringify({ scripts }), "package-lock.json": "" };
  using bin = scratchDir();
  const cases = Object.entries(scripts).map(([name, script]) => `*${name}) ${script} ;;`).join(
    "\n",
  );
  writeFile(
    `${bin.path}/npm`,
    `#!/bin/sh\ncase "$*" in ci) touch installed ;;\n${cases}\nesac\n`,
    0o755,
  );
  await using app = await startApp({ files, env: { PATH: `${bin.path}:${Deno.env.get("PATH")}` } });
  await app.json(["workflow", "init", "checks", "--from", "checks", "--project", "."]);
  const task = await app.addTask({ workflow: "checks" });
  await task.blocks("nonzero_exit");
  assert.deepEqual((await task.history()).filter((run) => !run.startsWith("checks-all")).sort(), [
    "checks-lint failed nonzero_exit",
    "checks-setup succeeded",
    "checks-test succeeded",
    "checks-types succeeded",
  ]);
});

Deno.test("every example file is offered, and named in the help", () => {
  const files = [...Deno.readDirSync(`${ROOT}/examples`)].filter(({ isFile }) => isFile).map((
    { name },
  ) => name);
  const names = files.flatMap((file) => /^(.*)\.yaml$/.exec(file)?.[1] ?? []).sort();
  assert.deepEqual([...EXAMPLES.keys()], names);
  assert.deepEqual(workflowCommand.subcommands.init.details.match(/(?<=^ {2})\S+/gm), names);
});
