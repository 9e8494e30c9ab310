import assert from "node:assert/strict";
import { findBranch } from "../../src/git/refs.ts";
import { refreshBase } from "../../src/git/remote/refresh.ts";
import { exists } from "../kit/files.ts";
import { scratch } from "./scratch.ts";

const refresh = async (s, fetch = true) =>
  refreshBase(s.repo, await findBranch(s.repo, "main"), { fetch });

/** A project whose upstream has changed a.txt and added b.txt and z.txt. */
function behind() {
  const s = scratch();
  const script = "save a.txt new; save b.txt; save z.txt; git push -q; git rev-parse HEAD";
  return Object.assign(s, { theirs: s.sh(s.upstream(), script) });
}

Deno.test("with nothing fetched, a task starts from the local base", async () => {
  using s = scratch();
  const unfetched = (result) => ({
    sha: s.start,
    refresh: { fetch: { result }, fast_forward: { result: "not_attempted" } },
  });
  assert.deepEqual(await refresh(s, false), unfetched("disabled"));
  assert.deepEqual(await refresh(s), unfetched("no_upstream"));

  s.upstream();
  s.sh(s.root, "rm -rf hub.git");
  const { sha, refresh: { fetch } } = await refresh(s);
  assert.deepEqual([sha, fetch.result, fetch.remote], [s.start, "error", "hub"]);
  assert.match(fetch.error, /does not appear to be a git repository/);
});

Deno.test("a clean checkout follows its upstream, and no hook runs", async () => {
  using s = behind();
  for (const hook of ["post-merge", "post-checkout"]) s.hook(hook, ': > "$HOME/hooked"');
  s.sh(s.repo, "touch -t 200001010000 a.txt");

  assert.deepEqual(await refresh(s), {
    sha: s.theirs,
    refresh: {
      fetch: { result: "fetched", remote: "hub", ref: "refs/heads/main" },
      fast_forward: { result: "advanced", worktree: s.repo.path },
    },
  });
  assert.equal(s.sh(s.repo, "git status -s; cat a.txt; git rev-parse main"), `new\n${s.theirs}`);
  assert.ok(!exists(`${s.root}/hooked`));
  assert.deepEqual((await refresh(s)).refresh.fast_forward, { result: "up_to_date" });
});

Deno.test("a base that is not checked out just moves", async () => {
  using s = behind();
  s.sh(s.repo, "git switch -qc topic; echo edit > a.txt");
  assert.deepEqual((await refresh(s)).refresh.fast_forward, { result: "advanced" });
  assert.deepEqual([s.tip("main"), s.sh(s.repo, "cat a.txt")], [s.theirs, "edit"]);
});

Deno.test("a base that has diverged is started from, and left as it was", async () => {
  using s = behind();
  const mine = s.sh(s.repo, "save landed; git rev-parse main");
  const { sha, refresh: { fast_forward } } = await refresh(s);
  assert.deepEqual([sha, s.tip("main"), fast_forward.reason], [mine, mine, "diverged"]);
});

Deno.test("a base that is ahead is started from", async () => {
  using s = scratch();
  s.upstream();
  s.sh(s.repo, "save landed");
  const { sha, refresh: { fast_forward } } = await refresh(s);
  assert.deepEqual([sha, fast_forward.reason], [s.tip("main"), "local_ahead"]);
});

for (
  const [situation, reason, script] of [
    ["has an untracked file", "checkout_dirty", ": > notes"],
    [
      "has an ignored file in the way",
      "checkout_dirty",
      "echo b.txt > .git/info/exclude; : > b.txt",
    ],
    [
      "is in a merge",
      "checkout_busy",
      "git switch -qc x; save x; git switch -q -; git merge --no-ff --no-commit x",
    ],
    ["is in a rebase", "checkout_busy", "git rebase -q --root --exec false || true"],
    ["is in a bisect", "checkout_busy", "git bisect start; git checkout -q --detach"],
    ["has a locked index", "error", ": > .git/index.lock"],
    ["has a locked ref", "error", ": > .git/refs/heads/main.lock"],
    [
      "cannot check a file out",
      "error",
      `echo 'z.txt filter=broken' > .git/info/attributes
      git config filter.broken.smudge false; git config filter.broken.required true`,
    ],
  ]
) {
  Deno.test(`a base that ${situation} is left as it was`, async () => {
    using s = behind();
    s.sh(s.repo, script);
    const state = () => s.sh(s.repo, "git rev-parse main; git status -s; ls; cat *");
    const before = state();

    const { sha, refresh: { fast_forward } } = await refresh(s);

    assert.deepEqual([sha, fast_forward.result, fast_forward.reason], [
      s.theirs,
      "skipped",
      reason,
    ]);
    assert.equal(state(), before);
  });
}
