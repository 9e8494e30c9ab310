/** The same stories for each real CLI that has the feature, through the daemon. */

import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { agent } from "../kit/steps.ts";
import { testing } from "../kit/slow.ts";
import { until } from "../kit/wait.ts";
import { CLIS } from "./kit/clis.ts";
import { VERSIONS } from "./kit/install.ts";
import { startWithCli } from "./kit/setup.ts";

const DONE = { say: "Done." };

function addTask(app, name, options) {
  const settings = { agent: name, model: CLIS[name].model, max_retries: 0, ...options };
  return app.addTask({ steps: [agent("work", "Do the task.", settings)] });
}

async function records(task, type) {
  const [run] = await task.steps();
  return (await task.transcript(run.id)).filter((record) => record.type === type);
}

for (const [name, cli] of Object.entries(CLIS)) {
  Deno.test(`${name} is recognized, edits a file, and has a 401 explained`, async () => {
    await using app = await startWithCli(name);
    const found = (await app.json(["agents"])).find((agent) => agent.name === name);
    assert.deepEqual(
      [found.version, found.version_verdict, found.probe_error, found.supports_resume],
      [VERSIONS[name], "tested", null, true],
    );
    assert.equal(found.models.some(({ source }) => source === "cli"), name !== "gemini");

    app.model.script(cli.write("hello.txt", "hello"), DONE);
    const task = await addTask(app, name);
    await task.reaches("done");
    assert.equal(task.read("hello.txt").trim(), "hello");
    if (cli.model) assert.ok(cli.model.endsWith(app.model.lastModel), app.model.lastModel);
    const [run] = await task.steps();
    assert.deepEqual([run.result_summary, run.input_tokens, run.output_tokens], ["Done.", 200, 40]);
    assert.match((await records(task, "agent.tool_use"))[0].tools[0].summary, /hello\.txt/);

    app.model.script(cli.unauthorized);
    const { block_detail } = await (await addTask(app, name)).blocks("agent_unauthenticated");
    assert.match(block_detail, new RegExp(`${name}: not logged in[^]*API.key`, "i"));
  });
}

for (const name of ["claude", "gemini"]) {
  testing({ isSlow: name === "gemini" })(
    `restricted, ${name} runs a command only if a person allows it`,
    async () => {
      await using app = await startWithCli(name);
      const touch = (file) => CLIS[name].shell(`sh -c 'echo x > ${file}'`);
      // The denial comes last, as an ACP agent is interrupted for its reason, and may drop a reply.
      app.model.script(touch("allowed.txt"), touch("denied.txt"), DONE);
      const task = await addTask(app, name, { permission_mode: "restricted", on_input: "wait" });

      const answers = {
        "allowed.txt": ["--allow"],
        "denied.txt": ["--deny", "--reason", "Wrong file"],
      };
      for (const [file, flags] of Object.entries(answers)) {
        await until(
          `a request about ${file}`,
          async () =>
            (await task.reaches("awaiting_input")).pending_input.permission.summary.includes(file),
        );
        await app.json(["task", "answer", task.id, ...flags]);
      }

      await task.reaches("done");
      assert.ok(!exists(`${task.worktree}/denied.txt`));
      assert.equal(task.read("allowed.txt"), "x\n");
      assert.match(app.model.requests.at(-1), /Wrong file/);
    },
  );
}

for (const name of ["claude", "codex", "gemini"]) {
  testing({ isSlow: name === "gemini" })(
    `${name} writes outside the worktree in full-auto, but not restricted`,
    async () => {
      await using app = await startWithCli(name);
      const { write, shell } = CLIS[name];
      const outside = `${app.agentHome}/outside.txt`;
      // Gemini's file tool stays in its workspace in any mode, so only its shell shows a difference.
      const escape = name === "gemini" ? shell(`echo x > ${outside}`) : write(outside, "x");

      app.model.script(write("inside.txt", "x"), escape, DONE);
      const task = await addTask(app, name, { permission_mode: "restricted", on_input: "deny" });
      await task.reaches("done");
      assert.ok(!exists(outside));
      // Gemini asks leave for every write, and nobody is there to give it.
      assert.equal(exists(`${task.worktree}/inside.txt`), name !== "gemini");

      app.model.script(escape, DONE);
      await (await addTask(app, name)).reaches("done");
      assert.ok(exists(outside));
    },
  );
}

Deno.test("pi is refused a restricted step, and never reaches its model", async () => {
  await using app = await startWithCli("pi");
  const task = await addTask(app, "pi", { permission_mode: "restricted" });
  await task.blocks("restricted_unsupported");
  assert.deepEqual(app.model.requests, []);
});

for (const name of ["claude", "codex"]) {
  Deno.test(`${name}'s usage limit holds its tasks until the reset that it names`, async () => {
    await using app = await startWithCli(name, { subscription: true });
    const reset = Math.ceil(Date.now() / 60_000) * 60 + 2 * 3600;
    app.model.script(CLIS[name].usageLimit(reset));
    const held = (task) =>
      until("a hold", async () => {
        const now = await task.get();
        assert.notEqual(now.state, "blocked", now.block_detail);
        return now.queued_reason === "usage_limit" && now;
      });

    const first = await addTask(app, name);
    const { admit_not_before } = await held(first);
    // Codex names the minute only, so its hold is a minute longer.
    assert.equal(Date.parse(admit_not_before) / 1000, reset + (name === "codex" ? 60 : 0));
    assert.deepEqual(await first.history(), ["work interrupted usage_limit"]);

    const asked = app.model.requests.length;
    const second = await addTask(app, name);
    assert.equal((await held(second)).admit_not_before, admit_not_before);
    assert.deepEqual([await second.history(), app.model.requests.length], [[], asked]);
  });
}
