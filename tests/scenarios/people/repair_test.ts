import assert from "node:assert/strict";
import { startApp } from "../../kit/app.ts";
import { agent, command } from "../../kit/steps.ts";
import { until } from "../../kit/wait.ts";

const needsFile = (more) => command("build", "cat fixed", { max_retries: 0, ...more });

Deno.test("repair", async (t) => {
  await using app = await startApp({
    agent: [
      { when: "Correct it", run: "touch fixed" },
      { when: "Give up", error: "No." },
      "hang",
      {},
    ],
  });

  await t.step("runs an agent on the files, then blocks as before", async () => {
    const fields = { zone: "eu", area: "auth" };
    const task = await app.addTask({ steps: [needsFile()], fields });
    const before = await task.blocks("nonzero_exit");
    await app.refused(400, "POST", `${task.path}/repair`, { prompt: " " });
    await app.refused(400, "POST", `${task.path}/repair`, { prompt: "x", agent: "nobody" });

    for (const prompt of ["Give up", "Correct it, {{ not a template"]) {
      assert.equal((await task.act("repair", { prompt, model: "opus" })).state, "queued");
      const { block_detail, current_step } = await task.blocks("nonzero_exit");
      assert.deepEqual([block_detail, current_step], [before.block_detail, 0]);
    }
    const { prompt, args } = app.agentCalls().at(-1);
    assert.match(prompt, /<task>[^]*title: Fix login[^]*area: auth\n {2}zone: eu[^]*<\/task>/);
    assert.match(prompt, /<blocked-step>[^]*id: build[^]*command: cat fixed[^]*No such file/);
    assert.match(prompt, /<repair-instructions>\nCorrect it, \{\{ not a template\n/);
    assert.doesNotMatch(prompt, /previous-attempt-failure/);
    assert.ok(args.includes("opus"));
    const run = (await task.steps()).find((run) => run.step_id === "__repair" && run.attempt === 2);
    assert.match(run.transcript_path, /0-__repair-2\.jsonl$/);
    assert.equal(run.model_source, "step");

    await task.act("retry");
    await task.reaches("done");
    assert.deepEqual(await task.history(), [
      "build failed nonzero_exit",
      "__repair failed nonzero_exit",
      "__repair succeeded",
      "build succeeded",
    ]);
  });

  await t.step("is given all of 200 transcript lines that total 400 KiB", async () => {
    const run = `awk 'BEGIN { for (i = 1; i <= 300; i++) printf "L%d %02000d\\n", i, 0; exit 1 }'`;
    const task = await app.addTask({ steps: [needsFile({ run })] });
    await task.blocks("nonzero_exit");
    await task.act("repair", { prompt: "Correct it" });
    await task.blocks("nonzero_exit");
    const records = app.agentCalls().at(-1).prompt.match(/^\{"type":"vincent\..*/gm);
    assert.equal(records.length, 200);
    assert.match(records[0], /"L102 0/);
  });

  await t.step("is no freer than the restricted step, and nor is a follow-up", async () => {
    const step = agent("look", "Give up", { permission_mode: "restricted", max_retries: 0 });
    const task = await app.addTask({ steps: [step] });
    await task.blocks("nonzero_exit");
    await task.act("repair", { prompt: "Correct it" });
    await task.blocks("nonzero_exit");
    await task.act("cancel");
    await task.act("follow_up", { prompt: "Correct it" });
    const { steps } = await task.reaches("aborted");
    assert.deepEqual(steps.map((run) => run.permission_mode), Array(3).fill("restricted"));
  });

  await t.step("runs again as a repair after a crash", async () => {
    const task = await app.addTask({ steps: [needsFile()] });
    await task.blocks("nonzero_exit");
    await task.act("repair", { prompt: "Take your time" });
    const run = await task.runs("__repair");
    await until(
      "the agent to begin",
      async () => (await task.transcript(run.id)).some(({ type }) => type === "agent.run_header"),
    );
    await app.crashAndRestart();
    await task.blocks("nonzero_exit");
    assert.deepEqual((await task.history()).slice(1), [
      "__repair interrupted interrupted",
      "__repair succeeded",
    ]);
  });
});
