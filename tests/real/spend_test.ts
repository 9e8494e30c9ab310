import assert from "node:assert/strict";
import { startChat } from "../kit/chat.ts";
import { exists } from "../kit/files.ts";
import { agent } from "../kit/steps.ts";
import { testing } from "../kit/slow.ts";
import { until } from "../kit/wait.ts";
import { CLIS } from "./kit/clis.ts";
import { startWithCli } from "./kit/setup.ts";

const { claude } = CLIS;
const work = (more) => [agent("work", "Go.", { max_retries: 0, ...more })];

async function heldFor(task, reason) {
  await until("an end", async () => (await task.steps())[0]?.finished_at);
  await until("a hold", async () => (await task.get()).state !== "running");
  assert.equal((await task.get()).queued_reason, reason, (await task.get()).block_detail);
  await task.act("cancel");
}

for (const older of [false, true]) {
  testing({ isSlow: older })(
    `spend and success with ${older ? "an older " : ""}Claude Code`,
    async (t) => {
      await using app = await startWithCli("claude", { older, subscription: true });

      await t.step("it stops within one call of the cap", async () => {
        app.model.script(claude.shell("true"));
        const task = await app.addTask({ steps: work(), max_task_cost_usd: 0.0025 });
        const { steps: [run] } = await task.blocks("cost_limit");
        const calls = app.model.requests.length;
        assert.ok(run.cost_usd >= 0.0025 && run.cost_usd / calls * (calls - 1) < 0.0025);
        assert.deepEqual(
          [run.state, run.input_tokens, run.output_tokens, run.cost_incomplete],
          ["interrupted", 100 * calls, 20 * calls, false],
        );
      });

      await t.step("its tokens are on record while it works", async () => {
        app.model.script(claude.shell("sleep 50"));
        const task = await app.addTask({ steps: work() });
        await until("20 tokens", async () => (await task.steps())[0]?.output_tokens === 20);
        assert.equal((await task.steps())[0].cost_incomplete, true);
        await task.act("cancel");
      });

      await t.step("a background shell ends before the step does", async () => {
        // Longer than either version waits once its stdin is closed, or than we do after a result.
        const input = { command: "sleep 12; touch built", run_in_background: true };
        app.model.script({ tool: "Bash", input }, { say: "It is building." }, { say: "Built." });
        const task = await app.addTask({ steps: work() });
        const { steps: [run] } = await task.reaches("done");
        assert.ok(exists(`${task.worktree}/built`));
        assert.deepEqual([run.result_summary, run.input_tokens], ["Built.", 300]);
      });

      await t.step("each turn of a chat has its own cost", async () => {
        app.model.script({ say: "Yes." });
        const chat = await startChat(app);
        for (const message of ["One", "Two", "Three"]) await chat.say(message);
        const { turns } = await app.ok("GET", `/v1/chats/${chat.id}`);
        assert.ok(turns[0].cost_usd > 0);
        const spent = turns.map((turn) => [turn.cost_usd, turn.input_tokens]);
        assert.deepEqual(spent, Array(3).fill([turns[0].cost_usd, 100]));
      });

      await t.step("an overloaded service and a usage limit are waited for", async () => {
        app.model.script(claude.overloaded);
        await heldFor(await app.addTask({ steps: work() }), "service_unavailable");
        app.model.script(claude.usageLimit(Math.floor(Date.now() / 1000) + 3600));
        await heldFor(await app.addTask({ steps: work() }), "usage_limit");
      });
    },
  );
}

for (const name of ["codex", "pi"]) {
  Deno.test(`${name} waits for an overloaded service, and is held to a cap`, async () => {
    const cli = CLIS[name];
    await using app = await startWithCli(name, { config: { max_task_tokens: 200 } });
    const steps = work({ agent: name, model: cli.model });
    app.model.script(cli.overloaded);
    await heldFor(await app.addTask({ steps }), "service_unavailable");

    // Codex tells its tokens only at the end, while pi can be stopped in a loop without one.
    app.model.script(cli.shell("sleep 0.2"), ...name === "codex" ? [{ say: "Done." }] : []);
    await (await app.addTask({ steps })).blocks("token_limit");
  });
}
