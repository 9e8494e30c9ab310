import assert from "node:assert/strict";
import { connectMcp } from "../kit/mcp.ts";
import { testing } from "../kit/slow.ts";
import { agent } from "../kit/steps.ts";
import { CLIS } from "./kit/clis.ts";
import { startWithCli } from "./kit/setup.ts";

/** How each CLI's model names one of vincent's tools. */
const NAMING = {
  claude: (name) => ({ tool: `mcp__vincent__${name}` }),
  codex: (name) => ({ tool: name, namespace: "mcp__vincent" }),
  pi: (name) => ({ tool: `mcp__vincent__${name}` }),
  gemini: (name) => ({ tool: `mcp_vincent_${name}` }),
};

for (const [name, named] of Object.entries(NAMING)) {
  testing({ isSlow: name === "gemini" })(
    `the real ${name} calls step_status and task_wait over MCP in a client's task`,
    async () => {
      await using app = await startWithCli(name);
      await using client = await connectMcp(app);
      const held = await app.addTask({ paused: true });
      const canRestrict = name === "claude" || name === "codex";
      for (const permission_mode of ["full-auto", ...canRestrict ? ["restricted"] : []]) {
        app.model.script(
          { ...named("step_status"), input: { body: { message: `Working ${permission_mode}` } } },
          { ...named("task_wait"), input: { task_id: held.id, timeout_seconds: 0.1 } },
          { say: "Done." },
        );
        const settings = { agent: name, model: CLIS[name].model, max_retries: 0, permission_mode };
        app.writeWorkflow(permission_mode, [agent("work", "Do the task.", settings)]);
        const body = { project_id: app.project.id, title: "Work", workflow: permission_mode };
        const task = app.task((await client.ok("task_create", { body })).id);
        const { state } = await client.ok("task_wait", { task_id: task.id });
        assert.equal(state, "done", (await task.get()).block_detail ?? state);

        assert.equal((await task.steps())[0].status_message, `Working ${permission_mode}`);
        const toModel = app.model.requests.at(-1);
        assert.match(toModel, /timed_out\\*":true/);
        // Codex shows its model no list of tools, only a way to search them.
        if (name !== "codex") {
          assert.equal(toModel.includes("task_cancel"), permission_mode === "full-auto");
          assert.doesNotMatch(toModel, /task_approve/);
        }
        assert.equal(app.git(["status", "--porcelain", "--ignored"], task.worktree), "");
      }
    },
  );
}
