// A night's work on a real npm package: ten tasks, and a daemon that is killed among them.
import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { exists } from "../../kit/files.ts";
import { launch } from "../../kit/program.ts";
import { release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const MANIFEST = { name: "shop", version: "1.0.0", scripts: { test: "node --test" } };

const FILES = {
  ".gitignore": "node_modules/\n",
  ".npmrc": "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n",
  "package.json": JSON.stringify(MANIFEST),
  "package-lock.json": JSON.stringify({
    ...MANIFEST,
    lockfileVersion: 3,
    packages: { "": MANIFEST },
  }),
  "lib/cent.js": "module.exports = 1;\n",
  // A module that lands before one that it needs fails this.
  "test/lib.js": `require("node:test")("every module gives a number", () => {
  for (const file of require("node:fs").readdirSync("lib")) {
    require("node:assert").ok(require("../lib/" + file) > 0, file);
  }
});
`,
};

/** Shell text that writes a module which needs these others. */
const write = (name, ...needs) =>
  `echo 'module.exports = ${needs.map((n) => `require("./${n}")`).join(" + ")};' > lib/${name}.js`;

const KILL = `touch "$SCRATCH/working"; ${waitFor("restarted")}`;

/** In the order of their ids: a chain of 1 to 3, a diamond of 3 to 6, tries 7 to 9, and 10. */
const JOBS = [
  { title: "Add money", run: write("money", "cent"), flags: ["--land"] },
  {
    title: "Add prices",
    run: `${write("prices", "money")}; ${KILL}`,
    flags: ["--after", 1, "--land"],
  },
  { title: "Add the cart", run: write("cart", "prices"), flags: ["--after", 2] },
  { title: "Add shipping", run: write("shipping", "cart"), flags: ["--after", 3, "--land"] },
  { title: "Add coupons", run: write("coupons", "cart"), flags: ["--after", 3] },
  {
    title: "Add the checkout",
    run: write("checkout", "shipping", "coupons"),
    flags: ["--after", 4, "--after", 5],
  },
  {
    title: "Add tax",
    run: `${write("tax", "cent")}; echo "// By task $VINCENT_TASK_ID." >> lib/tax.js`,
    flags: ["--tries", 3],
  },
  { title: "Add refunds", run: write("refunds", "ledger"), flags: ["--land"] },
];

/**
 * The installation in the morning:
 *
 * | Tasks   | Stand                                                                 |
 * | ------- | --------------------------------------------------------------------- |
 * | 1, 2    | Have landed by themselves                                             |
 * | 3, 5, 6 | To review. 5 comes after 3, and 6 after 4 and 5                       |
 * | 4       | To review, and lands by itself once 3 has                             |
 * | 7, 8, 9 | Tries, to review. Each wrote its id into `lib/tax.js`                 |
 * | 10      | Blocked, as its check fails. Its worktree holds the uncommitted fault |
 *
 * `app.morningAgain()` puts all that back, so that one night serves several clients.
 */
export async function passNight() {
  await using stack = new AsyncDisposableStack();
  const agent = JOBS.map(({ title, run }) => ({
    when: title,
    run,
    say: `${title.replace("Add", "Added")}.\nIt is in lib/.`,
  }));
  const app = stack.use(await startApp({ files: FILES, agent }));
  app.evening = app.git(["rev-parse", "main"]);
  for (const { title, flags } of JOBS) await app.json(["do", "--detach", ...flags, title]);

  await until("task 2 to be at work", () => exists(`${app.scratch}/working`));
  assert.equal((await app.task(6).get()).queued_reason, "dependency");
  await app.crashAndRestart();
  release(app, "restarted");

  for (let id = 1; id <= 9; id++) await app.task(id).reaches("done");
  await app.task(10).blocks("check_failed");
  assert.deepEqual(landedModules(app), ["money", "prices"]);
  const toReview = await app.ok("GET", "/v1/tasks?to_review=true");
  assert.deepEqual(toReview.map(({ id }) => id).sort(), [3, 4, 5, 6, 7, 8, 9]);

  await keepMorning(app);
  stack.move();
  return app;
}

/** Git knows worktrees by their absolute paths, so the copy goes back to where it was. */
async function keepMorning(app) {
  const parts = [app.dataDir, app.repo];
  await app.stop();
  for (const path of parts) await run(app, ["cp", "-Rp", path, `${path}.morning`]);
  await app.start();
  app.morningAgain = async () => {
    await app.stop();
    for (const path of parts) {
      await Deno.remove(path, { recursive: true });
      await run(app, ["cp", "-Rp", `${path}.morning`, path]);
    }
    await app.start();
  };
}

/** Nothing is left, try `picked` and all but task 10 have landed, and the base was never broken. */
export async function assertCleared(app, picked) {
  assert.deepEqual(await app.ok("GET", "/v1/tasks"), []);
  assert.deepEqual(
    landedModules(app).sort(),
    ["cart", "checkout", "coupons", "money", "prices", "shipping", "tax"],
  );
  assert.match(app.git(["show", "main:lib/tax.js"]), new RegExp(`By task ${picked}\\.`));
  assert.equal(app.git(["status", "--porcelain"]), "");
  assert.deepEqual(app.git(["worktree", "list"]).split("\n").slice(1), []);

  const clone = Deno.makeTempDirSync({ dir: app.scratch });
  app.git(["clone", "-q", app.repo, clone]);
  for (const commit of commitsOfNight(app)) {
    app.git(["checkout", "-q", commit], clone);
    assert.match(await run(app, ["npm", "test"], clone), /pass 1/);
  }
}

function commitsOfNight(app) {
  return app.git(["rev-list", "--reverse", `${app.evening}..main`]).split("\n");
}

/** What each commit of the base has changed since the evening, oldest first. */
function landedModules(app) {
  return commitsOfNight(app).map((commit) =>
    app.git(["diff", "--name-only", `${commit}^`, commit]).replace(/^lib\/(\w+)\.js$/, "$1")
  );
}

async function run(app, argv, cwd = app.root) {
  const { code, stdout, stderr } = await launch(argv, { cwd, env: app.env }).exited;
  assert.equal(code, 0, stdout + stderr);
  return stdout;
}
