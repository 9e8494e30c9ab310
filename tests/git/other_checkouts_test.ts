import assert from "node:assert/strict";
import { adoptPullHead } from "../../src/git/remote/pull-head.ts";
import { reattachWorktrees } from "../../src/git/reattach.ts";
import { rebuildWorktree, removeWorktree } from "../../src/git/worktree.ts";
import { exists, namesIn } from "../kit/files.ts";
import { scratch } from "./scratch.ts";

const remove = (s, force = false) =>
  removeWorktree(s.repo, { path: `${s.worktrees}/task`, root: s.worktrees, force });
const registered = (repo) => namesIn(`${repo.path ?? repo}/.git/worktrees`);
const withOrigin = (s) =>
  s.sh(
    s.repo,
    "git branch fix; git clone -q --bare . ../hub.git; git remote add origin ../hub.git",
  );
const pull = (s) => ({ number: 1, fork: false, branch: "fix", path: `${s.worktrees}/2` });

Deno.test("a worktree that the user has renamed outlives all that is done to ours", async () => {
  using s = scratch();
  withOrigin(s);
  s.sh(
    s.repo,
    "git worktree add -q --detach ../mine; cd ..; mv mine renamed; cd renamed; save precious",
  );

  const { path } = await s.worktree();
  s.sh(s.root, "rm -rf worktrees");
  await rebuildWorktree(s.repo, { path, branch: "task", sha: s.start });
  await adoptPullHead(s.repo, pull(s));
  await remove(s);
  await remove(s, true);

  assert.deepEqual(registered(s.repo), ["mine"]);
  assert.equal(s.sh(`${s.root}/renamed`, "git log -1 --format=%s"), "precious");
});

Deno.test("a vanished worktree of ours holds neither its path nor its branch", async () => {
  using s = scratch();
  withOrigin(s);
  s.sh(s.root, "mkdir disk; ln -s disk worktrees");
  s.sh(
    s.repo,
    "git worktree add -q --lock ../worktrees/1 fix; git worktree add -q --lock -b old ../worktrees/task",
  );
  s.sh(s.root, "rm -rf disk/*");

  await s.worktree();
  const sha = await adoptPullHead(s.repo, pull(s));
  await rebuildWorktree(s.repo, { ...pull(s), sha });
  assert.deepEqual(registered(s.repo), ["2", "task"]);

  // As after a backup is restored to another data directory.
  s.sh(s.root, "rm -rf disk/2");
  await rebuildWorktree(s.repo, { path: `${s.root}/new/disk/2`, branch: "fix", sha });
  assert.equal(s.sh(`${s.root}/new/disk/2`, "git branch --show-current"), "fix");
});

Deno.test("a pull request's branch is not taken from the user's missing worktree", async () => {
  using s = scratch();
  withOrigin(s);
  s.sh(s.repo, "git worktree add -q ../mine fix; mv ../mine ../renamed");
  await assert.rejects(adoptPullHead(s.repo, pull(s)), {
    reason: "pull_branch_checked_out",
    hint: /git worktree repair/,
  });
  assert.deepEqual(registered(s.repo), ["mine"]);
});

Deno.test("after a move only our worktrees are fixed, and a copy takes none", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(
    s.repo,
    "git worktree add -q --detach ../mine; cd ..; rm -rf mine; mkdir mine; cp -R project copy",
  );
  const repositoryOf = () => s.sh(worktree, "git rev-parse --git-common-dir");

  await reattachWorktrees(s.git.at(`${s.root}/copy`), [s.worktrees]);
  assert.equal(repositoryOf(), `${s.repo.path}/.git`);
  s.sh(s.root, "mv project moved");
  await reattachWorktrees(s.git.at(`${s.root}/moved`), [s.worktrees]);
  assert.equal(repositoryOf(), `${s.root}/moved/.git`);
  assert.deepEqual(namesIn(`${s.root}/mine`), []);
});

/** A task's worktree, with `script` run in a folder that git ignores. `$LIB` is a remote. */
async function nesting(s, script) {
  s.sh(
    s.root,
    "git init -qb main lib; cd lib; save one; git checkout -q --detach; save two; git tag v2; git checkout -q main",
  );
  const worktree = await s.worktree();
  s.sh(
    worktree,
    `save .gitignore deps; mkdir -p deps/deep; cd deps/deep; LIB="$HOME/lib"; ${script}`,
  );
  return worktree;
}

const WORKTREE = "git worktree add -q -b sub in; cd in";
const CLONE = 'git clone -q "$LIB" in; cd in';

for (
  const [what, script, message] of [
    ["a new file in a worktree", `${WORKTREE}; : > new`, /deps.deep.in, which .*changes: new$/],
    ["a worktree's detached commit", `${WORKTREE}; git switch -q --detach; save lone`, /detached/],
    [
      "a worktree that is cut off",
      `${WORKTREE}; rm -r "$(git rev-parse --git-dir)"`,
      /cannot check/,
    ],
    ["an edit in a clone", `${CLONE}; echo edit > one`, /changes: one$/],
    ["a commit in a clone", `${CLONE}; save own`, /never pushed/],
    ["a tagged commit in a clone", `${CLONE}; save own; git tag v3`, /never pushed/],
    ["a stash in a clone", `${CLONE}; echo edit > one; git stash -q`, /never pushed/],
    ["a repository with no remote", "git init -q in; cd in; save own", /never pushed/],
    [
      "work two checkouts down",
      `${WORKTREE}; mkdir deps; cd deps; ${CLONE}; : > new`,
      /in.deps.in, /,
    ],
  ]
) {
  Deno.test(`${what}, in an ignored folder, is removed only by force`, async () => {
    using s = scratch();
    const worktree = await nesting(s, script);
    await assert.rejects(remove(s), { reason: "worktree_dirty", message });
    assert.ok(exists(`${worktree.path}/deps/deep/in`));
    await remove(s, true);
    assert.deepEqual([exists(worktree.path), registered(s.repo)], [false, []]);
  });
}

Deno.test("checkouts with nothing of their own go with the worktree, registrations too", async () => {
  using s = scratch();
  const worktree = await nesting(
    s,
    `(${WORKTREE}; save kept); git worktree add -q --detach gone; rm -rf gone
    git -C "$LIB" worktree add -q --detach "$PWD/foreign"
    git -C "$LIB" worktree add -q --detach "$HOME/original"; cp -R "$HOME/original" copy
    git clone -q "$LIB" whole; git clone -q --depth 1 --branch v2 "file://$LIB" tagged
    git init -q pinned; (cd pinned; git fetch -q "$LIB" main; git checkout -q FETCH_HEAD)
    git init -q empty; mkdir cache package; : > cache/.git; echo 'gitdir: ../.git/modules/x' > package/.git
    : > "$LIB/unsaved"; ln -s "$LIB" link`,
  );
  await remove(s);
  assert.deepEqual([exists(worktree.path), registered(s.repo)], [false, []]);
  assert.deepEqual(registered(`${s.root}/lib`), ["original"]);
  assert.equal(s.sh(s.repo, "git show sub:kept"), "kept");
});
