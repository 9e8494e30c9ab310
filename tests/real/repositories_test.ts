import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { writeFile } from "../kit/installation.ts";
import { testing } from "../kit/slow.ts";
import { failsToLand, lands, taskThat } from "../scenarios/landing/support.ts";
import { everyPath, FILES, makeBare, sh } from "../scenarios/repositories/support.ts";
import { gitAs, NEW_GIT, OLD_GIT } from "./kit/git.ts";
import { provide } from "./kit/install.ts";

Deno.test("a bare layout that git-crypt encrypts works on the oldest git", async () => {
  using git = gitAs(OLD_GIT);
  await using app = await startApp({ env: git.env }, (app) => {
    sh(app, `git-crypt init && git-crypt export-key ${app.scratch}/key`);
    app.commit({ ...FILES, ".gitattributes": "new/* filter=git-crypt\nold/* filter=git-crypt\n" });
    makeBare(app);
    sh(app, `git-crypt unlock ${app.scratch}/key`);
  });
  await everyPath(app);
  for (const file of ["new/one", "new/three", "old/edited"]) {
    assert.ok(app.git(["cat-file", "blob", `main:${file}`]).startsWith("\0GITCRYPT"), file);
  }

  sh(app, "git-crypt lock");
  const locked = await taskThat(app, "echo password > new/secret");
  const { detail } = await failsToLand(locked, "suspect_files");
  assert.match(detail, /new\/secret.* is not encrypted/);
});

testing({ isSlow: true })(
  "a reftable works on the newest git, with an unfinished cherry-pick seen",
  async () => {
    using git = gitAs(NEW_GIT);
    const env = { ...git.env, GIT_DEFAULT_REF_FORMAT: "reftable" };
    await using app = await startApp({ env, files: FILES });
    assert.equal(app.git(["rev-parse", "--show-ref-format"]), "reftable");
    await everyPath(app);

    const task = await taskThat(app, "echo more > more");
    // It stops as empty, and so leaves nothing but its ref.
    sh(app, "! git cherry-pick HEAD && git rev-parse --verify CHERRY_PICK_HEAD");
    await failsToLand(task, "checkout_dirty");
  },
);

Deno.test("hook managers", async (t) => {
  const modules = await provide(["husky@9.1.7", "lefthook@2.3.3"]);
  await using app = await startApp({ files: { ".gitignore": "node_modules\n.vincent\n" } });
  const refusedCommit = "if git commit --allow-empty -m Unchecked; then exit 1; fi";

  await t.step("lefthook, installed by a setup, leaves the user's hook as it was", async () => {
    const platform = Deno.readDirSync(modules).find(({ name }) => name.startsWith("lefthook-"));
    const install =
      `mkdir -p node_modules && cp ${modules}/${platform.name}/bin/lefthook node_modules && node_modules/lefthook install`;
    app.commit({
      "lefthook.yml": "pre-commit:\n  commands:\n    note:\n      run: touch $SCRATCH/ran\n",
    });
    sh(app, install);
    const hook = () => sh(app, "ls .git/hooks && cat .git/hooks/pre-commit");
    const before = hook();
    assert.ok(before.includes(`${app.repo}/node_modules/lefthook`));
    const setup =
      `${install} --force && grep -qF "$PWD" "$(git rev-parse --git-path hooks)/pre-commit"`;
    writeFile(`${app.repo}/.vincent/project.yaml`, JSON.stringify({ setup, check: "true" }));
    const task = await taskThat(app, "echo new > file");
    assert.equal(hook(), before);
    await lands(task);
    assert.equal(hook(), before);
    Deno.statSync(`${app.scratch}/ran`);
    Deno.removeSync(`${app.repo}/.vincent/project.yaml`);
  });

  await t.step("husky's hooks run in a worktree that has had no setup", async () => {
    app.commit({ ".husky/pre-commit": "exit 1\n" });
    sh(app, `node ${modules}/husky/bin.js && ${refusedCommit}`);
    const task = await taskThat(app, refusedCommit);
    assert.equal(await task.diff(), "");
  });
});
