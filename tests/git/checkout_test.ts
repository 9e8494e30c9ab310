import assert from "node:assert/strict";
import { detectDefaultBranch } from "../../src/git/default-branch.ts";
import { findMainCheckout, inspectCheckout } from "../../src/git/checkout.ts";
import { Git } from "../../src/git/git.ts";
import { scratch } from "./scratch.ts";

Deno.test("a checkout is known by its real path", async () => {
  using s = scratch();
  Deno.symlinkSync(s.repo.path, `${s.root}/link`);
  assert.equal(await inspectCheckout(s.git, `${s.root}/link/`), s.repo.path);
});

Deno.test("what cannot be a project is refused, saying why", async () => {
  using s = scratch();
  await s.worktree();
  s.sh(s.root, "mkdir plain project/sub; git init -q empty; git clone -q --bare project bare");
  for (
    const [path, message] of Object.entries({
      gone: /no directory/,
      "project/a.txt": /no directory/,
      plain: /not a git repository/,
      empty: /first commit/,
      bare: /bare/,
      "project/sub": /not the top level/,
      "project/.git": /not a git repository/,
      "worktrees/task": /linked worktree/,
    })
  ) {
    const refusal = { code: "validation_failed", message };
    await assert.rejects(inspectCheckout(s.git, `${s.root}/${path}`), refusal);
  }
  await assert.rejects(inspectCheckout(s.git, "project"), /not absolute/);
});

Deno.test("the main checkout is found from a subdirectory or a worktree", async () => {
  using s = scratch();
  await s.worktree();
  s.sh(s.root, "mkdir -p project/a/b worktrees/task/c");
  for (const dir of ["project", "project/a/b", "worktrees/task/c"]) {
    assert.equal(await findMainCheckout(s.git, `${s.root}/${dir}`), s.repo.path);
  }
  assert.equal(await findMainCheckout(s.git, s.root), undefined);
});

Deno.test("the default branch is origin's, then main, master and the current one", async () => {
  using s = scratch();
  const after = async (
    script,
  ) => (s.sh(s.repo, script), (await detectDefaultBranch(s.repo, { mayAsk: true }))?.name);
  const originHead = "git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk";
  assert.equal(await after(`git branch master; git switch -qc topic; ${originHead}`), "main");
  assert.equal(await after("git branch trunk"), "trunk");
  assert.equal(await after("git branch -qD trunk main"), "master");
  assert.equal(await after("git branch -qD master"), "topic");
  assert.equal(await after("git switch -q --detach"), undefined);
});

Deno.test("a git that is missing, or hangs, is reported as such", async () => {
  using s = scratch();
  const without = new Git({ env: () => ({ PATH: s.root }), marker: "m" }).at(s.repo.path);
  await assert.rejects(without.must(["status"]), { reason: "git_error", hint: /Install git/ });
  await assert.rejects(
    s.repo.must(["hang"], { config: { "alias.hang": "!sleep 600" }, timeoutMs: 50 }),
    { reason: "git_error", message: /git hang did not finish within 50ms/ },
  );
});
