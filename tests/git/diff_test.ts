import assert from "node:assert/strict";
import { Spool } from "../../src/disk/spool.ts";
import { laneDiffs } from "../../src/git/lane-diffs.ts";
import { wholePatch } from "../../src/git/patch.ts";
import { laneMergeMessage, mergeBranch } from "../../src/git/merge.ts";
import { shownDiff } from "../../src/git/shown-diff.ts";
import { dirtyPaths } from "../../src/git/status.ts";
import { scratch } from "./scratch.ts";

const origin = (s) => ({ baseSha: s.start, baseBranch: "main" });
async function taskDiff(worktree, history) {
  const { from, to } = await shownDiff(worktree, history);
  return await new Response(await wholePatch([{ repo: worktree, from, to }])).bytes();
}
const diffOf = async (s, worktree) => new TextDecoder().decode(await taskDiff(worktree, origin(s)));
const filesIn = (diff) => [...diff.matchAll(/^diff --git .* b\/(.*)$/gm)].map(([, path]) => path);

Deno.test("a diff reads as git's default would, whatever the user's settings", async () => {
  using s = scratch();
  s.sh(s.repo, "save long \"$(printf '1\\n\\n3\\n4\\n5')\"");
  s.start = s.tip("main");
  const worktree = await s.worktree("task", s.start);
  assert.equal(await diffOf(s, worktree), "");
  s.sh(
    worktree,
    "echo 6 >> long; mv a.txt moved; echo new > new; printf '0\\n' | cat - long > x; mv x long",
  );
  assert.equal((await diffOf(s, worktree)).trimEnd(), s.sh(worktree, "git add -A; git diff HEAD"));
});

Deno.test("a diff applied to the base gives the worktree, and leaves the index alone", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(
    worktree,
    `save committed; save .gitignore ignored; : > ignored; echo staged > staged; git add staged
    rm a.txt; mkdir a.txt; echo x > a.txt/inner; : > empty; ln -s committed link; chmod +x committed
    printf 'a\\0b\\377' > binary; printf 'caf\\351\\r\\nno end' > latin1
    echo x > '日本 "語"'; echo x > ./--cached; git init -q unborn`,
  );
  const index = `${s.repo.path}/.git/worktrees/task/index`;
  const before = Deno.readFileSync(index);

  Deno.writeFileSync(`${s.root}/patch`, await taskDiff(worktree, origin(s)));

  assert.deepEqual(Deno.readFileSync(index), before);
  assert.equal(
    s.sh(s.repo, "git apply ../patch; git add -A; git write-tree"),
    s.sh(worktree, "rm -rf unborn; git add -A; git write-tree"),
  );
});

Deno.test("an edit made in the same instant as the index is seen", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(
    worktree,
    `git config core.trustctime false; touch -t 202001010000 a.txt; git update-index --refresh
    echo A.TXT > a.txt; touch -t 202001010000 a.txt "$(git rev-parse --git-dir)/index"`,
  );
  assert.match(await diffOf(s, worktree), /^\+A\.TXT$/m);
});

Deno.test("diff and status work while an agent holds the index lock", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(worktree, ': > new; : > "$(git rev-parse --git-dir)/index.lock"');
  assert.deepEqual(filesIn(await diffOf(s, worktree)), ["new"]);
  assert.deepEqual(await dirtyPaths(worktree), ["new"]);
});

Deno.test("a conflict shows in the diff", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(worktree, "git switch -qc x; save a.txt x; git switch -q -; save a.txt y; ! git merge x");
  assert.match(await diffOf(s, worktree), /^\+<<<<<<< /m);
});

for (
  const [event, inProject, inWorktree] of [
    ["the base moves on", "save theirs", ""],
    ["it merges the base", "save theirs", "git merge -q --no-edit main"],
    ["it is merging the base", "save theirs", "git merge -q --no-commit main"],
    ["it is rebased", "save theirs", "git rebase -q main"],
    [
      "it is rebased on a rewritten base",
      ": > theirs; git add .; git commit -q --amend -m x",
      "git rebase -q --onto main HEAD^",
    ],
    [
      "it merges the base's upstream",
      "save theirs; git push -q; git reset -q --hard HEAD^",
      "git merge -q --no-edit hub/main",
    ],
    ["the base merges it", "save theirs; git merge -q --no-edit task", ""],
    ["the base is fast-forwarded to it", "git merge -q task", ""],
    ["the base is deleted", "git switch -qc other; git branch -qD main", ""],
  ]
) {
  Deno.test(`a task's diff is its own work after ${event}`, async () => {
    using s = scratch();
    if (event.includes("upstream")) s.upstream();
    const worktree = await s.worktree();
    s.sh(worktree, "save mine");
    s.sh(s.repo, inProject);
    s.sh(worktree, inWorktree);
    assert.deepEqual(filesIn(await diffOf(s, worktree)), ["mine"]);
  });
}

Deno.test("a diff by lane has each merge in order, then the task's own work", async () => {
  using s = scratch();
  using spool = new Spool();
  const parent = await s.worktree();
  const sections = async () =>
    (await laneDiffs(spool, parent, await shownDiff(parent, origin(s)))).map((section) => ({
      ...section,
      diff: filesIn(section.diff.map((part) => part.text()).join("")),
    }));
  const own = (...diff) => ({
    lane_id: "",
    child_task_id: 0,
    merge_commit: "",
    remainder: true,
    diff,
  });
  const lane = async (id, taskId, script, ...diff) => {
    s.sh(await s.worktree(id), script);
    await mergeBranch(parent, id, laneMergeMessage(id, taskId));
    return {
      lane_id: id,
      child_task_id: taskId,
      merge_commit: s.tip("task"),
      remainder: false,
      diff,
    };
  };

  s.sh(parent, "save before");
  assert.deepEqual(await sections(), [own("before")]);

  const api = await lane("api", 2, "save api.ts", "api.ts");
  s.sh(s.repo, "save theirs");
  s.sh(parent, "save between; git merge -q --no-edit main");
  const idle = await lane("idle", 3, "git commit -qm nothing --allow-empty");
  s.sh(parent, "echo x > uncommitted");
  assert.deepEqual(await sections(), [api, idle, own("before", "between", "uncommitted")]);
});
