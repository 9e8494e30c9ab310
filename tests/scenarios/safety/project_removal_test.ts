import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { startChat } from "../../kit/chat.ts";
import { exists, namesIn } from "../../kit/files.ts";
import { writeFile } from "../../kit/installation.ts";
import { agent, release, waitFor } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

Deno.test("the next daemon finishes removing a project", async () => {
  await using app = await startApp({ agent: [{ write: { draft: "unsaved" } }] });
  for (const title of ["One", "Two"]) {
    await (await app.addTask({ title, steps: [agent("write", "Write.")] })).reaches("done");
  }
  await (await startChat(app)).say("Hello");
  const project = `/v1/projects/${app.project.id}`;
  await app.ok("PUT", `${project}/scratch/plan.md`, { content: "Plan", if_version: "new" });
  const refs = () => app.git(["for-each-ref", "--format=%(refname)"]);
  assert.match(refs(), /refs\/vincent\//);

  const hook = `#!/bin/sh\n: >"$SCRATCH/removing"\n${waitFor("go")}\n`;
  writeFile(`${app.repo}/.git/hooks/reference-transaction`, hook, 0o755);
  const cutOff = assert.rejects(app.api("DELETE", `${project}?force`));
  await until("the first branch to be deleted", () => exists(`${app.scratch}/removing`));
  await app.crash();
  await cutOff;
  release(app, "go");
  await app.start();

  await app.refused(404, "GET", project);
  for (const folder of ["worktrees", "transcripts", "scratch"]) {
    assert.deepEqual(namesIn(`${app.dataDir}/${folder}`), [], folder);
  }
  assert.equal(refs(), "refs/heads/main");
});
