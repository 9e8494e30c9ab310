import assert from "node:assert/strict";
import { agent } from "../kit/steps.ts";
import { until } from "../kit/wait.ts";
import { startWithCli } from "./kit/setup.ts";
import { testing } from "../kit/slow.ts";

// Claude Code looks for silent calls every 30 s, however short its limit is.
testing({ isSlow: true })(
  "Claude Code does not give up on a task_wait that outlasts its idle limit",
  async () => {
    const config = { environment: { set: { CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: "15000" } } };
    await using app = await startWithCli("claude", { config });
    const held = await app.addTask({ paused: true });
    const input = { task_id: held.id, timeout_seconds: 35 };
    app.model.script({ tool: "mcp__vincent__task_wait", input }, { say: "Done." });
    await app.addTask({ steps: [agent("work", "Wait for it.")] });
    const toModel = await until("the end of the wait", () => app.model.requests[1]);
    assert.doesNotMatch(toModel, /sent no response or progress/);
    assert.match(toModel, /timed_out\\*":true/);
  },
);
