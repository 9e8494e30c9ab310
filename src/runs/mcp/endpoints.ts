import { HOST_NAME } from "../../process/container/scripts.ts";
export const STEP_PATH = "/mcp/step/";

interface Server {
  /** Of the loopback listener. */
  origin: string;
  /** Answers the endpoints of runs, whatever the Host, and every other path with 404. */
  fetch(request: Request): Promise<Response>;
}

interface Listener {
  port: number;
  closing: AbortController;
  users: number;
}

/** How agents reach the MCP endpoints of their runs: on loopback, or through a listener for those alone. */
export class StepMcp {
  readonly #gateways = new Map<string, Listener>();
  #server?: Server;

  /** Until this is called there is nothing to reach. */
  servedBy(server: Server): void {
    this.#server = server;
  }

  get origin(): string | undefined {
    return this.#server?.origin;
  }

  /** Where an agent in a container behind this gateway finds the daemon, until disposed. */
  openGateway(address = ""): { origin: string } & Disposable {
    const listener = this.#gateways.get(address) ?? this.#listen(address);
    if (!listener) {
      // Docker Desktop's gateway is inside its own machine, which forwards to our loopback.
      const { port } = new URL(this.origin!);
      return { origin: `http://${HOST_NAME}:${port}`, [Symbol.dispose]() {} };
    }
    this.#gateways.set(address, listener);
    listener.users++;
    return {
      origin: `http://${HOST_NAME}:${listener.port}`,
      [Symbol.dispose]: () => {
        if (--listener.users > 0) return;
        this.#gateways.delete(address);
        listener.closing.abort();
      },
    };
  }

  #listen(hostname: string): Listener | undefined {
    if (!hostname) return undefined;
    const closing = new AbortController();
    try {
      const options = { hostname, port: 0, signal: closing.signal, onListen() {} };
      const { addr } = Deno.serve(options, (request) => this.#server!.fetch(request));
      return { port: addr.port, closing, users: 0 };
    } catch {
      return undefined;
    }
  }
}
