import assert from "node:assert/strict";
import {
  branchCommit,
  deleteSpentBranch,
  findBranchClash,
  hasBranch,
  isValidBranchName,
} from "../../src/git/branches.ts";
import { scratch } from "./scratch.ts";

Deno.test("a branch name is valid only if git would take it literally", async () => {
  using s = scratch();
  for (const name of ["vincent/1-fix", "機能/😀"]) assert.ok(await isValidBranchName(s.repo, name));
  for (const name of ["", "--force", "HEAD", "@", "@{-1}", "a b", "a..b", "a/", "a.lock", "a\0"]) {
    assert.ok(!await isValidBranchName(s.repo, name), name);
  }
});

Deno.test("only a local branch of exactly that name has a commit", async () => {
  using s = scratch();
  s.sh(s.repo, "git tag v1; git branch team/x");
  assert.equal(await branchCommit(s.repo, "main"), s.start);
  for (const name of ["v1", "team", "ma*", "main~0", "HEAD", "--all", "", "main\0", s.start]) {
    assert.equal(await branchCommit(s.repo, name), undefined, name);
  }
});

Deno.test("a branch is there whether loose or packed, and no other file passes for one", async () => {
  using s = scratch();
  s.sh(s.repo, "git branch packed; git pack-refs --all; git tag v1; git branch team/x");
  s.sh(s.repo, "cp .git/refs/tags/v1 .git/refs/heads/stale.lock; : > .git/refs/heads/empty");
  for (const name of ["packed", "team/x"]) assert.ok(await hasBranch(s.repo, name), name);
  for (const name of ["../tags/v1", "team", "team//x", "TEAM/x", "stale.lock", "empty", "", "\0"]) {
    assert.ok(!await hasBranch(s.repo, name), name);
  }
});

Deno.test("a project that is gone is never mistaken for the repository around it", async () => {
  using s = scratch();
  s.sh(s.root, "git init -qb main .; save outer; rm -rf project/.git");
  await assert.rejects(branchCommit(s.repo, "main"), { reason: "project_path_missing" });
  s.sh(s.root, "rm -r project");
  await assert.rejects(branchCommit(s.repo, "main"), { reason: "project_path_missing" });
});

Deno.test("names clash when equal, or when one is the other's directory", async () => {
  using s = scratch();
  s.sh(s.repo, "git branch a/b");
  const clashes = ["a/b", "a", "a/b/c", "a/c", "a/bc"].map((name) => findBranchClash(s.repo, name));
  assert.deepEqual(await Promise.all(clashes), ["a/b", "a/b", "a/b", undefined, undefined]);
});

Deno.test("only an empty branch that nobody has checked out is deleted", async () => {
  using s = scratch();
  s.sh(s.repo, "git branch empty; git switch -qc full; save b; git switch -q main");
  const result = async (name, baseSha = s.start) =>
    (await deleteSpentBranch(s.repo, { name, baseSha, remote: false })).result;

  assert.equal(await result("empty", "f".repeat(40)), "unknown");
  assert.equal(await result("absent"), "unknown");
  assert.equal(await result("full"), "has_commits");
  assert.equal(await result("main"), "error");
  assert.equal(await result("empty"), "deleted");
  assert.equal(s.sh(s.repo, "git branch --format='%(refname:short)'"), "full\nmain");
});

Deno.test("the upstream goes too, unless it is the base or holds commits", async () => {
  using s = scratch();
  const colleague = s.upstream();
  s.sh(
    s.repo,
    `for b in local pushed shared; do git branch $b; done; git push -qu hub pushed shared
    git branch -q --track follower hub/main
    git -C ../hub.git config receive.denyDeleteCurrent ignore`,
  );
  s.sh(colleague, "save theirs; git push -q origin HEAD:shared");
  const remote = async (name) =>
    (await deleteSpentBranch(s.repo, { name, baseSha: s.start, remote: true })).remote;

  assert.deepEqual(await remote("local"), { result: "no_upstream" });
  assert.deepEqual(await remote("pushed"), {
    remote: "hub",
    ref: "refs/heads/pushed",
    result: "deleted",
  });
  assert.equal((await remote("shared")).result, "error");
  assert.equal((await remote("follower")).result, "error");
  assert.equal(s.sh(`${s.root}/hub.git`, "git branch --format='%(refname:short)'"), "main\nshared");
});
