import assert from "node:assert/strict";
import { wholePatch } from "../../src/git/patch.ts";
import { shownDiff } from "../../src/git/shown-diff.ts";
import { assertOnBranch, dirtyPaths } from "../../src/git/status.ts";
import {
  addWorktree,
  checkWorktreeTarget,
  rebuildWorktree,
  removeWorktree,
} from "../../src/git/worktree.ts";
import { endOrphans } from "../../src/process/orphans.ts";
import { exists } from "../kit/files.ts";
import { pidIn } from "../kit/wait.ts";
import { scratch } from "./scratch.ts";

const target = (s, more) => ({
  path: `${s.worktrees}/task`,
  branch: "task",
  base: "main",
  sha: s.start,
  ...more,
});
const remove = (s, more) =>
  removeWorktree(s.repo, { ...target(s), root: s.worktrees, force: false, ...more });
const registered = (s) => s.sh(s.repo, "git worktree list").split("\n").length - 1;

Deno.test("a worktree is on a new branch with no upstream, even beside a tag of that name", async () => {
  using s = scratch();
  s.upstream();
  s.sh(s.repo, "save later; git tag task");
  await checkWorktreeTarget(s.repo, target(s));
  const worktree = await s.worktree();
  assert.equal(s.sh(worktree, "git symbolic-ref HEAD; ls"), "refs/heads/task\na.txt");
  assert.doesNotMatch(s.sh(s.repo, "git config --list"), /branch\.task/);
});

Deno.test("each obstacle to a new worktree has its reason", async () => {
  using s = scratch();
  s.sh(s.repo, "git branch taken; git branch deep/down");
  const check = (more) => checkWorktreeTarget(s.repo, target(s, more));
  await assert.rejects(check({ base: "gone" }), { reason: "base_branch_missing" });
  await assert.rejects(check({ branch: "taken" }), { reason: "branch_exists" });
  await assert.rejects(check({ branch: "deep" }), { reason: "branch_exists" });
  await assert.rejects(check({ path: s.root }), { reason: "worktree_path_occupied" });

  const add = (branch) => addWorktree(s.repo, target(s, { branch }));
  await assert.rejects(add("taken"), { reason: "branch_exists" });
  await assert.rejects(add("taken/x"), { reason: "branch_exists" });
  await assert.rejects(add("--force"), { reason: "branch_name_invalid" });
  await assert.rejects(add("@{-1}"), { reason: "branch_name_invalid" });
  assert.equal(registered(s), 0);
});

Deno.test("a failed post-checkout hook is quoted, and a rebuild goes on", async () => {
  using s = scratch();
  s.hook("post-checkout", ": > debris; echo no lfs here >&2; exit 1");
  await assert.rejects(s.worktree(), { reason: "git_error", message: /no lfs here/ });
  s.hook("post-checkout", "true");
  await rebuildWorktree(s.repo, target(s));
  assert.equal(s.sh(target(s), "ls; git status -s"), "a.txt");
});

Deno.test("a checkout that is killed midway is found by its marker, and rebuilt", async () => {
  using s = scratch();
  s.sh(s.repo, "echo '* filter=slow' > .git/info/attributes");
  s.sh(s.repo, `git config filter.slow.smudge 'echo $$ > "$HOME/pid"; exec sleep 600'`);
  const adding = assert.rejects(s.worktree(), { reason: "git_error" });
  await pidIn(`${s.root}/pid`);
  s.sh(s.root, "cp -R project/.git/worktrees entries; cp -R worktrees files");
  await endOrphans([{ marker: s.git.marker }]);
  await adding;
  // Git tidies up when asked to end; a power cut would have left all this.
  s.sh(s.root, "rm -rf project/.git/worktrees worktrees project/.git/info/attributes");
  s.sh(s.root, "mv entries project/.git/worktrees; mv files worktrees");

  await rebuildWorktree(s.repo, target(s));

  assert.equal(s.sh(target(s), "ls; git status -s"), "a.txt");
  assert.equal(registered(s), 1);
});

Deno.test("a vanished worktree comes back with its commits, or from the start if it has no branch", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(worktree, "save work; cd ..; rm -rf task");
  await assert.rejects(assertOnBranch(worktree, "task"), { reason: "worktree_missing" });
  await rebuildWorktree(s.repo, target(s));
  assert.equal(s.sh(worktree, "ls"), "a.txt\nwork");

  s.sh(s.repo, "rm -rf ../worktrees; git worktree prune; git branch -qD task");
  await rebuildWorktree(s.repo, target(s));
  assert.equal(s.sh(worktree, "ls"), "a.txt");
});

