import type { AgentFailure, AgentRequest } from "../../agents/run-types.ts";
import { messageOf } from "../../base/errors.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";
import type { Credential } from "../credential.ts";
import type { Job } from "../execute.ts";
import { STEP_PATH } from "./endpoints.ts";

type Wiring = Pick<AgentRequest, "mcp"> | { failure: AgentFailure };

/** Gives a task's agent its endpoint, which lasts as long as `stack`. */
export async function giveTools(
  { services: { agents, config, mcp, temporaryFiles }, run }: Job,
  { container, pod, workspace, environment }: Workplace,
  { agent, restricted, fork }: Pick<AgentRequest, "agent" | "restricted" | "fork">,
  credential: Credential,
  stack: AsyncDisposableStack,
): Promise<Wiring> {
  // A pod has no way to the daemon.
  if (pod) return {};
  const support = agents.mcpOf(agent);
  if (run.task_id === null || !support || !mcp.origin || !config().mcp.wire_steps) return {};
  try {
    const files = support.files?.({ restricted, fork, env: environment({}) });
    if (files) stack.use(await temporaryFiles.place(workspace.path, files));
  } catch (error) {
    const message = `cannot be given vincent's MCP tools: ${messageOf(error)}`;
    const hint = "Fix that in the worktree, or set mcp.wire_steps to false";
    return { failure: { kind: "failed", reason: "mcp_unsupported", message, hint } };
  }
  const origin = container ? stack.use(mcp.openGateway(container.gateway)).origin : mcp.origin;
  credential.hasTools = true;
  return { mcp: { url: `${origin}${STEP_PATH}${run.id}`, token: credential.token } };
}
