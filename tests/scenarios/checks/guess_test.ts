import assert from "node:assert/strict";
import { guessCommands } from "../../../src/config/manifests.ts";
import { startApp } from "../../kit/app.ts";
import { Installation, writeFile } from "../../kit/installation.ts";
import { agent, command } from "../../kit/steps.ts";
import { BREAK, FIX, land, PACKAGE, PROJECT, startWithNpm, WORK } from "./support.ts";

Deno.test("each manifest and lock file implies its setup and check", () => {
  const npm = (test, more) => ({ "package.json": JSON.stringify({ scripts: { test }, ...more }) });
  const needy = { devDependencies: { jest: "1" } };
  for (
    const [files, expected] of [
      [{ ...npm("jest"), "package-lock.json": "" }, ["npm ci", "npm test"]],
      [npm("jest", needy), ["npm install --no-package-lock", "npm test"]],
      [npm("node --test"), [undefined, "npm test"]],
      [{ ...npm("jest"), "pnpm-lock.yaml": "" }, ["pnpm install --frozen-lockfile", "pnpm test"]],
      [{ ...npm("jest"), "yarn.lock": "" }, ["yarn install --frozen-lockfile", "yarn test"]],
      [{ ...npm("jest"), "yarn.lock": "", ".yarnrc.yml": "" }, [
        "yarn install --immutable",
        "yarn test",
      ]],
      [{ ...npm("jest"), "bun.lockb": "" }, ["bun install --frozen-lockfile", "bun run test"]],
      [
        { ...npm("jest", { packageManager: "npm@11" }), "yarn.lock": "", "package-lock.json": "" },
        ["npm ci", "npm test"],
      ],
      [npm("react-scripts test"), [undefined, "npm test -- --watchAll=false"]],
      [npm("jest --watch"), undefined],
      [npm("jest --watchAll=false"), [undefined, "npm test"]],
      [npm('echo "Error: no test specified" && exit 1'), undefined],
      [{ "deno.jsonc": '{ // why\n"tasks": { "test": "x", } }' }, [undefined, "deno task test"]],
      [{ "deno.json": "{}", ...npm("jest"), "package-lock.json": "" }, ["npm ci", "npm test"]],
      [{ "pyproject.toml": "", "uv.lock": "" }, ["uv sync --locked", "uv run pytest"]],
      [{ "pyproject.toml": "" }, undefined],
      [{ "Cargo.toml": "", "Cargo.lock": "" }, ["cargo fetch --locked", "cargo test"]],
      [{ "go.mod": "" }, ["go mod download", "go build ./... && go test ./..."]],
      [{ "Makefile": "test:\n", "package.json": "{}", "package-lock.json": "" }, [
        "npm ci",
        "make test",
      ]],
      [{ "Makefile": "deploy:\n" }, undefined],
    ]
  ) {
    const guess = guessCommands({ has: (name) => name in files, text: (name) => files[name] })
      .find(({ doubtful }) => !doubtful);
    assert.deepEqual(guess && [guess.setup, guess.check], expected, JSON.stringify(files));
  }
});

Deno.test("with no project file, adhoc and its landing are set up and checked by the manifest", async () => {
  await using app = await startWithNpm([BREAK, FIX]);
  const task = await app.addTask();

  const done = await task.reaches("done");

  assert.deepEqual([done.checked, done.check_detail], [
    "passed",
    "npm test (guessed from package.json)",
  ]);
  assert.ok((await land(app, task)).landed_sha);
  assert.deepEqual(app.npmCalls(), ["ci", "test", "test", "ci", "test"]);
  assert.equal(app.git(["diff", "--name-only", "main~", "main"]), "fixed");
});

Deno.test("a workflow that asks for no project check is set up only for a follow-up, once", async () => {
  await using app = await startWithNpm([WORK]);
  const task = await app.addTask({ steps: [agent("write", "Write.")] });
  await task.reaches("done");
  assert.deepEqual(app.npmCalls(), []);

  for (const prompt of ["More.", "Again."]) {
    await task.act("follow_up", { prompt });
    await task.reaches("done");
  }
  assert.deepEqual(app.npmCalls(), ["ci", "test", "test"]);
});

