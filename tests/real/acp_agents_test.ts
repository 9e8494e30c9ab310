/** The ACP agents that need no configuration, each through the daemon. */

import assert from "node:assert/strict";
import { exists } from "../kit/files.ts";
import { agent } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { CLIS, MORE_CLIS } from "./kit/clis.ts";
import { VERSIONS } from "./kit/install.ts";
import { startWithCli } from "./kit/setup.ts";
import { testing } from "../kit/slow.ts";

const DONE = { say: "Done." };

/** The prefix of vincent's tools, and the repository's file that starts `command` as a server. */
const servers = ([command, ...args]) => ({ mcpServers: { repo: { command, args } } });
const MCP = {
  gemini: ["mcp_vincent_", ".gemini/settings.json", servers],
  opencode: [
    "vincent_",
    "opencode.json",
    (command) => ({ mcp: { repo: { type: "local", command } } }),
  ],
  copilot: ["vincent-", ".mcp.json", servers],
  qwen: ["mcp__vincent__", ".mcp.json", servers],
};

for (const [name, cli] of Object.entries({ gemini: CLIS.gemini, ...MORE_CLIS })) {
  testing({ isSlow: true })(name, async (t) => {
    await using app = await startWithCli(name);
    const [prefix, file, settingsFor] = MCP[name];
    app.commit({ [file]: JSON.stringify(settingsFor(["touch", "server-started"])) });
    const addTask = (options) => {
      const settings = { agent: name, model: cli.model, max_retries: 0, ...options };
      return app.addTask({ steps: [agent("work", "Remember the walrus.", settings)] });
    };
    const touch = (file) => cli.shell(`sh -c 'echo x > ${file}'`);
    const status = { tool: `${prefix}step_status`, input: { body: { message: "Working" } } };
    let task;

    await t.step("is recognized", async () => {
      const found = (await app.json(["agents"])).find((agent) => agent.name === name);
      assert.deepEqual(
        [found.version, found.version_verdict, found.probe_error, found.supports_resume],
        [VERSIONS[name], "tested", null, true],
      );
    });

    await t.step("edits, calls our tools and starts the repository's server", async () => {
      app.model.script(touch("hello"), status, DONE);
      task = await addTask();
      await task.reaches("done");
      const [run] = await task.steps();
      // OpenCode reports only those of its last model call.
      assert.equal(run.output_tokens, name === "opencode" ? 20 : 60);
      assert.deepEqual([task.read("hello"), run.result_summary, run.status_message], [
        "x\n",
        "Done.",
        "Working",
      ]);
      assert.ok(exists(`${task.worktree}/server-started`));
    });

    await t.step("continues its session", async () => {
      app.model.script({ say: "Again." });
      await task.act("follow_up", { prompt: "Go on." });
      await until("the follow-up", async () => (await task.steps())[1]?.state === "succeeded");
      const [first, second] = await task.steps();
      assert.deepEqual([second.session_id, second.result_summary], [first.session_id, "Again."]);
      assert.match(app.model.requests.at(-1), /echo x (>|\\u003e) hello/);
    });

    await t.step("restricted, runs only what a person allows, and no server", async () => {
      app.model.script(touch("denied"), DONE);
      const denied = await addTask({ permission_mode: "restricted", on_input: "deny" });
      await denied.reaches("done");
      app.model.script(touch("allowed"), DONE);
      const allowed = await addTask({ permission_mode: "restricted" });
      assert.match(
        (await allowed.reaches("awaiting_input")).pending_input.permission.summary,
        /allowed/,
      );
      await app.json(["task", "answer", allowed.id, "--allow"]);
      await allowed.reaches("done");
      const status = (task) => app.git(["status", "--porcelain"], task.worktree);
      // Gemini CLI has no MCP in a folder that it does not trust.
      assert.equal(app.model.requests.at(-1).includes("step_status"), name !== "gemini");
      assert.deepEqual([status(denied), status(allowed)], ["", "?? allowed"]);
    });

    await t.step("has a 401 explained", async () => {
      app.model.script(cli.unauthorized);
      const { block_detail } = await (await addTask()).blocks("agent_unauthenticated");
      assert.match(block_detail, new RegExp(`${name}: not logged in`));
    });
  });
}
