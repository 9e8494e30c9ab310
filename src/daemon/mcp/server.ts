import { createMcpHandler, Server, type ServerContext } from "@modelcontextprotocol/server";
import { MCP_SERVER } from "../../agents/adapters/mcp.ts";
import { didYouMean } from "../../base/suggest.ts";
import { MIB } from "../../base/text.ts";
import { BUILD } from "../../base/version.ts";
import type { Caller } from "../../runs/credential.ts";
import { callerOf } from "../authority/principal.ts";
import { faultResult, ToolError } from "./result.ts";
import type { Call, Exchange, Tool } from "./tool.ts";
import { toolsFor } from "./tools.ts";

/** The largest body that a route takes, with room for the message around it. */
const MAX_MESSAGE_BYTES = 5 * MIB;

/** Clients give up on a call that sends no progress: Claude Code after 300 s, and others after 60. */
const PROGRESS_MS = 5_000;

/** The server keeps no sessions, so a client outlives a restart of the daemon. */
export function answer(request: Request, exchange: Exchange): Promise<Response> {
  const { log } = exchange.daemon.engine;
  const handler = createMcpHandler(() => createServer(exchange), {
    // A stream has keep-alives, without which a client would give up on a long wait.
    responseMode: "sse",
    maxRequestBodySize: MAX_MESSAGE_BYTES,
    onerror: (error) => log.debug("MCP request refused", { error: error.message }),
  });
  // A copy, since Deno prints a warning once a served request's `signal` has been used. A client that
  // leaves is noticed by its stream being cancelled.
  const { url, method, headers, body } = request;
  return handler.fetch(new Request(url, { method, headers, body }));
}

function createServer(exchange: Exchange): Server {
  const caller = callerOf(exchange.principal);
  const tools = toolsFor(exchange.principal);
  const server = new Server({ name: MCP_SERVER, version: BUILD.version }, {
    capabilities: { tools: {} },
    instructions: instructions(caller),
    // Only elicitation needs one, and the default is costly to make for each request.
    jsonSchemaValidator: {
      getValidator() {
        throw new Error("this server elicits nothing");
      },
    },
  });
  server.setRequestHandler("tools/list", () => ({ tools: tools.map((tool) => tool.listing) }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    try {
      const tool = tools.find(({ listing }) => listing.name === params.name);
      if (tool) {
        return await callWithProgress(tool, params.arguments ?? {}, callOf(exchange, context));
      }
      const suggestion = didYouMean(params.name, tools.map(({ listing }) => listing.name));
      throw new ToolError("not_found", `no tool "${params.name}" is offered here${suggestion}`);
    } catch (error) {
      return faultResult(error, exchange.daemon.engine.log);
    }
  });
  return server;
}

async function callWithProgress(tool: Tool, given: Record<string, unknown>, call: Call) {
  const timer = setInterval(() => call.report("waiting"), PROGRESS_MS);
  try {
    return await tool.call(given, call);
  } finally {
    clearInterval(timer);
  }
}

function callOf(exchange: Exchange, { mcpReq }: ServerContext): Call {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return {
    ...exchange,
    signal: mcpReq.signal,
    report(message) {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      // A client that has left is no fault of the call.
      mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
    },
  };
}

function instructions(caller?: Caller): string {
  const general = "vincent runs coding agents through workflows, each task in a git worktree of " +
    "its own. Start one with task_create, then call task_wait instead of polling.";
  if (!caller) return general;
  const { run: { step_id: stepId, task_id: taskId }, projectId } = caller;
  return `${general} You are step "${stepId}" of task ${taskId}, in project ${projectId}. ` +
    "step_status tells the user what you are doing.";
}
