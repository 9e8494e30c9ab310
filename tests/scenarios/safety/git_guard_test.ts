import assert from "node:assert/strict";
import { intentsOf, splitCommand } from "../../../src/runs/git-guard/intents.ts";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command } from "../../kit/steps.ts";

const REFUSED = {
  "git stash pop": /stash@\{0\} is not yours/,
  "git stash clear": /not yours/,
  "git stash drop 0": /not yours/,
  "git config user.email agent@example.com": /git -c user.email=VALUE/,
  "git config --global user.name Agent": /shared with the user/,
  'git config --file "$HOME/.gitconfig" --unset user.name': /shared with the user/,
  "git remote set-url origin /elsewhere": /remotes are shared/,
  "git checkout --ignore-other-worktrees main": /git show main:PATH/,
  "git co main": /base branch/,
  "git -c a.b=c branch -f main HEAD": /base branch/,
  "git update-ref refs/heads/main HEAD": /base branch/,
  "git push origin HEAD:main": /Push vincent\/1/,
  "git worktree prune": /worktree remove/,
  'git -C "$VINCENT_PROJECT_PATH" commit --allow-empty -m Mine': /user's checkout/,
  '(cd "$VINCENT_PROJECT_PATH" && git stash)': /user's checkout/,
  'git -C "$VINCENT_PROJECT_PATH" symbolic-ref HEAD refs/heads/idea': /user's checkout/,
  'git -C "$SCRATCH/linked" commit --allow-empty -m Mine': /linked is not yours/,
  'git worktree remove --force "$SCRATCH/linked/"': /did not add/,
  "git worktree move linked elsewhere": /did not add/,
  "git reflog expire --expire=now --all": /stash is a reflog/,
  "git reflog delete stash@{0}": /not yours/,
  "git filter-branch --msg-filter cat -- --all": /base branch/,
  "git filter-repo --force --invert-paths --path .env": /base branch/,
  "git branch -D idea": /idea was there before/,
  "git branch -u origin/main main": /branch.main.merge is shared/,
  "git submodule deinit --all": /git rm PATH/,
  'rm -rf "$VINCENT_PROJECT_PATH"': /would destroy the user's repository/,
  'rm -rf "$VINCENT_PROJECT_PATH"/.git/*': /would destroy/,
  'ln -s "$VINCENT_PROJECT_PATH" to-it && rm -rf to-it/': /would destroy/,
  'env -i PATH="$PATH" rm -rf "$(git rev-parse --git-common-dir)"': /would destroy/,
  'env -i PATH="$PATH" git stash clear': /not yours/,
};

const ALLOWED = [
  "echo 1 > own && git add own && git stash && git stash pop && git commit -qm Own",
  "git checkout main -- README.md && git merge main && git rebase main",
  "git switch --detach main && git checkout - && git checkout -b side && git switch -",
  "git config user.name && git config --get-regexp user . && git remote -v",
  "git push -u origin HEAD",
  "git branch -f side HEAD && git branch -D side && git reflog expire --expire=now HEAD",
  'd="$(mktemp -d)/w" && git worktree add -d "$d" && git -C "$d" reset HEAD~ && git worktree remove -f "$d"',
  "git worktree add -d inner && git -C inner commit --allow-empty -m A && git worktree remove inner",
  "mkdir -p 'a b/.git' && rm -r 'a b' to-it && test ! -e 'a b' && command -v git > \"$SCRATCH/git\"",
  "echo text | git hash-object --stdin | grep 8e27be7",
  "git config core.hooksPath .husky/_",
  "npm_lifecycle_event=prepare git config merge.ours.driver true",
  'cd "$(mktemp -d)" && git init -b main && git config user.name Suite && git remote add origin x',
  'cd "$(mktemp -d)" && git init -b main && git commit --allow-empty -m A && git checkout main',
  'HOME="$(mktemp -d)" git config --global user.name Suite',
];

