import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { command } from "../kit/steps.ts";
import { failsToLand, setCommands } from "../scenarios/landing/support.ts";
import { startOnCluster } from "./kit/cluster.ts";

const once = (id, run) => command(id, run, { max_retries: 0 });

Deno.test("a pod holds commits to the user's hooks, and keeps no work to itself", async (t) => {
  const refuse = "! git diff --cached --name-only | grep secret";
  await using app = await startOnCluster({
    files: { ".gitignore": "deps\n", ".husky/pre-commit": refuse },
  });
  const isRefused = "touch secret; git add secret; ! git commit -qm Secret && git rm -qf secret";

  await t.step("a stash, another branch and a generator's repository come back", async () => {
    writeFile(`${app.repo}/.git/hooks/pre-commit`, `#!/bin/sh\n${refuse}\n`, 0o755);
    writeFile(`${app.repo}/.git/hooks/.git/config`, "A token");
    const work = `set -e; test ! -e "$(git rev-parse --git-dir)/hooks/.git"
      { ${isRefused}; } || exit
      git checkout -qb side; echo side > side; git add side; git commit -qm Side; git checkout -q -
      echo stashed > stashed; git stash -qu
      git init -q new; echo deps > new/.gitignore; touch new/deps new/code
      for name in app clone; do
        git init -q $name; touch $name/code; git -C $name add .
        git -C $name -c user.name=a -c user.email=a@b commit -qm Made
      done
      git -C clone update-ref refs/remotes/origin/main HEAD; git add app; git commit -qm App`;
    const task = await app.addTask({ steps: [once("work", work), once("more", "touch app/more")] });
    await task.reaches("done");
    const has = (path) => exists(`${task.worktree}/${path}`);
    const paths = ["app/code", "app/more", "new/code", "new/deps", "clone", "app/.git"];
    assert.deepEqual(paths.filter(has), paths.slice(0, 3));
    assert.match(await task.diff(), /app\/code/);
    assert.doesNotMatch(await task.diff(), /Subproject/);
    const printed = async ({ id }) => JSON.stringify(await task.transcript(id, "raw"));
    const [first, second] = await Promise.all((await task.steps()).map(printed));
    assert.doesNotMatch(second, /left in the pod/);
    app.git(["reset", "-q", "--hard", "HEAD^"], task.worktree);
    for (const [advice] of first.matchAll(/(merge|stash apply) \w{40}/g)) {
      app.git(advice.split(" "), task.worktree);
    }
    assert.deepEqual([task.read("side"), task.read("stashed")], ["side\n", "stashed\n"]);
  });

  await t.step("husky runs, and it and a teardown get over a lost pod", async () => {
    const stub =
      '#!/bin/sh\n[ ! -e /tmp/first ] || { kill 1; sleep 600; }\nsh "${0%/_/*}/pre-commit"\n';
    writeFile(`${app.repo}/.husky/_/pre-commit`, stub, 0o755);
    writeFile(`${app.repo}/.husky/_/.gitignore`, "*");
    app.git(["config", "core.hooksPath", ".husky/_"]);
    setCommands(app, { setup: "touch deps", teardown: "test -e deps" });
    const work = `${isRefused} && touch secret /tmp/first`;
    const task = await app.addTask({ steps: [once("work", work)] });
    await task.reaches("done");
    await failsToLand(task, "hook_refused");
    const [{ metadata }] = await app.pods(task);
    await app.kubectl(["delete", "pod", metadata.name, "--wait=false"]);
    await task.act("archive", { force: true });
    assert.deepEqual((await task.history()).slice(3), [
      ...["__hook interrupted pod_lost", "__setup succeeded", "__hook failed hook_refused"],
      ...["__setup succeeded", "__teardown succeeded"],
    ]);
  });
});