Deno.test("leaving the branch is a move, and rebasing it is not", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  const after = (script) => (s.sh(worktree, script), assertOnBranch(worktree, "task"));
  await after("git rebase -q --root --exec false || true");
  await assert.rejects(after("git rebase --abort; git switch -qc other"), {
    reason: "branch_moved",
    message: /"other".*"task"/,
  });
  await assert.rejects(after("git switch -q --detach"), { message: /detached HEAD.*"task"/ });
});

Deno.test("uncommitted work is removed only by force", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(worktree, "git mv a.txt b.txt; : > 'né w'");
  assert.deepEqual(await dirtyPaths(worktree), ["a.txt", "b.txt", "né w"]);
  await assert.rejects(remove(s), { reason: "worktree_dirty", message: /né w/ });

  await remove(s, { force: true });
  assert.deepEqual([exists(worktree.path), registered(s), s.tip("task")], [false, 0, s.start]);
  await remove(s);
});

Deno.test("a commit that only a detached HEAD holds counts as dirty", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(worktree, "git switch -q --detach; save lone");
  await assert.rejects(remove(s), { reason: "worktree_dirty", message: /detached/ });
  s.sh(worktree, "git branch rescued");
  await remove(s);
  assert.ok(!exists(worktree.path));
});

Deno.test("submodules, read-only directories and links out do not hinder a removal", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(
    worktree,
    `git clone -q . ../../lib; git submodule -q add "$HOME/lib"; ln -s "$HOME/lib" link
    git add link; save .gitignore cache; mkdir -p cache/x; : > cache/x/y; chmod 555 cache/x cache
    : > lib/untracked`,
  );
  await assert.rejects(remove(s), { reason: "worktree_dirty", message: /lib/ });
  s.sh(worktree, "rm lib/untracked");
  await remove(s);
  assert.deepEqual([exists(worktree.path), exists(`${s.root}/lib/a.txt`)], [false, true]);
});

Deno.test("commits that only a submodule of the worktree holds stop its removal", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(
    worktree,
    `git clone -q . ../../lib; git submodule -q add "$HOME/lib"
    (cd lib; git checkout -q --detach; save work); git commit -qam lib`,
  );
  await assert.rejects(remove(s), { reason: "worktree_dirty", message: /never pushed from lib$/ });
  s.sh(worktree, "cd lib; git push -q origin HEAD:refs/heads/work");
  await remove(s);
  assert.ok(!exists(worktree.path));
});

Deno.test("a submodule pinned to a commit on none of its branches holds no work", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(
    worktree,
    `git clone -q . ../../lib; git submodule -q add "file://$HOME/lib"
    (cd ../../lib; git checkout -q --detach; save pinned; git update-ref refs/pull/1 HEAD)
    (cd lib; git fetch -q origin refs/pull/1; git checkout -q FETCH_HEAD); git commit -qam lib`,
  );
  await remove(s);
  assert.ok(!exists(worktree.path));
});

Deno.test("an edit that core.ignoreStat hides is in the diff, and stops a removal", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(worktree, "git config core.ignoreStat true; save b.txt; echo precious >> b.txt");
  assert.equal(s.sh(worktree, "git status --porcelain"), "");
  const { from, to } = await shownDiff(worktree, { baseBranch: "main", baseSha: s.start });
  const diff = await new Response(await wholePatch([{ repo: worktree, from, to }])).bytes();
  assert.match(new TextDecoder().decode(diff), /^\+precious$/m);
  await assert.rejects(remove(s), { reason: "worktree_dirty", message: /changes: b.txt$/ });
});

Deno.test("files that have lost their .git are not said to be gone", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(worktree, "rm .git");
  await assert.rejects(dirtyPaths(worktree), { message: /holds files/, hint: /Move the dir/ });
});

Deno.test("nothing outside the root is removed, even by force", async () => {
  using s = scratch();
  await s.worktree();
  Deno.symlinkSync(s.root, `${s.worktrees}/link`);
  for (const path of ["", "/../project", "/link/project", "/task/.."]) {
    await assert.rejects(remove(s, { path: s.worktrees + path, force: true }), /outside/);
  }
  await remove(s, { path: `${s.worktrees}/link` });
  assert.deepEqual([exists(`${s.worktrees}/link`), exists(s.repo.path)], [false, true]);
});

Deno.test("with the project gone, only force removes the worktree", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(s.root, "mv project elsewhere");
  await assert.rejects(remove(s), { reason: "project_path_missing" });
  await remove(s, { force: true });
  assert.ok(!exists(worktree.path));
});
