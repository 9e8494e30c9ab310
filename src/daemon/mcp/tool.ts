import type { CallToolResult, Tool as Listing } from "@modelcontextprotocol/server";
import type { Principal } from "../authority/principal.ts";
import type { Daemon } from "../daemon.ts";
export type Api = (request: Request) => Response | Promise<Response>;

/** One request to the MCP server: who makes it, and what its tools reach. */
export interface Exchange {
  daemon: Daemon;
  principal: Principal;
  /** Hands a request to the API, in this process. */
  api: Api;
}

export interface Call extends Exchange {
  /** Aborts when the client cancels or leaves. */
  signal: AbortSignal;
  /** Sends progress, if the client asked for it. */
  report(message: string): void;
}

export interface Tool {
  listing: Listing;
  call(given: Record<string, unknown>, call: Call): Promise<CallToolResult>;
}
