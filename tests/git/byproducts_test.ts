import assert from "node:assert/strict";
import { asByproduct, recordLastSetup } from "../../src/git/byproducts.ts";
import { filesAsTree } from "../../src/git/files-tree.ts";
import { scratch } from "./scratch.ts";

const SETUP = `echo setup > a.txt; mkdir -p deps/x; echo 1 > deps/x/one; echo 2 > deps/two
  ln -sf /elsewhere link`;

async function work(s, worktree) {
  const tree = await filesAsTree(worktree);
  const changes = s.sh(worktree, `git diff-tree -r --name-status main ${tree}`);
  return changes.split("\n").filter(Boolean).map((line) => line.replace("\t", " "));
}

const setUp = (s, worktree, script = SETUP, options = {}) =>
  asByproduct(worktree, () => Promise.resolve(s.sh(worktree, script)), options);

for (
  const [story, script, expected] of [
    ["nothing else happens", "", []],
    ["a commit sweeps it up", "echo x > mine; git add -A; git commit -qm all", ["A mine"]],
    ["it is written again alike", `rm -r deps link; ${SETUP}`, []],
    ["it is removed", "git checkout -q .; git clean -qfd", []],
    ["the task edits some", "echo x >> a.txt; echo x >> deps/two", ["M a.txt", "A deps/two"]],
    ["the task adds to its folder", "echo x > deps/x/mine", ["A deps/x/mine"]],
  ]
) {
  Deno.test(`what setup wrote is not the task's work when ${story}`, async () => {
    using s = scratch();
    const worktree = await s.worktree();
    await setUp(s, worktree);
    s.sh(worktree, script);
    assert.deepEqual(await work(s, worktree), expected);
  });
}

Deno.test("what setup deleted or cloned is not the task's work", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  await setUp(s, worktree, `rm a.txt; git clone -q "${s.repo.path}" vendor; git init -q unborn`);
  assert.deepEqual(await work(s, worktree), []);
  s.sh(worktree, "mkdir a.txt; echo x > a.txt/mine");
  assert.deepEqual(await work(s, worktree), ["D a.txt", "A a.txt/mine"]);
});

Deno.test("setup's new files are not copied into the repository", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  await setUp(s, worktree);
  await filesAsTree(worktree);
  s.sh(worktree, "! git cat-file -e $(git hash-object deps/two)");
});

Deno.test("a setup that fails and is repeated keeps the work done between", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  await assert.rejects(setUp(s, worktree, "echo half > a.txt; echo half > half; false"));
  s.sh(worktree, "echo x > mine");
  await setUp(s, worktree);
  assert.deepEqual(await work(s, worktree), ["A mine"]);
});

Deno.test("a setup that a crash cut short is recorded afterwards", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  const dir = s.sh(worktree, "git rev-parse --absolute-git-dir");
  await setUp(s, worktree, `${SETUP}; cp -a "${dir}" "${s.root}/at-crash"`);
  s.sh(s.repo, `rm -r "${dir}"; mv "${s.root}/at-crash" "${dir}"`);
  assert.equal((await work(s, worktree)).length, 4);
  await recordLastSetup(worktree);
  assert.deepEqual(await work(s, worktree), []);
});

Deno.test("of a check, only new files that are named as its output are left out", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  s.sh(worktree, "echo x > mine");
  for (const run of [1, 2]) {
    await setUp(s, worktree, `echo ${run} | tee a.txt mine notes coverage.out`, { isCheck: true });
    assert.deepEqual(await work(s, worktree), ["M a.txt", "A mine", "A notes"]);
  }
});

Deno.test("a file of setup's that the base has since gained is not deleted", async () => {
  using s = scratch();
  const worktree = await s.worktree();
  await setUp(s, worktree, "echo same > lock");
  s.sh(s.repo, "save lock same");
  s.sh(worktree, "git add -A; git commit -qm all; git merge -q --no-edit main");
  assert.deepEqual(await work(s, worktree), []);
});

for (const attribute of ["text", "text eol=crlf"]) {
  for (
    const [script, expected] of [
      ["touch dos mixed", []],
      ["touch dos mixed; echo x > mine; git add -A; git commit -qm all", ["A mine"]],
      ["touch mixed; printf 'c\\r\\n' >> dos", ["M dos"]],
      ["printf 'a\\nb\\n' > dos", ["M dos"]],
    ]
  ) {
    Deno.test(`conversion under "${attribute}" is not work: ${script}`, async () => {
      using s = scratch();
      s.sh(
        s.repo,
        `git config core.autocrlf false; git config core.safecrlf false
        printf 'a\\r\\nb\\r\\n' > dos; printf 'a\\r\\nb\\n' > mixed; git add -A; git commit -qm crlf
        save .gitattributes '* ${attribute}'`,
      );
      const worktree = await s.worktree("task", s.tip("main"));
      s.sh(worktree, script);
      assert.deepEqual(await work(s, worktree), expected);
    });
  }
}
