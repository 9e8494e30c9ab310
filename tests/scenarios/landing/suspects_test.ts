import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { commitFile } from "../../kit/steps.ts";
import * as s from "./support.ts";

const MARKED = `printf '<<<<<<< HEAD\\na\\n=======\\nb\\n>>>>>>> main\\n'`;
const big = (name) => `head -c ${10 * 1024 * 1024 + 1} /dev/zero > ${name}`;

Deno.test("suspect files in a landing", async (t) => {
  await using app = await startApp();
  app.commit({ ".gitignore": "local.json\n*.secret\n", ".worktreeinclude": "local.json\n" });
  writeFile(`${app.repo}/local.json`, '{"password": "hunter2"}\n');
  const changed = (from = "main^") => app.git(["diff", "--name-only", from, "main"]).split("\n");
  const everTouched = (path) =>
    app.git(["log", "--full-history", "--format=%s", "main", "--", path]);
  const refused = async (task, body) =>
    (await s.failsToLand(task, "suspect_files", body)).paths.toSorted();

  await t.step("each kind is named, and nothing is committed", async () => {
    const task = await s.taskThat(
      app,
      `mkdir -p api/node_modules/dep py && touch api/node_modules/dep/a api/node_modules/dep/b
       touch py/pyvenv.cfg; echo 1 > .env.local; echo 2 > 'api/id_rsa'; cp local.json "a copy"
       echo '-----BEGIN EC PRIVATE KEY-----' > tls.pem; ${MARKED} > merged; ${big("dump")}
       ln -s ../../outside api/up; ln -s /etc/hostname absolute`,
    );
    const before = s.status(app, task.worktree);
    const { detail, paths, hint } = await s.failsToLand(task, "suspect_files");
    assert.deepEqual(detail.split("\n").slice(1).map((line) => line.trim()), [
      ".env.local is named like a file of secrets",
      "a copy is a copy of local.json, which .worktreeinclude names",
      "absolute is a link that leaves the repository, to /etc/hostname",
      "api/id_rsa is named like a private key",
      "api/node_modules is a dependency folder",
      "api/up is a link that leaves the repository, to ../../outside",
      "dump is over 10 MB (10.0), and not in LFS",
      "merged has conflict markers",
      "py is a dependency folder",
      "tls.pem is named like a private key",
    ]);
    assert.equal(paths.length, 10);
    assert.match(hint, /--include PATH, or --exclude PATH/);
    assert.equal(s.status(app, task.worktree), before);
  });

  await t.step("what only looks like one lands, as does what the base has already", async () => {
    app.commit({ ".env.test": "A=1\n", "vendor/lib": "1\n", "guide": "<<<<<<< ours\n" });
    const task = await s.taskThat(
      app,
      `mkdir docs; echo 3 > .env.example; echo 4 > id_rsa.pub; printf 'Title\\n=======\\n' > docs/a
       echo '-----BEGIN CERTIFICATE-----' > ca.pem; ln -s ../README.md docs/readme
       echo B=2 >> .env.test; echo 2 > vendor/more; echo more >> guide`,
    );
    await s.lands(task);
    assert.equal(changed().length, 8);
  });

  await t.step("the flags settle each, and an excluded file stays with the task", async () => {
    const task = await s.taskThat(
      app,
      `echo 5 > .env; echo 6 > test.key; echo 7 > forced.secret; git add -f forced.secret; echo 8 > work`,
    );
    const land = (...flags) => app.cli(["task", "land", task.id, ...flags]);
    assert.match((await land("--exclude", ".emv")).stderr, /changes nothing at "\.emv"/);
    assert.match((await land("--exclude", ".env", "--include", "./.env")).stderr, /both/);
    assert.deepEqual(await refused(task, { exclude: [".env"] }), ["test.key"]);
    assert.deepEqual(await refused(task, { include: [""] }), []);

    const { code, stderr } = await land(
      ...["--exclude", `${task.worktree}/.env`, "--exclude", "forced.secret"],
      ...["--include", "./test.key", "--archive"],
    );
    assert.equal(code, 0, stderr);
    assert.deepEqual(changed(), ["test.key", "work"]);
    assert.match(stderr, /not archived.*\.env/s);
    assert.match(stderr, /not archived.*forced\.secret/s);
    assert.deepEqual([task.read(".env"), task.read("forced.secret")], ["5\n", "7\n"]);
  });

  for (const strategy of ["merge", "rebase"]) {
    await t.step(`by ${strategy}, history is judged too, and loses what is excluded`, async () => {
      const [gone, kept, work] = [`.env.${strategy}`, `${strategy}.key`, `by-${strategy}`];
      const task = await s.taskThat(
        app,
        `${commitFile(gone)}; git rm -q ${gone}; echo mine > ${kept}; ${MARKED} > ${work}
         ${commitFile(`${work}-1`)}; ${commitFile(work)}`,
      );
      const start = app.commit({ [`other-${strategy}`]: "1\n" });
      assert.deepEqual(await refused(task, { strategy }), [gone, work, kept].toSorted());
      await s.lands(task, { strategy, exclude: [gone, kept], include: [work] });
      assert.deepEqual(changed(start), [work, `${work}-1`]);
      assert.deepEqual(s.subjects(app, start).slice(0, 2), [`Write ${work}-1`, `Write ${work}`]);
      assert.deepEqual([everTouched(gone), everTouched(kept)], ["", ""]);
      assert.equal(s.status(app, task.worktree), `?? ${kept}`);
    });
  }

  await t.step("a squash leaves history behind, which then cannot follow", async () => {
    const task = await s.taskThat(
      app,
      `${commitFile(".env.old")}; rm .env.old; ${commitFile("sq")}`,
    );
    await s.lands(task);
    await task.act("follow_up", { run: commitFile("sq", "again") });
    await task.reaches("done");
    const request = { strategy: "merge", exclude: [".env.old"] };
    assert.match((await s.failsToLand(task, "suspect_files", request)).hint, /--strategy squash/);
    assert.equal(everTouched(".env.old"), "");
  });

  await t.step("with its worktree gone, the branch keeps what is excluded", async () => {
    const task = await s.taskThat(app, `echo 9 > .env.gone; ${commitFile("alone")}`);
    Deno.removeSync(task.worktree, { recursive: true });
    assert.deepEqual(await refused(task), [".env.gone"]);
    await s.lands(task, { exclude: [".env.gone"] });
    assert.deepEqual(changed(), ["alone"]);
    assert.equal(app.git(["show", `${(await task.get()).branch_name}:.env.gone`]), "9");
  });
});
