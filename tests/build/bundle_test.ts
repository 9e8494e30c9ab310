import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import config from "../../deno.json" with { type: "json" };
import { bundle, filesOf } from "../../scripts/build/bundle.ts";
import { compile } from "../../scripts/build/compile.ts";
import { pack } from "../../scripts/build/pack.ts";
import { PERMISSION_FLAGS } from "../../src/process/launch.ts";
import { copyProgram, scratchDir } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { launch, ROOT } from "../kit/program.ts";
import { filesUnder } from "./sources.ts";

const STAMP = { version: "1.2.3", commit: "abc1234", built: "2026-01-02T03:04:05Z" };
const VERSION_LINE = "vincent version 1.2.3 (commit abc1234, built 2026-01-02T03:04:05Z)\n";

Deno.test("running from source has the permissions of the executable", () => {
  const flags = config.tasks.vincent.replaceAll("'", "").match(/--\S+/g);
  assert.deepEqual(flags, PERMISSION_FLAGS);
});

Deno.test("the bundle", async (t) => {
  using scratch = scratchDir();
  const program = await bundle(scratch.path, STAMP);

  await t.step("holds every asset", () => {
    // The bundler heads each module that it keeps with its path.
    const code = Object.values(filesOf(program)).join("\n");
    const folders = ["embedded", "examples", "skills"].filter((f) => existsSync(`${ROOT}/${f}`));
    // Those for Kubernetes are no workflows, and are given to kubectl and an image builder.
    const assets = folders.flatMap(filesUnder).filter((file) => !file.includes("/kubernetes/"));
    assert.ok(assets.includes("embedded/config.yaml"));
    assert.deepEqual(assets.filter((asset) => !code.includes(`// ${asset}`)), []);
  });

  // With Deno itself for a runtime nothing is downloaded, though the output cannot run.
  await t.step("is accepted by deno compile, with our flags", async () => {
    const env = { DENORT_BIN: Deno.execPath() };
    assert.equal(await compile(program, `${scratch.path}/compiled`, { env }), true);
    // With a key, it would load code from the temporary folder.
    assert.ok(readFileSync(`${scratch.path}/compiled`).includes('"code_cache_key":null'));
  });

  if (Deno.build.os === "windows") return;
  const packed = `${scratch.path}/vincent`;
  const written = `${scratch.path}/written`;
  const install = () => copyProgram(written, packed);
  pack(program, written);
  install();
  const version = (file, env) => launch([file, "version"], { cwd: scratch.path, env }).exited;

  await t.step("unpacks once and privately, however many first runs race", async () => {
    const home = `${scratch.path}/my home`;
    writeFile(`${home}/package.json`, '{"type": "commonjs"}');
    Deno.symlinkSync(packed, `${home}/a link`);
    const run = () => version(`${home}/a link`, { HOME: home, PATH: "/nowhere" });
    for (const { stdout, stderr } of await Promise.all([run(), run(), run()])) {
      assert.deepEqual([stdout, stderr], [VERSION_LINE, ""]);
    }
    const cache = `${home}/.cache/vincent`;
    assert.equal(Deno.statSync(cache).mode & 0o777, 0o700);
    const [app, ...others] = [...Deno.readDirSync(cache)].map(({ name }) => name).sort();
    assert.deepEqual(others, [`deno-${Deno.version.deno}-${Deno.build.target}`]);

    Deno.removeSync(`${cache}/${app}/start.js`);
    assert.equal((await run()).stdout, VERSION_LINE);
  });

  await t.step("runs without a home", async () => {
    assert.equal((await version(packed, { TMPDIR: scratch.path })).stdout, VERSION_LINE);
  });

  await t.step("says so when its file was cut short, and keeps nothing of it", async () => {
    Deno.truncateSync(written, 5_000_000);
    install();
    const { code, stderr } = await version(packed, { XDG_CACHE_HOME: `${scratch.path}/cache` });
    assert.equal(code, 1);
    assert.match(stderr, /cannot unpack.*damaged/s);
    assert.deepEqual([...Deno.readDirSync(`${scratch.path}/cache/vincent`)], []);
  });
});
