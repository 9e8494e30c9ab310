import { conflict, messageOf } from "../../base/errors.ts";
import { after } from "../../base/timer.ts";
import type { Connection } from "../../process/system/connection.ts";

/** How long open responses get at shutdown. A client that has stopped reading would never finish. */
const LINGER_MS = 2_000;

interface Server extends AsyncDisposable {
  address: string;
  host: string;
  port: number;
}

/** Serves on `host:port`, which the configuration has checked to be loopback. */
export function listen(
  address: string,
  handler: (request: Request, connection: Connection) => Response | Promise<Response>,
) {
  const [, host = "", port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
  const hostname = host.toLowerCase() === "localhost" ? "127.0.0.1" : host;
  try {
    const options = { hostname, port: Number(port), onListen() {} };
    const server: Deno.HttpServer<Deno.NetAddr> = Deno.serve(
      options,
      (request, { remoteAddr }) =>
        handler(request, { client: remoteAddr.port, server: server.addr.port }),
    );
    return describe(server);
  } catch (cause) {
    throw conflict(`cannot listen on ${address}: ${messageOf(cause)}`, {
      hint: "Set listen to a free port in config.yaml; port 0 takes any.",
      cause,
    });
  }
}

function describe(server: Deno.HttpServer<Deno.NetAddr>): Server {
  const { hostname, port } = server.addr;
  const host = hostname.includes(":") ? `[${hostname}]` : hostname;
  return {
    address: `${host}:${port}`,
    host,
    port,
    async [Symbol.asyncDispose]() {
      const late = Promise.withResolvers<void>();
      using _timer = after(LINGER_MS, late.resolve);
      await Promise.race([server.shutdown(), late.promise]);
    },
  };
}
