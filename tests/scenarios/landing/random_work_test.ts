import assert from "node:assert/strict";
import * as fc from "fast-check";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import * as s from "./support.ts";

// For a longer search: VINCENT_TEST_RUNS=300 VINCENT_TEST_SEED=2 deno task test THIS_FILE
const numRuns = Number(Deno.env.get("VINCENT_TEST_RUNS") ?? 4);
const seed = Number(Deno.env.get("VINCENT_TEST_SEED") ?? 7);

const NAMES = ["a", "b", "c"];
const linesOf = (name) => Array.from({ length: 30 }, (_, i) => `${name} ${i + 1}\n`).join("");

// Shell text. $FILE is a file that exists, $LINE a line of it, and $NEW a word used nowhere else.
const EDIT = 'sed "${LINE}s/.*/$NEW/" $FILE > "$SCRATCH/edited" && cat "$SCRATCH/edited" > $FILE';
const ADD = 'for i in 1 2 3; do echo "$NEW $i"; done > $NEW';
const CHMOD = "if [ -x $FILE ]; then chmod -x $FILE; else chmod +x $FILE; fi";
const COMMIT = "git add -A && git commit -qm $NEW";

const BY_AGENT = {
  "edit": EDIT,
  "leave a file": ADD,
  "stage a file": `${ADD}; git add $NEW`,
  "delete": "rm $FILE",
  "rename": "mv $FILE $NEW",
  "change a mode": CHMOD,
  "commit": `${EDIT}; ${COMMIT}`,
  "commit a file": `${ADD}; ${COMMIT}`,
  "amend": `${EDIT}; git commit -qa --amend --no-edit`,
  "reset hard": "git reset -q --hard HEAD^",
  "reset softly": "git reset -q --soft HEAD^",
  "revert": "git revert --no-edit HEAD || git revert --abort",
  "merge the base": `${COMMIT}; git merge --no-edit -X ours main || git merge --abort`,
  "leave a merge open": "git merge --no-commit --no-ff main",
  "rebase": `${COMMIT}; git rebase -X theirs main || git rebase --abort`,
};

const ON_BASE = {
  "base: edit": `${EDIT}; ${COMMIT}`,
  "base: add": `${ADD}; ${COMMIT}`,
  "base: change a mode": `${CHMOD}; ${COMMIT}`,
  "base: delete": `rm $FILE; ${COMMIT}`,
  "base: revert": "git revert --no-edit -m1 HEAD",
};

const arbitraryMove = fc.record({
  name: fc.oneof(
    { arbitrary: fc.constantFrom(...Object.keys(BY_AGENT)), weight: 2 },
    { arbitrary: fc.constantFrom(...Object.keys(ON_BASE)), weight: 1 },
  ),
  file: fc.nat(5),
  line: fc.constantFrom("2", "15", "28"),
});

/** A landing is tried after each round. */
const arbitraryRounds = fc.array(fc.array(arbitraryMove, { minLength: 2, maxLength: 7 }), {
  minLength: 1,
  maxLength: 3,
});

for (const strategy of ["squash", "merge", "rebase"]) {
  Deno.test(`after random git work, ${strategy} lands the reviewed diff or nothing`, async () => {
    await using app = await startApp();
    app.commit(Object.fromEntries(NAMES.map((name) => [name, linesOf(name)])));
    const start = app.commit({ c: `${linesOf("c")}c 31\n` });
    app.git(["worktree", "add", "-q", "--detach", `${app.scratch}/expected`]);
    let landings = 0;
    const property = fc.asyncProperty(arbitraryRounds, async (rounds) => {
      app.git(["reset", "-q", "--hard", start]);
      const task = await s.taskThat(app, "true");
      for (const [round, moves] of rounds.entries()) {
        moves.forEach((move, index) => make(task, move, `new-${round}-${index}`));
        if (await landsAsReviewed(task, strategy)) landings++;
      }
    });
    await fc.assert(property, { seed, numRuns, unbiased: true, endOnFailure: true });
    assert.ok(landings >= numRuns / 3, `only ${landings} landings went through`);
  });
}

/** Git may refuse a move, as it does an agent's. */
function make({ app, worktree }, { name, file, line }, word) {
  const cwd = name in ON_BASE ? app.repo : worktree;
  const files = [...Deno.readDirSync(cwd)].map((entry) => entry.name)
    .filter((each) => each !== ".git" && each !== "README.md").sort();
  const env = { ...app.env, FILE: files[file % files.length] ?? "none", LINE: line, NEW: word };
  const args = ["-c", ON_BASE[name] ?? BY_AGENT[name]];
  new Deno.Command("sh", { args, cwd, env, clearEnv: true }).outputSync();
}

/** Whether it landed. */
async function landsAsReviewed(task, strategy) {
  const { app } = task;
  const { body: patch, headers } = await app.api("GET", `${task.path}/diff`);
  const before = s.tip(app);
  await task.act("land", { strategy, tree: headers.get("x-tree") });
  const { land_failure: failure } = await s.outcome(task);
  assert.equal(s.status(app), "");
  if (failure) {
    assert.equal(s.tip(app), before);
    assert.ok(isExpected(failure, strategy), JSON.stringify(failure));
  } else {
    assert.equal(app.git(["diff", patched(app, before, patch), "main"]), "", patch);
  }
  return !failure;
}

function isExpected({ reason, detail, hint }, strategy) {
  if (reason === "suspect_files") return /conflict markers/.test(detail);
  if (reason !== "git_error") return ["merge_conflict", "nothing_to_land"].includes(reason);
  return /unresolved|unmerged/.test(detail) || (strategy !== "squash" && /squash/.test(hint));
}

/** The tree that git itself makes of a commit and a patch. */
function patched(app, commit, patch) {
  const has = new Set(app.git(["ls-tree", "--name-only", commit]).split("\n"));
  // `git apply` will not delete a file that the base has deleted too.
  const isMoot = (part) => /^deleted file/m.test(part) && !has.has(/ b\/(.*)/.exec(part)[1]);
  const parts = patch.split(/^(?=diff --git )/m).filter((part) => !isMoot(part));
  const file = writeFile(`${app.scratch}/reviewed.patch`, parts.join(""));
  const git = (...args) => app.git(args, `${app.scratch}/expected`);
  git("reset", "-q", "--hard", commit);
  git("apply", "--3way", file);
  return git("write-tree");
}
