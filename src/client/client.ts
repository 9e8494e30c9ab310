import { ERROR_STATUS, type ErrorCode, VincentError } from "../base/errors.ts";
import type { Body, ErrorEnvelope, Output, Query } from "../contract/operations.ts";
import {
  ENVIRONMENT_FOR,
  type OperationName,
  type Params,
  ROUTES,
  WARNING_HEADER,
} from "../contract/routes.ts";

/** Sends a request to one daemon, with its credentials. `path` starts at `/v1`. */
export type Transport = (path: string, init: RequestInit) => Promise<Response>;

/** No daemon answered, or it went away in the middle of an answer. */
export class DaemonUnreachable extends Error {
  override name = "DaemonUnreachable";
}

interface Extras<Name extends OperationName> {
  query?: Query<Name>;
  /** A string or a file is sent as it is. */
  body?: Body<Name> | string | Blob;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** The path's parameters stand beside the other parts, and make the request required. */
type Request<Name extends OperationName> = keyof Params<Name> extends never
  ? [request?: Extras<Name>]
  : [request: Params<Name> & Extras<Name>];

/** The API, typed by the contract. It uses web standards only, so a page can share it. */
export class Client {
  /** Hears what the daemon warns of beside an answer. */
  onWarning?: (warning: string) => void;
  readonly #locate: () => Promise<Transport>;
  readonly #environment?: () => Promise<Record<string, string>>;
  #transport?: Transport;

  /**
   * `locate` finds the daemon. It is asked again after a failure, as the port may have moved.
   * `environment` gives the headers of a request that starts work.
   */
  constructor(
    locate: () => Promise<Transport>,
    environment?: () => Promise<Record<string, string>>,
  ) {
    this.#locate = locate;
    this.#environment = environment;
  }

  /** Throws the daemon's refusal as a `VincentError`, and `DaemonUnreachable` if there is none. */
  async call<Name extends OperationName>(
    name: Name,
    ...[request]: Request<Name>
  ): Promise<Output<Name>> {
    const response = await this.send(name, ...[request] as Request<Name>);
    const text = await this.text(response);
    return text === "" ? undefined as Output<Name> : JSON.parse(text);
  }

  /** As `call`, for an answer that is not one JSON document. Read it with `text` or `chunks`. */
  async send<Name extends OperationName>(
    name: Name,
    ...[request]: Request<Name>
  ): Promise<Response> {
    const { query, body, headers, signal }: Extras<Name> = request ?? {};
    const [method, route] = ROUTES[name];
    const transport = this.#transport ??= await this.#locate();
    const environment = name in ENVIRONMENT_FOR ? await this.#environment?.() : undefined;
    const response = await transport(addressOf(route, request ?? {}, query ?? {}), {
      method,
      signal,
      headers: {
        ...body !== undefined && !(body instanceof Blob) && { "content-type": "application/json" },
        ...environment,
        ...headers,
      },
      body: typeof body === "string" || body instanceof Blob ? body : JSON.stringify(body),
    }).catch((cause) => this.#lost(cause));
    if (!response.ok) throw refusal(response.status, await this.text(response));
    const warning = response.headers.get(WARNING_HEADER);
    if (warning) this.onWarning?.(decodeURIComponent(warning));
    return response;
  }

  text(response: Response): Promise<string> {
    return response.text().catch((cause) => this.#lost(cause));
  }

  async *chunks(response: Response): AsyncGenerator<Uint8Array> {
    try {
      yield* response.body ?? [];
    } catch (cause) {
      this.#lost(cause);
    }
  }

  /** Makes the next request look for the daemon afresh. */
  forgetDaemon(): void {
    this.#transport = undefined;
  }

  #lost(cause: unknown): never {
    if (cause instanceof DOMException) throw cause; // The caller's own signal.
    this.forgetDaemon();
    throw new DaemonUnreachable("the daemon stopped answering", { cause });
  }
}

export function addressOf(route: string, params: object, query: object): string {
  return fillRoute(route, params) + queryString(query);
}

function fillRoute(route: string, params: object): string {
  return route.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(Reflect.get(params, name)));
}

function queryString(query: object): string {
  const given = Object.entries(query)
    .flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, String(each)]));
  return given.length === 0 ? "" : `?${new URLSearchParams(given)}`;
}

function refusal(status: number, text: string): VincentError {
  try {
    const { code, message, details, hint } = (JSON.parse(text) as ErrorEnvelope).error;
    const known = Object.hasOwn(ERROR_STATUS, code) ? code as ErrorCode : "internal";
    return new VincentError(known, message, { details, hint });
  } catch {
    return new VincentError("internal", `the daemon answered ${status}: ${text.slice(0, 200)}`);
  }
}
