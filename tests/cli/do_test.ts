import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { exists } from "../kit/files.ts";
import { Installation } from "../kit/installation.ts";
import { agent, command, gate, release, waitFor } from "../kit/steps.ts";
import { output, prints, refusal, untimed } from "./expect.ts";

Deno.test("do sets everything up, shows a retry live and ends at the gate", async () => {
  const check = "grep right answer || { echo it is wrong >&2; exit 2; }";
  await using home = new Installation({
    workflows: { checked: [agent("fix", "{{.Task.Description}}", { check }), gate("review")] },
    agent: [{ run: "echo wrong > answer", say: "Done." }, {
      run: "echo right > answer",
      say: "Now.",
    }],
  });
  const job = "Fix login\n\nIt breaks.";
  const { code, stdout, stderr } = await home.cli(["do", job, "--workflow", "checked"]);

  assert.match(stderr, /^started the vincent daemon \(pid \d+\)\n$/);
  assert.equal(
    untimed(stdout),
    `task 1  Fix login
checked in repo, on vincent/1-fix-login from main

● fix  claude
  > Bash echo wrong > answer
  < ok
  Done.
  check $ ${check}
  [stderr] it is wrong
  ✗ failed: the check failed (exit 2)  $0.0100

● fix  claude · attempt 2
  > Bash echo right > answer
  < ok
  Now.
  check $ ${check}
  right
  ✓ succeeded  $0.0100

● review  gate

task 1 is waiting for review
  checked   passed: ${check} (step fix)
  cost      $0.0200 (tokens: 200 in / 40 out)
  changes   1 file, +1 -0
  worktree  ${home.dataDir}/worktrees/1

Have a look.

Next:
  vincent task diff 1                    review the changes
  vincent task comment 1 PATH:LINE "…"   note what should change
  vincent task revise 1                  send your comments to the agent
  vincent task approve 1 --decision 1.2  go on
  vincent task reject 1 --decision 1.2   block the task
`,
  );
  assert.equal(code, 3);
  assert.equal(home.agentCalls()[0].prompt, "It breaks.");
});

Deno.test("do explains a place it cannot work in, and starts nothing", async () => {
  await using home = new Installation();
  const cwd = home.scratch;
  assert.match(await refusal(home, ["do", "Fix it"], { cwd }), /not in a git checkout.*\n.*demo/);
  home.git(["init", "-q"], cwd);
  assert.match(await refusal(home, ["do", "Fix it"], { cwd }), /no commit yet/);
  assert.match(await refusal(home, ["do", " "]), /the job is blank/);
  assert.equal(exists(home.dataDir), false);
});

Deno.test("do registers a repository whose name is taken, and takes a long job whole", async () => {
  await using app = await startApp();
  const cwd = app.makeRepo("scratch/repo");
  const job = "word ".repeat(300).trim();
  const task = await app.json(["do", job], { cwd });
  assert.deepEqual([task.project_name, task.state, task.description], ["repo-2", "done", job]);
  assert.match(await output(app, ["do", "More", "--detach"], { cwd }), /adhoc in repo-2.*wait 2/s);
});

Deno.test("do warns that it ignores the current branch, unless told to start from it", async () => {
  await using app = await startApp();
  app.git(["checkout", "-qb", "feature"]);
  const ignored = await app.cli(["do", "Fix it", "--detach"]);
  assert.match(ignored.stderr, /on feature, but .* from main;.* cancel 1.* --base-branch feature/);

  const args = ["do", "-", "--base-branch", "feature", "--detach"];
  const { stdout, stderr } = await app.cli(args, { stdin: "Piped job\n" });
  assert.match(stdout, /^task 2 +Piped job\n.* from feature\n/);
  assert.equal(stderr, "");
});

Deno.test("do loses and repeats no line, through a flood and a crash of the daemon", async () => {
  const flood = command("flood", `seq 30000; vincent status resting; ${waitFor("go")}`);
  await using app = await startApp({ workflows: { flood: [flood] } });
  const doing = app.spawn(["do", "Flood", "--workflow", "flood"]);
  await prints(doing, "  30000\n  » resting\n");
  await app.crash();
  release(app, "go");
  await app.start();

  const { code, stdout } = await doing.exited;
  const numbers = stdout.match(/^ +\d+$/gm).map(Number);
  assert.equal(numbers.length, 60_000);
  assert.ok(numbers.every((number, index) => number === index % 30_000 + 1));
  assert.match(stdout, /interrupted.*\n\n● flood +attempt 2\n/);
  assert.equal(code, 0);
});

Deno.test("Ctrl-C leaves the task running", async () => {
  await using app = await startApp({ workflows: { slow: [command("slow", waitFor("go"))] } });
  const doing = app.spawn(["do", "Slow", "--workflow", "slow"]);
  await prints(doing, "● slow");
  const { code, stdout } = await doing.kill("SIGINT");
  assert.equal(code, 130);
  assert.match(stdout, /task 1 keeps running\n.*vincent task cancel 1/s);
  release(app, "go");
  await app.task(1).reaches("done");
});

Deno.test("do tells someone with no agent installed what to do", async () => {
  await using home = new Installation();
  const { code, stdout } = await home.cli(["do", "Fix it", "--agent", "codex"]);
  assert.equal(code, 3);
  assert.match(
    stdout,
    /is blocked: the agent cannot be started\n.*agents\.codex\.path.*Next:\n +vincent agents/s,
  );
});
