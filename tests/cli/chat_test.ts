import assert from "node:assert/strict";
import { startApp } from "../kit/app.ts";
import { command } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";

Deno.test("vincent chat", async (t) => {
  await using app = await startApp({
    agent: [
      { when: "ask", questions: [{ question: "Which colour?", options: [{ label: "red" }] }] },
      { when: "hang", hang: true },
      { when: "fail", error: "It went wrong." },
      { run: "echo looked", say: "Hello.\nBye." },
    ],
    workflows: { quick: [command("work", "true")] },
  });
  const chat = (...args) => app.cli(["chat", ...args]);

  await t.step("start, send and read back", async () => {
    const started = await chat("start", "Plan the cache", "--message", "Hi");
    const opening = "chat c1 started: Plan the cache (claude, branch vincent/1-plan-the-cache)";
    assert.deepEqual([started.stdout, started.stderr], [`${opening}\nHello.\nBye.\n`, ""]);
    const piped = await app.json(["chat", "send", 1, "-"], { stdin: "From a pipe" });
    assert.deepEqual([piped.seq, piped.prompt], [2, "From a pipe"]);
    const failed = await chat("send", 1, "fail");
    assert.deepEqual([failed.code, failed.stdout], [1, ""]);
    assert.match(failed.stderr, /the agent failed: claude: It went wrong\./);

    assert.match((await chat("show", 1)).stdout, /--- turn 1 \(done\) ---\n> Hi\nHello\.\nBye\.\n/);
    assert.match((await chat("list")).stdout, /1 +idle +repo +claude .* Plan the cache/);
    assert.match((await chat("transcript", 1, "--turn", 1)).stdout, /> Bash echo looked/);
    assert.equal((await chat("transcript", 1, "--turn", 9)).code, 1);
  });

  await t.step("send waits through a question, and says how to answer", async () => {
    const sending = app.spawn(["chat", "send", 1, "ask"]);
    await until(
      "the question",
      () => sending.stderr.includes("vincent chat answer c1 --answer 1="),
    );
    assert.match((await chat("show", 1)).stdout, /1\. Which colour\?[^]*turn 4 \(running\)/);
    assert.equal((await chat("answer", 1, "--allow")).code, 1);
    assert.equal((await chat("answer", 1, "--answer", "1=red")).code, 0);
    assert.match((await sending.exited).stdout, /"Which colour\?":"red"/);
  });

  await t.step("interrupting send leaves the turn to be followed or cancelled", async () => {
    const sending = app.spawn(["chat", "send", 1, "hang"]);
    await until("the agent", () => app.agentCalls().at(-1).prompt === "hang");
    await sending.kill("SIGINT");
    assert.equal((await sending.exited).code, 130);
    const following = app.spawn(["chat", "transcript", 1, "-f"]);
    await until("the transcript", () => following.stdout.includes("Bash"));
    assert.equal((await chat("cancel", 1)).stdout, "chat c1 is now idle\n");
    assert.equal((await following.exited).code, 0);
  });

  await t.step("hand off, chat about the task, and sweep", async () => {
    const handed = await chat("handoff", 1, "--title", "Build it", "--workflow", "quick");
    assert.match(handed.stdout, /^chat c1 handed off to task 1: Build it/);
    await app.task(1).reaches("done");
    assert.match(
      (await app.cli(["task", "chat", 1])).stdout,
      /locked until: vincent chat close c2/,
    );
    assert.match((await app.cli(["task", "archive", 1])).stderr, /vincent chat close c2/);
    assert.match((await chat("close", 2)).stdout, /task 1 is unlocked/);
    await chat("start", "Spare");
    assert.match((await chat("archive", 3)).stdout, /branch vincent\/3-spare deleted/);

    const swept = await app.json(["chat", "rm", "--before", "2999-01-01", "--branch"]);
    assert.deepEqual(swept.map(({ id }) => id), [3, 2]);
    assert.deepEqual((await app.json(["chat", "list", "--archived"])).map(({ id }) => id), [1]);
  });
});
