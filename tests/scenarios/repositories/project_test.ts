import assert from "node:assert/strict";
import { output, prints, refusal } from "../../cli/expect.ts";
import { startApp } from "../../kit/app.ts";
import { writeFile } from "../../kit/installation.ts";
import { command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";
import { lands, taskThat, transcriptText } from "../landing/support.ts";
import { filesInDiff } from "../night/support.ts";
import { sh } from "./support.ts";

Deno.test("a project's repository", async (t) => {
  await using app = await startApp();

  await t.step("gets the remote's default branch, recorded or not, and local or not", async () => {
    sh(app, "git branch dev && git clone -q --bare -b dev . ../hub.git");
    sh(app, "git clone -q -b main hub.git cloned && git clone -q -b main hub.git added", app.root);
    sh(app, "git remote set-head origin -d && git branch dev", `${app.root}/added`);
    const add = (name) => output(app, ["project", "add", `../${name}`]);
    assert.match(await add("added"), /dev was chosen because it is the default branch of origin\n/);
    assert.match(await add("cloned"), /default branch dev.*a local dev was made/s);
    assert.equal(sh(app, "git rev-parse --abbrev-ref dev@{u}", `${app.root}/cloned`), "origin/dev");
    sh(
      app,
      "git clone -q hub.git stale && git -C hub.git symbolic-ref HEAD refs/heads/main",
      app.root,
    );
    assert.match(await add("stale"), /main was chosen because it is the default branch of origin/);
  });

  await t.step("keeps its included links leading somewhere", async () => {
    writeFile(`${app.root}/secrets`, "outside\n");
    app.commit({ ".gitignore": "*.link\nprivate\n", ".worktreeinclude": "*.link\n" });
    sh(
      app,
      `echo ignored > private && ln -s ../secrets out.link && ln -s out.link chained.link
      ln -s private private.link && ln -s README.md tracked.link`,
    );
    const task = await taskThat(app, "echo own > README.md");
    assert.deepEqual(
      ["out", "chained", "private", "tracked"].map((name) => task.read(`${name}.link`)),
      ["outside\n", "outside\n", "ignored\n", "own\n"],
    );
  });

  await t.step("has a task say so if its hooks cannot run in a worktree", async () => {
    app.git(["config", "core.hooksPath", ".git/hooks"]);
    const task = await taskThat(app, "true");
    const [{ result_summary }] = (await task.steps()).filter((run) => run.step_id === "__setup");
    assert.match(result_summary, /hooks do not run in this worktree.*make it absolute/);
    app.git(["config", "--unset", "core.hooksPath"]);
  });

  await t.step("has its ignored hooks copied, and an uncommitted one left in sight", async () => {
    sh(
      app,
      `mkdir -p own/_ && cd own && echo '*' > _/.gitignore && touch _/h pre-commit pre-push
      echo own/pre-commit >> ../.git/info/exclude && git config core.hooksPath own/_`,
    );
    const task = await taskThat(app, "ls own/_/h own/pre-commit && echo new > own/pre-push");
    assert.deepEqual(await filesInDiff(task), ["own/pre-push"]);
    assert.equal(app.git(["status", "--porcelain", "-uall", "own"]), "?? own/pre-push");
    assert.match((await task.steps())[0].result_summary, /nor ignored: own\/pre-push$/);
    sh(app, "rm -r own && git config --unset core.hooksPath");
  });

  await t.step("keeps its hooks, whatever is installed from a worktree", async () => {
    const hooks = `${app.repo}/.git/hooks`;
    writeFile(
      `${hooks}/pre-commit`,
      `#!/bin/sh\n# Mine, and not for ${app.dataDir}/worktrees/*\n`,
      0o755,
    );
    const listing = () =>
      sh(app, "ls .git/hooks; cat .git/hooks/pre-commit; git config -l --local");
    const before = listing();
    // As pre-commit installs itself, and as scripts of a project's own do.
    await taskThat(
      app,
      `mv ${hooks}/pre-commit ${hooks}/pre-commit.legacy
      echo "INSTALL_PYTHON=$PWD/.venv/bin/python" > ${hooks}/pre-commit
      ln -s "$PWD/README.md" ${hooks}/pre-push
      git config core.hooksPath "$PWD/hooks"`,
    );
    assert.equal(listing(), before);
    await taskThat(app, "mkdir -p .husky/_ && git config core.hooksPath .husky/_");
    assert.equal(listing(), before);
  });

  await t.step("is recognised once it has moved, and repaired by the command given", async () => {
    const library = app.makeRepo("library");
    app.git(["config", "--global", "protocol.file.allow", "always"]);
    app.git(["submodule", "-q", "add", library, "library"]);
    app.commit({});
    const task = await taskThat(app, "echo new > file");
    const [from, to] = [app.repo, `${app.root}/re named`];
    Deno.renameSync(from, to);
    app.repo = to;
    assert.match(
      await refusal(app, ["do", "Work"]),
      /looks like project 1 .*\n.*vincent project edit 1 --path '.*re named'/,
    );
    assert.match(await refusal(app, ["task", "land", task.id]), /vincent project edit .* --path/);
    const { problems } = await app.ok("GET", "/v1/doctor?probe=false");
    assert.match(problems[0].message, /project 1 .* is missing.*vincent project edit 1 --path/s);
    const [, given] = /vincent (project edit .*)/.exec(
      await refusal(app, ["task", "diff", task.id]),
    );
    await output(app, given.replaceAll("'", "").split(" "));
    assert.deepEqual(await filesInDiff(task), ["file"]);
    assert.equal(app.git(["status", "--porcelain"], task.worktree), "?? file");
    await lands(task);
  });

  await t.step("waits once for a remote that hangs, and says so", async () => {
    const synced = await taskThat(app, "echo synced > synced");
    const calls = `${app.scratch}/calls`;
    const hang =
      `echo call >> ${calls}; sleep 3; until [ -e ${calls}.seen ] || [ ! -e ${calls} ]; do sleep 0.05; done; exit 255`;
    const ssh = writeFile(`${app.scratch}/ssh`, `#!/bin/sh\n${hang}\n`, 0o755);
    sh(
      app,
      `git remote add origin ssh://127.0.0.1/x && git update-ref refs/remotes/origin/main main
      git branch -qu origin/main && git config core.sshCommand ${ssh} && git config ssh.variant simple`,
    );
    const steps = [command("work", "true")];
    const tasks = [await app.addTask({ steps }), await app.addTask({ steps })];
    await until(
      "the wait to be shown",
      async () => /waiting for a fetch from origin/.test((await tasks[1].get()).warnings),
    );
    const syncing = app.spawn(["task", "sync", synced.id]);
    await prints(syncing, "waiting for a fetch from origin", "stderr");
    writeFile(`${calls}.seen`, "");
    assert.match((await syncing.exited).stderr, /without fetching from origin/);
    for (const task of tasks) {
      assert.match((await task.reaches("done")).warnings.join(), /without fetching from origin/);
    }
    await lands(synced);
    assert.match(await transcriptText(synced), /without fetching: origin is not asked again/);
    assert.equal(Deno.readTextFileSync(calls), "call\n");
  });

  await t.step("is refused by a git that is too old", async () => {
    writeFile(`${app.scratch}/old/git`, "#!/bin/sh\necho git version 2.30.2\n", 0o755);
    const env = { PATH: `${app.scratch}/old:${app.env.PATH}` };
    assert.match(
      await refusal(app, ["do", "Work"], { env }),
      /is git 2\.30, and vincent needs 2\.34 or later/,
    );
  });
});
