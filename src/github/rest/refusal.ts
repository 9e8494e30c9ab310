import * as z from "zod";
import { GitHubError, type GitHubReason } from "../errors.ts";
import { decode } from "../items.ts";
import type { CallKind } from "../remote.ts";
import type { Reply } from "./transport.ts";

const GraphQlAnswer = z.object({
  errors: z.array(z.object({ type: z.string().default("") })).default([]),
});

const GRAPHQL_REASONS: Record<string, GitHubReason> = {
  FORBIDDEN: "no_write_scope",
  INSUFFICIENT_SCOPES: "no_write_scope",
  NOT_FOUND: "not_found",
  RATE_LIMITED: "rate_limited",
};

/** GraphQL refuses with status 200. */
export function mutationRefusalOf(body: string): GitHubError | undefined {
  const [error] = decode(GraphQlAnswer, body).errors;
  return error && new GitHubError(GRAPHQL_REASONS[error.type] ?? "bad_request", { detail: body });
}

export function refusalOf(kind: CallKind, { status, headers, text: body }: Reply): GitHubError {
  const detail = `HTTP ${status}: ${body}`;
  const isSpent = headers.get("x-ratelimit-remaining") === "0";
  if (status !== 429 && !(status === 403 && (isSpent || /rate limit/i.test(body)))) {
    return new GitHubError(reasonFor(kind, status, body), { detail });
  }
  const wait = Number(headers.get("retry-after")) * 1000;
  // Every answer has a reset time, but it is the primary limit's.
  const reset = isSpent ? Number(headers.get("x-ratelimit-reset")) * 1000 : 0;
  const retryAt = wait > 0 ? Date.now() + wait : reset > Date.now() ? reset : undefined;
  return new GitHubError("rate_limited", { detail, retryAt });
}

function reasonFor(kind: CallKind, status: number, body: string): GitHubReason {
  if (kind === "create" && status === 422 && /already exists/i.test(body)) return "pull_exists";
  if (kind === "merge" && status === 409) return "head_changed";
  if (kind === "merge" && status === 405) return "not_mergeable";
  if (status === 401) return "unauthorized";
  if (status === 403) return kind === "read" ? "forbidden" : "no_write_scope";
  if (status === 404 || status === 410) return "not_found";
  return status === 422 && kind !== "read" ? "bad_request" : "unreachable";
}
