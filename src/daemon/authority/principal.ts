// Who a request is from.
import { timingSafeEqual } from "node:crypto";
import { VincentError } from "../../base/errors.ts";
import type { Actor } from "../../contract/events.ts";
import { BEARER_PROTOCOL } from "../../contract/following.ts";
import { ACCESS_LEVELS, type AgentAccess } from "../../contract/operation.ts";
import { OPERATIONS } from "../../contract/operations.ts";
import type { OperationName } from "../../contract/routes.ts";
import { sha256 } from "../../disk/sha256.ts";
import type { Caller, Credential } from "../../runs/credential.ts";
import { LiveRuns } from "../../runs/live.ts";
import { WebSessions } from "../web/sessions.ts";

const LOOPBACK_HOST = /^(localhost\.?|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

export type Principal =
  | { kind: "person" }
  /** A program that a person has given the daemon's token, for its MCP endpoint. */
  | { kind: "client" }
  | { kind: "agent"; credential: Credential };

/** All that can vouch for a request. */
export interface Keys {
  token: string;
  sessions: WebSessions;
  live: LiveRuns;
}

// Kept beside the request and not in a header, so that nothing from outside can claim one.
const VOUCHED = new WeakMap<Request, Principal>();

/** For a request that the daemon makes itself, on behalf of one that it has identified. */
export function vouchFor(request: Request, principal: Principal): Request {
  VOUCHED.set(request, principal);
  return request;
}

/** Throws unless the request bears a credential. */
export function identify(request: Request, { token, sessions, live }: Keys): Principal {
  const vouched = VOUCHED.get(request);
  if (vouched) return vouched;
  assertLoopback(request);
  const bearer = bearerOf(request);
  if (isSame(bearer, token) || sessions.accepts(bearer)) return { kind: "person" };
  const credential = credentialOf(request, live);
  if (credential) return { kind: "agent", credential };
  if (/^\d+\./.test(bearer)) {
    throw new VincentError("unauthorized", "the agent's run that this process is from has ended", {
      hint: "Run vincent from a shell of your own.",
    });
  }
  throw new VincentError("unauthorized", "missing or wrong token", {
    hint: "Send `Authorization: Bearer` with the contents of `token` in the data directory.",
  });
}

/** That of a live run, if the request bears one. */
export function credentialOf(request: Request, live: LiveRuns): Credential | undefined {
  const bearer = bearerOf(request);
  const credential = live.get(parseInt(bearer))?.credential;
  return credential && isSame(bearer, credential.token) ? credential : undefined;
}

export function assertLoopback({ headers }: Request): void {
  // A web page can point a name of its own at 127.0.0.1, but it cannot choose the Host header.
  if (LOOPBACK_HOST.test(headers.get("host") ?? "")) return;
  throw new VincentError("forbidden_host", "the Host header must name a loopback address");
}

export function callerOf(principal: Principal): Caller | undefined {
  return principal.kind === "agent" ? principal.credential.caller : undefined;
}

export function actorOf(principal: Principal): Actor {
  if (principal.kind !== "agent") return principal.kind;
  const { task_id, chat_id } = principal.credential.caller.run;
  return task_id === null ? `chat:${chat_id!}` : `task:${task_id}`;
}

/** Whether the contract lets the principal call the operation at all. */
export function mayCall(principal: Principal, name: OperationName): boolean {
  const rank = (level: AgentAccess) => ACCESS_LEVELS.indexOf(level);
  return rank(levelOf(principal)) <= rank(OPERATIONS[name].agents);
}

export function levelOf(principal: Principal): AgentAccess {
  if (principal.kind !== "agent") return principal.kind === "person" ? "none" : "clients";
  const { restricted, run } = principal.credential.caller;
  return restricted ? "restricted" : run.chat_id === null ? "steps" : "chats";
}

function bearerOf({ headers }: Request): string {
  const offered = headers.get("sec-websocket-protocol")?.split(/\s*,\s*/)
    .find((protocol) => protocol.startsWith(BEARER_PROTOCOL))?.slice(BEARER_PROTOCOL.length);
  return /^Bearer +(.*)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? offered ?? "";
}

function isSame(given: string, secret: string): boolean {
  const digest = (text: string) => new TextEncoder().encode(sha256(text));
  return timingSafeEqual(digest(given), digest(secret));
}