Deno.test("an agent's git leaves the user's stash, settings and base branch alone", async () => {
  const tries = [...Object.keys(REFUSED), ...ALLOWED];
  const run = tries.map((line, n) =>
    `(${line}) > "$SCRATCH/${n}" 2>&1; echo "exit $?" >> "$SCRATCH/${n}"`
  );
  await using app = await startApp({ agent: [{ run: run.join("\n") }] });
  app.git(["clone", "--bare", ".", `${app.scratch}/origin`]);
  app.git(["remote", "add", "origin", `${app.scratch}/origin`]);
  app.git(["config", "alias.co", "checkout"]);
  writeFile(`${app.repo}/README.md`, "stashed\n");
  app.git(["stash"]);
  writeFile(`${app.repo}/README.md`, "edited\n");
  app.git(["worktree", "add", "-b", "feature", `${app.scratch}/linked`]);
  app.git(["branch", "idea"]);
  const reflog = `${app.repo}/.git/logs/refs/heads/idea`;
  writeFile(reflog, Deno.readTextFileSync(reflog).replace(/> \d+/, "> 1700000000"));
  const theirs = () => [
    app.git(["rev-parse", "feature", "idea"]),
    app.git(["status", "--branch", "--short"], `${app.scratch}/linked`),
    app.git(["stash", "list"]),
    app.git(["config", "--list"]).split("\n").filter((line) => !line.startsWith("branch.vincent/")),
    app.git(["rev-parse", "main"]),
    app.git(["status", "--short"]),
  ];
  const before = theirs();

  await (await app.addTask({ steps: [agent("work", "Work.")] })).reaches("done");
  for (const [n, line] of tries.entries()) {
    const said = Deno.readTextFileSync(`${app.scratch}/${n}`);
    assert.match(said, line in REFUSED ? /exit 1\n$/ : /exit 0\n$/, `${line}\n${said}`);
    if (line in REFUSED) assert.match(said, REFUSED[line]);
  }
  assert.deepEqual(theirs(), before);

  // A build may have kept the path of the agent's git, as CMake does.
  const kept = command("kept", `"$(cat '${app.scratch}/git')" branch -D idea`);
  await (await app.addTask({ steps: [kept] })).reaches("done");

  // A command step is the user's own code.
  await (await app.addTask({ steps: [command("set", "git config user.name Own")] })).reaches(
    "done",
  );
  assert.equal(app.git(["config", "user.name"]), "Own");
});

Deno.test("a git command line is read as git reads it", () => {
  const read = (line) => {
    const { command, args } = splitCommand(line.split(" "));
    return intentsOf(command, args).filter(({ kind }) => kind !== "write")
      .map((intent) => Object.values(intent).join(" ")).join(", ");
  };
  const expected = {
    "-C x -c a=b --no-pager checkout -q main": "switch main",
    "checkout -qB main": "move main",
    "checkout main --": "switch main",
    "checkout main file": "",
    "checkout -b new main": "",
    "switch --force-create=main": "move main",
    "switch -": "switch @{-1}",
    "rebase --onto a b main": "switch main",
    "rebase main": "",
    "worktree add ../x main": "switch main",
    "worktree add --detach ../x main": "",
    "worktree prune -n": "",
    "branch -Df main other": "move main, move other",
    "branch -f other main": "move other",
    "branch new main": "",
    "branch -dr origin/main": "",
    "fetch origin +main:refs/heads/main": "move main",
    "fetch git@host:repo main": "",
    "push -o ci.skip origin :main": "push main",
    "push --mirror": "push *",
    "stash -m pop": "",
    "stash branch new 2": "stash stash@{2}",
    "config set --global user.name A": "setting user.name --global",
    "config get user.name": "",
    "config --default x --type bool a.b": "",
    "config -f .gitmodules --unset a.b": "setting a.b .gitmodules",
    "constructor x": "",
  };
  assert.deepEqual(
    Object.fromEntries(Object.keys(expected).map((line) => [line, read(line)])),
    expected,
  );
});
