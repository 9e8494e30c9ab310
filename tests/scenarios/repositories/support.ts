import assert from "node:assert/strict";
import { exists } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, command } from "../../kit/steps.ts";
import { lands } from "../landing/support.ts";
import { filesInDiff, job } from "../night/support.ts";

export function sh(app, script, cwd = app.repo) {
  const options = { args: ["-ec", script], cwd, env: app.env, clearEnv: true };
  const { success, stdout, stderr } = new Deno.Command("/bin/sh", options).outputSync();
  assert.ok(success, `${script}: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout).trimEnd();
}

/** The first commit that `everyPath` needs. */
export const FILES = { "app/main": "main\n", "old/edited": "old\n", "old/deleted": "old\n" };

/**
 * Takes new files in the folder `new`, and changes in `old`, through a diff, a checkpoint, a rewind,
 * a dependent task, lanes, a sync and two landings with a check.
 */
export async function everyPath(app) {
  const has = (...names) => names.map((name) => `grep -qx ${name} new/${name}`).join(" && ");
  const write = (name) => `mkdir -p new && echo ${name} > new/${name}`;
  writeFile(`${app.repo}/.vincent/project.yaml`, `check: "! test -e new/one || ${has("one")}"\n`);
  app.scriptAgent([{
    run: `${write("one")} && git rm -q --sparse old/deleted && ` +
      "mkdir -p old && echo edited > old/edited",
  }]);
  const spoil =
    "echo spoilt > new/one && echo spoilt > old/deleted && git add -A --sparse && git commit -qm Spoil";
  const first = await app.addTask({ steps: [agent("write", "Write"), command("spoil", spoil)] });
  await first.reaches("done");
  await first.act("rewind", { to: "spoil", paused: true });
  const changed = ["new/one", "old/deleted", "old/edited"];
  assert.deepEqual(await filesInDiff(first), changed);
  assert.deepEqual([first.read("new/one"), exists(`${first.worktree}/old/deleted`)], [
    "one\n",
    false,
  ]);
  await first.act("cancel");
  await lands(first);

  const second = await job(app, write("two"));
  const lanes = [{ id: "lane", steps: [command("write", `${has("two")} && ${write("three")}`)] }];
  const steps = [{ id: "fan", type: "fan_out", lanes }, command("see", has("two", "three"))];
  const third = await app.addTask({ steps, after: [second.id] });
  await third.reaches("done");
  assert.deepEqual(await filesInDiff(third), ["new/three"]);

  await lands(second);
  await third.act("sync", {});
  await third.reaches("done");
  assert.equal(third.read("new/three"), "three\n");
  writeFile(`${app.repo}/.vincent/project.yaml`, `check: "${has("three")}"\n`);
  await lands(third);
  assert.deepEqual(
    app.git(["ls-tree", "-r", "--name-only", "main", "new", "old"]).split("\n"),
    ["new/one", "new/three", "new/two", "old/edited"],
  );
  assert.equal(app.git(["cat-file", "--filters", "main:old/edited"]), "edited");
  assert.equal(app.git(["status", "--porcelain", "-uno"]), "");
  assert.equal((await third.act("archive", { delete_branch: true })).branch.merged_into, "main");
}

/** Makes `app.repo` the worktree `main` of a bare repository, and gives the top of that layout. */
export function makeBare(app) {
  const top = `${app.root}/shop`;
  app.git(["clone", "-q", "--bare", ".", `${top}/.bare`]);
  writeFile(`${top}/.git`, "gitdir: ./.bare\n");
  app.git(["worktree", "add", "-q", "-b", "feature", "feature"], top);
  app.git(["worktree", "add", "-q", "main", "main"], top);
  app.repo = `${top}/main`;
  return top;
}
