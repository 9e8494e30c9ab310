import { inOriginsEnvironment, originOf } from "../authority/environment.ts";
import { type Context, Hono } from "hono";
import { conflict, ERROR_STATUS, notFound, VincentError } from "../../base/errors.ts";
import type { Operation } from "../../contract/operation.ts";
import { type ErrorEnvelope, OPERATIONS } from "../../contract/operations.ts";
import { type OperationName, ROUTES } from "../../contract/routes.ts";
import { RepositoryError } from "../../git/errors.ts";
import { isDiskFull } from "../../store/file/reserve.ts";
import {
  actorOf,
  assertLoopback,
  callerOf,
  identify,
  type Keys,
  type Principal,
} from "../authority/principal.ts";
import { assertLeftToPerson, assertOffered, assertUnobjectionable } from "../authority/rules.ts";
import type { Daemon } from "../daemon.ts";
import { isPageRequest, servePage } from "../web/page.ts";
import { discardBody } from "./body.ts";
import { configWarning } from "./config-warning.ts";
import type { Handlers } from "./handlers.ts";
import { readCall } from "./input.ts";
import { Pages } from "./pages.ts";

type Served = Pick<Daemon, "engine" | "settings">;

const NAMES = Object.keys(ROUTES) as OperationName[];
const OPEN_PATHS: string[] = NAMES.filter((name) => "open" in OPERATIONS[name])
  .map((name) => ROUTES[name][1]);

/** The web UI, and a route for each operation of the contract, behind the host and token checks. */
export function createApp(daemon: Served, handlers: Handlers, keys: Keys) {
  const { log } = daemon.engine;
  const app = new Hono<{ Variables: { principal: Principal } }>();
  app.use(async (c, next) => {
    const began = performance.now();
    await next();
    // A request that has become a WebSocket can no longer be read.
    if (c.res.status !== 101) await discardBody(c.req.raw);
    const { method, path } = c.req;
    // Hono drops this body unread, and a stream may hold a file open until it is cancelled.
    if (method === "HEAD") await c.res.body?.cancel();
    const duration_ms = Math.round(performance.now() - began);
    const level = OPEN_PATHS.includes(path) ? "debug" : "info";
    log[level]("request", { method, path, status: c.res.status, duration_ms });
  });
  app.use(async (c, next) => {
    const { raw, method, path } = c.req;
    const isOpen = OPEN_PATHS.includes(path) || isPageRequest(method, path);
    if (isOpen) assertLoopback(raw);
    else c.set("principal", identify(raw, keys));
    await next();
  });
  app.get("/ui/*", ({ req }) => servePage(req.path));
  for (const [path, names] of Map.groupBy(NAMES, (name) => ROUTES[name][1])) {
    const pattern = path.replace(/\{(\w+)\}/g, ":$1");
    for (const name of names) {
      app.on(ROUTES[name][0], pattern, (c) => perform(daemon, handlers, name, c));
    }
    app.all(pattern, (c) => wrongMethod(c, names.map((name) => ROUTES[name][0])));
  }
  app.notFound(({ req }) => failure(notFound(`no such path: ${req.path}`)));
  app.onError((error, { req }) => {
    if (error instanceof VincentError) return failure(error);
    if (error instanceof RepositoryError) {
      const { message, hint, reason } = error;
      return failure(conflict(message, { hint, details: { reason } }));
    }
    log.error("request failed", { method: req.method, path: req.path, error: Deno.inspect(error) });
    return failure(new VincentError("internal", explain(error)));
  });
  return app;
}

/** An open operation has no principal. */
async function perform(
  { engine, settings }: Served,
  handlers: Handlers,
  name: OperationName,
  c: Context,
) {
  const operation: Operation = OPERATIONS[name];
  const principal: Principal = c.get("principal") ?? { kind: "person" };
  assertOffered(engine, principal, name);
  const origin = originOf(engine, name, c.req.raw, principal);
  const call = { ...await readCall(operation, c.req), principal, origin };
  const caller = callerOf(principal);
  const values = Object.assign({}, call.query, call.body);
  assertLeftToPerson(principal, values);
  if (caller) assertUnobjectionable(engine, caller, name, { params: call.params, values });
  // The schemas that `readCall` applied are the ones that the handler's types come from.
  const handler = handlers[name] as (input: typeof call) => unknown;
  const handle = () => inOriginsEnvironment(engine, name, call, () => handler(call));
  const output = await engine.store.events.by(actorOf(principal), handle);
  if (output instanceof Response) return output;
  if (output instanceof Pages) return output.response();
  if (!operation.output) return new Response(null, { status: 204 });
  const headers = configWarning(settings, name, principal);
  return Response.json(output, { status: operation.status, headers });
}

function wrongMethod({ req }: Context, methods: string[]): Response {
  const allow = methods.join(", ").replace("GET", "GET, HEAD");
  const message = `${req.path} takes ${allow}, not ${req.method}`;
  return failure(new VincentError("method_not_allowed", message), { allow });
}

export function failure(
  { code, message, details, hint }: VincentError,
  headers?: HeadersInit,
): Response {
  const envelope: ErrorEnvelope = { error: { code, message, details, hint } };
  return Response.json(envelope, { status: ERROR_STATUS[code], headers });
}

/** A full disk is the one unexpected fault that the caller can fix. */
function explain(error: unknown): string {
  return isDiskFull(error)
    ? "the disk that holds vincent's data is full; make room and try again"
    : "internal error; the cause is in the daemon's log";
}