Deno.test("a guessed setup that fails leaves the task unchecked, with the reason", async () => {
  await using app = await startWithNpm([WORK]);
  writeFile(`${app.scratch}/offline`, "");
  const task = await app.addTask();

  const done = await task.reaches("done");

  assert.equal(done.checked, "none");
  assert.match(
    done.check_detail,
    /^npm ci \(guessed from package\.json\) failed; run `vincent init`/,
  );
  assert.equal(app.agentCalls().length, 1);
  const landed = await land(app, task);
  assert.deepEqual([landed.land_failure, landed.checked], [null, "none"]);
});

Deno.test("a guessed check that cannot start is the task's fault only if the base's can", async () => {
  const missing = "no-such-runner\n";
  await using app = await startWithNpm([{ run: `printf '${missing}' > test.sh; date +%N > work` }]);
  const guilty = await app.addTask();
  assert.match((await guilty.blocks("check_failed")).block_detail, /It passes on main/);
  await guilty.act("skip");
  await guilty.reaches("done");
  assert.equal((await land(app, guilty)).land_failure.reason, "check_failed");

  app.commit({ "test.sh": missing });
  const done = await (await app.addTask()).reaches("done");
  assert.equal(done.checked, "none");
  assert.match(done.check_detail, /npm test .* cannot run: .*no-such-runner/);
});

Deno.test("a task that breaks the lock file does not land as a guess that cannot run", async () => {
  await using app = await startWithNpm([{ run: "echo [] > package-lock.json" }]);
  const task = await app.addTask();
  await task.reaches("done");
  const { land_failure } = await land(app, task);
  assert.equal(land_failure.reason, "setup_failed");
  assert.match(land_failure.detail, /npm ci \(guessed from package\.json\)[^]*out of date/);
});

Deno.test("nothing is guessed for a restricted task, or beside a project file", async () => {
  await using app = await startWithNpm([WORK]);
  const restricted = await app.addTask({ restricted: true });
  assert.match((await restricted.reaches("done")).check_detail, /a restricted task gets no guess/);
  assert.ok((await land(app, restricted)).landed_sha);

  app.commit({ [PROJECT]: "timeout: 1m\n" });
  assert.match((await (await app.addTask()).reaches("done")).check_detail, /names no check/);
  assert.deepEqual(app.npmCalls(), []);
});

Deno.test("no install is guessed over a link to the user's own dependencies", async () => {
  const more = { ".gitignore": "node_modules\n", ".worktreeinclude": "node_modules\n" };
  await using app = await startWithNpm([WORK], { ...PACKAGE, ...more });
  writeFile(`${app.scratch}/modules/dep`, "");
  Deno.symlinkSync(`${app.scratch}/modules`, `${app.repo}/node_modules`);
  const task = await app.addTask();
  await task.reaches("done");
  assert.ok((await land(app, task)).landed_sha);
  assert.deepEqual(app.npmCalls(), ["test", "test"]);
});

Deno.test("a check that cannot find its tools suggests a setup", async () => {
  await using app = await startApp();
  const task = await app.addTask({ steps: [command("one", "true", { check: "no-such-runner" })] });
  assert.match((await task.blocks("check_failed")).block_detail, /Add a line such as "setup: /);
});

Deno.test("`vincent init` writes the guess down, from any folder, and overwrites nothing", async () => {
  await using home = new Installation({ files: { ...PACKAGE, "src/a.js": "" } });
  const file = `${home.repo}/${PROJECT}`;

  const { stdout } = await home.cli(["init"], { cwd: `${home.repo}/src` });

  assert.equal(stdout, `${file}\nsetup: npm ci\ncheck: npm test (from package.json)\n`);
  assert.match(Deno.readTextFileSync(file), /^setup: npm ci\n[^]*^check: npm test\n$/m);
  assert.match((await home.cli(["init", "--check", "true"])).stderr, /exists already/);

  const cwd = home.makeRepo("bare");
  assert.match((await home.cli(["init"], { cwd })).stderr, /vincent init --check/);
  await home.json(["init", "--check", "true # a: b"], { cwd });
  assert.match(Deno.readTextFileSync(`${cwd}/${PROJECT}`), /^check: "true # a: b"$/m);
});
