import { randomBytes } from "node:crypto";
import type { AgentFailure, AgentRequest } from "../../agents/run-types.ts";
import { messageOf } from "../../base/errors.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";
import type { Job } from "../execute.ts";
import { type Caller, STEP_PATH } from "./endpoints.ts";

type Wiring = Pick<AgentRequest, "mcp"> | { failure: AgentFailure };

/** Gives a task's agent its endpoint, which is only a secret in memory and lasts as long as `stack`. */
export async function giveTools(
  { services: { agents, config, mcp, temporaryFiles }, run, live }: Job,
  { container, workspace }: Workplace,
  { agent, restricted, waiting }: { agent: string } & Pick<Caller, "restricted" | "waiting">,
  stack: AsyncDisposableStack,
): Promise<Wiring> {
  const support = agents.mcpOf(agent);
  if (run.task_id === null || !support || !mcp.origin || !config().mcp.wire_steps) return {};
  try {
    if (support.file) stack.use(await temporaryFiles.place(workspace.path, support.file));
  } catch (error) {
    const message = `cannot be given vincent's MCP tools: ${messageOf(error)}`;
    const hint = "Mend that in the worktree, or set mcp.wire_steps to false";
    return { failure: { kind: "failed", reason: "mcp_unsupported", message, hint } };
  }
  const origin = container ? stack.use(mcp.openGateway(container.gateway)).origin : mcp.origin;
  const token = randomBytes(32).toString("base64url");
  const closing = new AbortController();
  const ids = {
    runId: run.id,
    stepId: run.step_id,
    taskId: run.task_id,
    projectId: workspace.project_id,
  };
  live.endpoint = { caller: { ...ids, restricted, waiting }, token, closed: closing.signal };
  stack.defer(() => {
    live.endpoint = undefined;
    closing.abort();
  });
  return { mcp: { url: `${origin}${STEP_PATH}${run.id}`, token } };
}
