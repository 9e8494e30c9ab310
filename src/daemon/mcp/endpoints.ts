import { notFound, VincentError } from "../../base/errors.ts";
import type { Connection } from "../../process/system/connection.ts";
import { STEP_PATH } from "../../runs/mcp/endpoints.ts";
import { agentBehind } from "../authority/peer.ts";
import { credentialOf, identify, type Keys, type Principal } from "../authority/principal.ts";
import type { Daemon } from "../daemon.ts";
import { failure } from "../http/app.ts";
import { discardBody } from "../http/body.ts";
import type { Api } from "./tool.ts";

/** Puts `/mcp` and the steps' endpoints in front of the API. */
export function withMcp(daemon: Daemon, api: Api, keys: Keys) {
  async function serve(
    request: Request,
    admit: () => Principal | Promise<Principal>,
  ): Promise<Response> {
    let principal;
    try {
      principal = await admit();
    } catch (error) {
      if (!(error instanceof VincentError)) throw error;
      await discardBody(request);
      return failure(error);
    }
    // The SDK is large, and many daemons are never asked for it.
    const { answer } = await import("./server.ts");
    return answer(request, { daemon, principal, api });
  }

  /** The Host is not checked: a container calls the daemon by another name. */
  function admitStep(request: Request): Principal {
    const path = pathOf(request);
    const runId = path.startsWith(STEP_PATH) && path.slice(STEP_PATH.length);
    if (!runId || runId.includes("/")) throw notFound(`no such path: ${path}`);
    const credential = credentialOf(request, keys.live);
    if (credential?.hasTools && credential.caller.run.id === Number(runId)) {
      return { kind: "agent", credential };
    }
    throw new VincentError("unauthorized", "missing or wrong secret, or the run has ended", {
      hint: "A step sends `Authorization: Bearer` with its VINCENT_MCP_TOKEN.",
    });
  }

  async function admitClient(request: Request, connection: Connection): Promise<Principal> {
    if (identify(request, keys).kind !== "person") {
      throw new VincentError("unauthorized", "a run's secret opens only its own endpoint");
    }
    const credential = await agentBehind(connection, daemon.engine);
    return credential ? { kind: "agent", credential } : { kind: "client" };
  }

  const steps = (request: Request) => serve(request, () => admitStep(request));
  const all = (request: Request, connection: Connection) => {
    const path = pathOf(request);
    if (path === "/mcp") return serve(request, () => admitClient(request, connection));
    return path.startsWith(STEP_PATH) ? steps(request) : api(request);
  };
  return { all, steps };
}

function pathOf({ url }: Request): string {
  return URL.parse(url)?.pathname ?? "";
}
