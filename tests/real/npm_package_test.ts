import assert from "node:assert/strict";
import { CLIS } from "./kit/clis.ts";
import { startWithCli } from "./kit/setup.ts";

const { claude } = CLIS;

const MANIFEST = {
  name: "slug",
  version: "1.0.0",
  scripts: { test: "node --test" },
  dependencies: { lower: "file:packages/lower" },
};

/** As `npm install` writes it. */
const LOCK = {
  name: "slug",
  version: "1.0.0",
  lockfileVersion: 3,
  requires: true,
  packages: {
    "": { name: "slug", version: "1.0.0", dependencies: MANIFEST.dependencies },
    "node_modules/lower": { resolved: "packages/lower", link: true },
    "packages/lower": { version: "1.0.0" },
  },
};

const source = (body) => `const lower = require("lower");\nmodule.exports = (text) => ${body};\n`;
const BROKEN = source("lower(text.trim())");
const FIXED = source('lower(text.trim()).replaceAll(" ", "-")');

const FILES = {
  ".gitignore": "node_modules/\n",
  ".npmrc": "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n",
  "package.json": JSON.stringify(MANIFEST),
  "package-lock.json": JSON.stringify(LOCK),
  "packages/lower/package.json": JSON.stringify({ name: "lower", version: "1.0.0" }),
  "packages/lower/index.js": "module.exports = (text) => text.toLowerCase();\n",
  "index.js": source('lower(text).replaceAll(" ", "-")'),
  "test/slug.js": `require("node:test")("joins the words", () => {
  require("node:assert").equal(require("..")("Two Words"), "two-words");
});
`,
};

Deno.test("with no vincent files, Claude Code breaks a test, is sent back, and lands", async () => {
  await using app = await startWithCli("claude", { files: FILES });
  const rewrite = (text) => claude.shell(`cat > index.js <<'END'\n${text}END`);
  app.model.script(rewrite(BROKEN), { say: "All tests pass." }, rewrite(FIXED), { say: "Sorry." });

  const done = await app.cli(["do", "Trim the text"]);
  assert.equal(done.code, 0, done.stdout + done.stderr);
  assert.match(done.stdout, /npm ci[^]*not ok 1 - joins the words[^]*checked +passed: npm test/);
  const told = app.model.requests.map((request) => request.includes("not ok 1 - joins the words"));
  assert.deepEqual(told, [false, false, true, true]);
  const task = app.task(1);
  assert.equal((await task.get()).checked, "passed");

  const before = app.git(["rev-parse", "main"]);
  const landed = await app.cli(["task", "land", task.id]);
  assert.equal(landed.code, 0, landed.stdout + landed.stderr);
  assert.match(landed.stdout, /# pass 1/);
  assert.equal(app.git(["diff", "--name-only", before, "main"]), "index.js");
  assert.equal(Deno.readTextFileSync(`${app.repo}/index.js`), FIXED);
});
