import assert from "node:assert/strict";
import { parse } from "yaml";
import { CONTAINER, DEFAULTS, FIELD, WORKFLOW } from "../../src/workflow/language/keys.ts";
import { LANE, MERGE } from "../../src/workflow/language/lanes.ts";
import { STEP_TYPES } from "../../src/workflow/language/steps.ts";
import { Installation, writeFile } from "../kit/installation.ts";
import { launch, ROOT } from "../kit/program.ts";
import { shownWorkflows, yamlBlocks } from "./shown.ts";
import { EXAMPLES } from "./support.ts";

/** Validates and renders every file of a directory, and returns how many there were. */
async function assertClean(app, directory) {
  const files = [...Deno.readDirSync(directory)].filter(({ isFile }) => isFile);
  // Named one by one, since two pages may show workflows of the same name.
  const paths = files.map(({ name }) => `${directory}/${name}`);
  const validated = await app.cli(["workflow", "validate", "--strict", ...paths]);
  assert.deepEqual([validated.stderr, validated.code], ["", 0], validated.stdout);
  for (const { name } of files) {
    const { ok, errors, warnings } = await app.json(["workflow", "render", `${directory}/${name}`]);
    assert.deepEqual({ name, ok, errors, warnings }, { name, ok: true, errors: [], warnings: [] });
  }
  return files.length;
}

Deno.test("every example validates strictly and renders cleanly", async () => {
  await using app = new Installation();
  assert.equal(await assertClean(app, `${ROOT}/examples`), 9);
  for (const [name, source] of Object.entries(EXAMPLES)) assert.equal(parse(source).name, name);
});

Deno.test("no example but the checks speaks of Go once its check is swapped", () => {
  for (const [name, source] of Object.entries(EXAMPLES)) {
    if (name.endsWith("checks")) continue;
    const swapped = source.replace(
      /^( *(?:check: |run: )?)go build \S+ && go test \S+$/gm,
      "$1make",
    );
    assert.doesNotMatch(swapped, /\bGo\b|\bgo (build|test|vet)\b/, name);
  }
});

Deno.test("every workflow in the README, the docs and the skill is valid and renders", async () => {
  await using app = new Installation();
  const shown = shownWorkflows();
  for (const { page, line, source } of shown) {
    writeFile(`${app.scratch}/${page.replaceAll("/", "-")}-${line}.yaml`, source);
  }
  await assertClean(app, app.scratch);
  for (const page of ["docs/guides/workflows.md", "skills/vincent-workflows/SKILL.md"]) {
    const found = shown.filter((workflow) => workflow.page === page).length;
    assert.ok(found > 0 && found === yamlBlocks(page).length, page);
  }
});

Deno.test("the reference names every step type and every key that a person may write", () => {
  const reference = Deno.readTextFileSync(`${ROOT}/docs/reference/workflows.md`);
  const shapes = [WORKFLOW, FIELD, DEFAULTS, CONTAINER, LANE, MERGE, ...Object.values(STEP_TYPES)];
  const keys = shapes.flatMap((shape) => Object.entries(shape.keys))
    .flatMap(([name, key]) => key.recorded ? [] : name);
  const names = [...Object.keys(STEP_TYPES), ...keys];
  assert.deepEqual(names.filter((name) => !reference.includes(`\`${name}\``)), []);
});

Deno.test("the CI recipe passes a sound workflow, and fails each kind of faulty one", async () => {
  await using app = new Installation();
  const script = parse(yamlBlocks("docs/guides/ci.md")[0].text).jobs.check.steps.at(-1).run;
  Deno.symlinkSync(ROOT, `${app.repo}/vincent-source`);
  writeFile(`${app.scratch}/deno`, `#!/bin/sh\nexec '${Deno.execPath()}' "$@"\n`, 0o755);
  const info = await launch([Deno.execPath(), "info", "--json"], { env: Deno.env.toObject() })
    .exited;
  const env = {
    ...app.env,
    PATH: `${app.scratch}:${app.env.PATH}`,
    DENO_DIR: JSON.parse(info.stdout).denoDir,
  };
  const job = (prompt) => {
    const steps = [{ id: "only", type: "agent", prompt }];
    app.writeWorkflow("mine", steps, `${app.repo}/.vincent/workflows`);
    return launch(["/bin/sh", "-ec", script], { cwd: app.repo, env }).exited;
  };

  const sound = await job("{{ .Task.Title }}");
  assert.equal(sound.code, 0, sound.stderr);
  const misspelt = await job("{{ .Task.Titel }}");
  assert.equal(misspelt.code, 1);
  assert.match(misspelt.stdout, /^::\w+ file=\.vincent\/workflows\/mine\.yaml,line=5/m);
  assert.equal((await job("{{ .Task.Fields.absent }}")).code, 1);
});
