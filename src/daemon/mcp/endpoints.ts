import { notFound, VincentError } from "../../base/errors.ts";
import { type OpenEndpoint, STEP_PATH } from "../../runs/mcp/endpoints.ts";
import type { Daemon } from "../daemon.ts";
import { admitToken, bears, failure } from "../http/app.ts";
import { discardBody } from "../http/body.ts";
import type { Api } from "./tool.ts";

/** Puts `/mcp` and the steps' endpoints in front of the API. */
export function withMcp(daemon: Daemon, api: Api, token: string) {
  const { live } = daemon.engine;

  const authorized: Api = (request) => {
    request.headers.set("host", "localhost");
    request.headers.set("authorization", `Bearer ${token}`);
    return api(request);
  };

  async function serve(request: Request, admit: () => OpenEndpoint | void): Promise<Response> {
    let step;
    try {
      step = admit() ?? undefined;
    } catch (error) {
      if (!(error instanceof VincentError)) throw error;
      await discardBody(request);
      return failure(error);
    }
    // The SDK is large, and many daemons are never asked for it.
    const { answer } = await import("./server.ts");
    return answer(request, { daemon, step, api: authorized });
  }

  /** The Host is not checked: a container calls the daemon by another name. */
  function admitStep(request: Request): OpenEndpoint {
    const path = pathOf(request);
    const runId = path.startsWith(STEP_PATH) && path.slice(STEP_PATH.length);
    if (!runId || runId.includes("/")) throw notFound(`no such path: ${path}`);
    const endpoint = live.get(Number(runId))?.endpoint;
    if (endpoint && bears(request, endpoint.token)) return endpoint;
    throw new VincentError("unauthorized", "missing or wrong secret, or the run has ended", {
      hint: "A step sends `Authorization: Bearer` with its VINCENT_MCP_TOKEN.",
    });
  }

  const steps = (request: Request) => serve(request, () => admitStep(request));
  const all: Api = (request) => {
    const path = pathOf(request);
    if (path === "/mcp") return serve(request, () => admitToken(request, token));
    return path.startsWith(STEP_PATH) ? steps(request) : api(request);
  };
  return { all, steps };
}

function pathOf({ url }: Request): string {
  return URL.parse(url)?.pathname ?? "";
}
