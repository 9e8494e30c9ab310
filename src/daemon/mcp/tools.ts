import type { AgentAccess, Operation } from "../../contract/operation.ts";
import { OPERATIONS } from "../../contract/operations.ts";
import { type OperationName, ROUTES } from "../../contract/routes.ts";
import { levelOf, mayCall, type Principal } from "../authority/principal.ts";
import { operationTool } from "./operation-tool.ts";
import type { Tool } from "./tool.ts";
import { waitTool } from "./wait.ts";

const built: Partial<Record<AgentAccess, Tool[]>> = {};

export function toolsFor(principal: Principal): Tool[] {
  return built[levelOf(principal)] ??= [
    ...(Object.keys(ROUTES) as OperationName[])
      .filter((name) => mayCall(principal, name) && !isStream(OPERATIONS[name]))
      .map((name) => operationTool(name, principal.kind === "agent")),
    waitTool,
  ];
}

/** `task_wait` stands in for those. */
function isStream({ output }: Operation): boolean {
  return !!output && "media" in output && output.media === "text/event-stream";
}
