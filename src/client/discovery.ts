import { environmentHeaders } from "./environment.ts";
import { paint } from "../display/text.ts";
import { stderr } from "../display/terminal.ts";
import { type Dirs, resolveDirs } from "../config/dirs.ts";
import {
  type DaemonInfo,
  discoveryFault,
  readDaemonInfo,
  readRunToken,
  readToken,
} from "../config/presence.ts";
import { CALLER_HEADERS } from "../contract/routes.ts";
import { Client, DaemonUnreachable, type Transport } from "./client.ts";

const HEALTH_TIMEOUT_MS = 5_000;

export interface FoundDaemon extends DaemonInfo {
  version: string;
  transport: Transport;
}

/** The installation's daemon, if it answers. `daemon.json` alone proves nothing after a crash. */
export async function findDaemon(dirs: Dirs): Promise<FoundDaemon | undefined> {
  const info = readDaemonInfo(dirs);
  if (!info) return undefined;
  const token = readRunToken(dirs) ?? readToken(dirs) ?? "";
  const transport = directTransport(info.host ?? "127.0.0.1", info.port, token);
  const signal = AbortSignal.timeout(HEALTH_TIMEOUT_MS);
  const health = await new Client(() => Promise.resolve(transport))
    .call("health", { signal }).catch(() => undefined);
  if (health?.status === "ok") return { ...info, version: health.version, transport };
}

/**
 * A client that finds the daemon at its first request, and again whenever it has moved. The work
 * that it starts gets our environment as that of one command, of a session, or not at all.
 */
export function connect(
  dirs: Dirs = resolveDirs(),
  environment: "command" | "session" | "none" = "command",
): Client {
  const locate = async () => {
    const daemon = await findDaemon(dirs);
    if (daemon) return daemon.transport;
    throw discoveryFault(dirs) ?? new DaemonUnreachable("no vincent daemon is answering");
  };
  const client = environment === "none"
    ? new Client(locate)
    : new Client(locate, () => environmentHeaders(dirs, environment === "session"));
  client.onWarning = warnOnce;
  return client;
}

const warned = new Set<string>();

/** One command may make several requests. */
function warnOnce(warning: string): void {
  if (!warned.has(warning)) stderr.line(paint.yellow("warning:"), " ", warning);
  warned.add(warning);
}

/** A transport to a loopback port. Plain `fetch` would send even that through `HTTP_PROXY`. */
function directTransport(hostname: string, port: number, token: string): Transport {
  const client = Deno.createHttpClient({ proxy: { transport: "tcp", hostname, port } });
  const origin = `http://${hostname}:${port}`;
  return (path, init) => {
    const headers = new Headers(init.headers);
    if (path !== "/v1/health") headers.set("authorization", `Bearer ${token}`);
    for (const [variable, header] of Object.entries(CALLER_HEADERS)) {
      const id = Deno.env.get(variable) ?? "";
      if (/^\d+$/.test(id)) headers.set(header, id);
    }
    return fetch(origin + path, { ...init, headers, client });
  };
}
