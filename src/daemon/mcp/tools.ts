import type { AgentAccess } from "../../contract/operation.ts";
import { OPERATIONS } from "../../contract/operations.ts";
import { type OperationName, ROUTES } from "../../contract/routes.ts";
import type { Caller } from "../../runs/mcp/endpoints.ts";
import { operationTool } from "./operation-tool.ts";
import type { Tool } from "./tool.ts";
import { waitTool } from "./wait.ts";

type Audience = Exclude<AgentAccess, "none">;

const OFFERED: Record<Audience, AgentAccess[]> = {
  clients: ["clients", "steps", "restricted"],
  steps: ["steps", "restricted"],
  restricted: ["restricted"],
};

const built: Partial<Record<Audience, Tool[]>> = {};

export function toolsFor(caller?: Pick<Caller, "restricted">): Tool[] {
  const audience = !caller ? "clients" : caller.restricted ? "restricted" : "steps";
  return built[audience] ??= [
    ...(Object.keys(ROUTES) as OperationName[])
      .filter((name) => OFFERED[audience].includes(OPERATIONS[name].agents))
      .map((name) => operationTool(name, caller !== undefined)),
    waitTool,
  ];
}
