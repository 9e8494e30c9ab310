import assert from "node:assert/strict";
import {
  abortMerge,
  concludeMerge,
  filesWithConflictMarkers,
  isMerged,
  laneMergeMessage,
  mergeBranch,
  openMerge,
} from "../../src/git/merge.ts";
import { pidIn, signalOurs } from "../kit/wait.ts";
import { scratch } from "./scratch.ts";

const MESSAGE = laneMergeMessage("api", 7);
const merge = (parent) => mergeBranch(parent, "lane", MESSAGE);

async function fanOut(s, inParent = "") {
  s.sh(await s.worktree("lane"), "save a.txt lane; save b.txt; save z.txt");
  const parent = await s.worktree();
  s.sh(parent, inParent);
  return parent;
}

Deno.test("a lane is merged with its own commit, by vincent if the user has no identity", async () => {
  using s = scratch();
  const parent = await fanOut(s);
  assert.ok(!await isMerged(parent, "lane"));
  assert.deepEqual(await merge(parent), { kind: "merged" });
  assert.ok(await isMerged(parent, "lane"));
  assert.equal(
    s.sh(parent, "git log -1 --format='%P|%an|%ce|%B'"),
    `${s.start} ${s.tip("lane")}|vincent|vincent@localhost|Merge lane 'api' of task 7`,
  );
});

Deno.test("the user's identity is used wherever git would find one", async () => {
  using s = scratch();
  const parent = await fanOut(s, "git config user.email bo@example.com");
  s.env.GIT_AUTHOR_NAME = "Bo";
  await merge(parent);
  assert.equal(
    s.sh(parent, "git log -1 --format='%an %ae %ce'"),
    "Bo bo@example.com bo@example.com",
  );
});

Deno.test("a refused merge is undone beside a submodule that is not checked out", async () => {
  using s = scratch();
  s.sh(s.repo, 'git clone -q . ../lib; git submodule -q add "$HOME/lib"; git commit -qm lib');
  s.sh(await s.worktree("lane", s.tip("main")), "save b.txt");
  const parent = await s.worktree("task", s.tip("main"));
  s.hook("pre-merge-commit", "echo not today >&2; exit 1");
  await assert.rejects(merge(parent), /not today/);
  assert.equal(await openMerge(parent), undefined);
  assert.equal(s.sh(parent, "git status --porcelain"), "");
});

Deno.test("a conflict stays open until it is resolved and concluded", async () => {
  using s = scratch();
  const parent = await fanOut(s, "save a.txt parent");
  assert.deepEqual(await merge(parent), { kind: "conflict", paths: ["a.txt"] });
  await assert.rejects(merge(parent), /already open/);
  await assert.rejects(concludeMerge(parent, { stageAll: false }), { reason: "git_error" });
  assert.deepEqual(await openMerge(parent), { commit: s.tip("lane"), unmerged: ["a.txt"] });
  assert.deepEqual(await filesWithConflictMarkers(parent, ["a.txt", "b.txt", "gone"]), ["a.txt"]);

  s.write(`${parent.path}/a.txt`, "Heading\n=======\n");
  assert.deepEqual(await filesWithConflictMarkers(parent, ["a.txt"]), []);
  await concludeMerge(parent, { stageAll: true });

  assert.equal(await openMerge(parent), undefined);
  assert.equal(s.sh(parent, "git status -s; git log -1 --format=%B"), MESSAGE);
});

Deno.test("an aborted conflict keeps unrelated edits", async () => {
  using s = scratch();
  const parent = await fanOut(s, "save a.txt parent; save own; echo edit > own");
  await merge(parent);
  await abortMerge(parent);
  assert.deepEqual([await openMerge(parent), s.sh(parent, "git status -s")], [undefined, " M own"]);
});

for (const hook of ["pre-merge-commit", "prepare-commit-msg", "commit-msg"]) {
  Deno.test(`a rejection by ${hook} is quoted, and leaves no merge open`, async () => {
    using s = scratch();
    const parent = await fanOut(s);
    s.hook(hook, "echo needs a ticket; exit 1");
    await assert.rejects(merge(parent), { reason: "git_error", message: /needs a ticket/ });
    assert.deepEqual([await openMerge(parent), s.sh(parent, "git status -s")], [undefined, ""]);
  });
}

Deno.test("work that is in a merge's way is kept", async () => {
  using s = scratch();
  const parent = await fanOut(s, "echo edit > a.txt");
  await assert.rejects(merge(parent), { reason: "git_error", message: /a\.txt/ });
  s.sh(parent, "git add a.txt");
  await assert.rejects(merge(parent), /staged changes: a\.txt/);
  await abortMerge(parent);
  assert.equal(s.sh(parent, "git status -s; cat a.txt"), "M  a.txt\nedit");
});

const HANG = 'echo $$ > "$HOME/pid"; exec sleep 600';

for (
  const [moment, stall] of Object.entries({
    "in a hook": (s) => s.hook("pre-merge-commit", HANG),
    "while writing files": (s) => {
      s.write(`${s.repo.path}/.git/info/attributes`, "z.txt filter=slow");
      s.sh(s.repo, `git config filter.slow.smudge '${HANG}'`);
    },
  })
) {
  Deno.test(`a merge cut off ${moment} is undone, and can be redone`, async () => {
    using s = scratch();
    const parent = await fanOut(s, "save own; echo edit > own; : > notes");
    stall(s);
    // The disk as a power cut would leave it is copied aside, and put back once git has gone.
    const merging = merge(parent).catch(() => {});
    const pid = await pidIn(`${s.root}/pid`);
    s.sh(s.root, "mkdir cut; cp -Rp project worktrees cut");
    assert.ok(signalOurs(s.root, pid, "SIGKILL"));
    await merging;
    s.sh(s.root, "rm -rf project worktrees; mv cut/* .");
    s.sh(s.repo, "rm -f .git/hooks/pre-merge-commit .git/info/attributes");
    assert.equal(s.sh(parent, "cat a.txt"), "lane");

    await abortMerge(parent);

    assert.equal(s.sh(parent, "git status -s"), " M own\n?? notes");
    assert.deepEqual(await merge(parent), { kind: "merged" });
  });
}
