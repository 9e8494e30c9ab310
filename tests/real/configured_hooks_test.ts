import assert from "node:assert/strict";
import { note, places, startContained } from "../containers/support.ts";
import { startApp } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { writeFile } from "../kit/installation.ts";
import { agent, command, commitFile } from "../kit/steps.ts";
import { failsToLand, lands, setCommands, taskThat } from "../scenarios/landing/support.ts";
import { finished } from "../scenarios/lifecycle/support.ts";
import { gitAs, NEW_GIT } from "./kit/git.ts";

const COMMIT_EVENTS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];
const MERGE_EVENTS = ["pre-merge-commit", "post-merge", "post-rewrite"];

function configureHook(app, event, script) {
  // An equals sign in the name is what `git -c` cannot say.
  app.git(["config", `hook.on=${event}.event`, event]);
  app.git(["config", `hook.on=${event}.command`, `sh -c '${script}' hook`]);
}

Deno.test("a landing runs a configured pre-commit hook, and no other", async () => {
  using git = gitAs(NEW_GIT);
  await using app = await startApp({ env: git.env });
  setCommands(app, { check: "true" });
  const tasks = {};
  for (const strategy of ["squash", "merge", "rebase"]) {
    tasks[strategy] = await taskThat(app, `${commitFile(strategy)}; touch ${strategy}-left`);
  }
  const leaking = await taskThat(app, "echo TOKEN > leak");
  for (const event of [...COMMIT_EVENTS, ...MERGE_EVENTS, "post-checkout"]) {
    configureHook(app, event, note(event));
  }

  for (const [strategy, task] of Object.entries(tasks)) {
    await lands(task, { strategy });
    assert.deepEqual(places(app), ["pre-commit host"], strategy);
  }
  configureHook(app, "pre-commit", "! git diff --cached | grep TOKEN");
  assert.match((await failsToLand(leaking, "hook_refused")).detail, /\+TOKEN/);
});

Deno.test("no configured hook runs on the host for a task in a container", async () => {
  using git = gitAs(NEW_GIT);
  await using app = await startContained({
    env: git.env,
    agent: [{ when: "Polish", run: "echo polished > one; touch extra" }, "succeed"],
  });
  for (const event of [...COMMIT_EVENTS, ...MERGE_EVENTS]) configureHook(app, event, note(event));
  const lanes = ["one", "two"].map((id) => ({ id, steps: [command("write", `touch ${id}`)] }));
  const task = await finished(app, {
    steps: [{ id: "both", type: "fan_out", lanes }, agent("go", "Go")],
  });
  const inside = (...ids) => ids.map((id) => `pre-commit vincent-task-${id}`);
  assert.deepEqual(places(app), inside(task.id + 1, task.id + 2));

  await task.act("revise", { prompt: "Polish" });
  await task.reaches("done");
  assert.deepEqual(places(app), inside(task.id));

  writeFile(`${task.worktree}/left`, "");
  await lands(task);
  assert.deepEqual(places(app), inside(task.id));
  assert.ok(exists(`${app.repo}/left`));
});
