import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent } from "../../kit/steps.ts";
import { finished } from "./support.ts";

Deno.test("an agent's PWD is its worktree, wherever the daemon was started", async () => {
  // No shell comes between, as one would put PWD right by itself.
  await using app = await startApp({
    config: { agents: { env: { protocol: "text", command: ["env"] } } },
    env: { PWD: "/the/users/checkout", OLDPWD: "/" },
  });

  const task = await finished(app, { steps: [agent("show", "Go", { agent: "env" })] });
  const transcript = await app.cli(["task", "transcript", task.id, "--raw"]);
  assert.ok(transcript.stdout.includes(`PWD=${task.worktree}`), transcript.stdout);
  assert.doesNotMatch(transcript.stdout, /OLDPWD|users\/checkout/);
});
