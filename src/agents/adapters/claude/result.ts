import type { AgentResult } from "../../../contract/records.ts";
import type { Diagnosis } from "../../adapter.ts";
import { amount, type Json, object, objects, string, strings } from "../../stream/json.ts";
import { isOutageStatus } from "../../stream/outage.ts";
import { byModel, runningSpend, spendSinceLast } from "./spend.ts";

/** The whole of a result, so that a model which writes about limits is not taken for one. */
const LIMIT_NOTICE =
  /^(You['’]ve (hit|reached) your [\w -]*limit( [·∙] .*)?|You['’]re out of (extra )?usage [·∙] .*|[\w -]*limit reached( [·∙] resets .*|\|\d+))$/;

/** What a result line says went wrong. API errors come with the subtype `success`. */
export function errorOf(line: Json): string | undefined {
  const subtype = string(line.subtype) || "success";
  if (line.is_error !== true && subtype === "success" && !isLimitNotice(line)) {
    return line.stop_reason === "tool_use"
      ? "stopped at a tool call, before its work was done"
      : undefined;
  }
  const said = [string(line.result), ...strings(line.errors)].filter(Boolean).join("\n");
  return said || (subtype === "success" ? "reported an error" : subtype);
}

function isLimitNotice(line: Json): boolean {
  return LIMIT_NOTICE.test(string(line.result).trim());
}

export function resultOf(line: Json): AgentResult {
  const message = errorOf(line);
  return {
    result_text: string(line.result),
    is_error: message !== undefined,
    message,
    ...spendSinceLast(line) ?? runningSpend(line),
    reasoning_tokens: amount(object(object(line.usage).output_tokens_details).thinking_tokens),
    duration_ms: amount(line.duration_ms),
    api_duration_ms: amount(line.duration_api_ms),
    num_turns: amount(line.num_turns),
    stop_reason: string(line.stop_reason),
    terminal_reason: string(line.terminal_reason),
    model_usage: byModel(line.model_usage_since_last_result ?? line.modelUsage),
    permission_denials: objects(line.permission_denials).map((denial) => ({
      tool_name: string(denial.tool_name),
      call_id: string(denial.tool_use_id),
    })),
  };
}

/** `resetsAt` is from the last rate limit event, which a plain 429 sends too and so proves nothing. */
export function diagnose(line: Json, stderr: string, resetsAt?: number): Diagnosis | undefined {
  const said = `${errorOf(line) ?? ""}\n${stderr}`;
  if (
    line.api_error === "usage_limit_reached" || isLimitNotice(line) ||
    /(usage|5-hour|weekly) limit reached/i.test(said)
  ) {
    const appended = said.match(/\|(\d{9,11})\b/)?.[1];
    return { cause: "usage_limit", resetsAt: appended ? Number(appended) * 1000 : resetsAt };
  }
  if (
    line.api_error === "no_credential" || line.api_error_status === 401 ||
    /invalid api key|not logged in|oauth token has expired/i.test(said)
  ) return { cause: "logged_out" };
  if (line.api_error === "connection_failed" || isOutageStatus(line.api_error_status)) {
    return { cause: "outage" };
  }
  if (/no conversation found with session id/i.test(said)) return { cause: "session_lost" };
  if (!line.type && /enterprise MCP config is present|--mcp-config is disabled by/.test(stderr)) {
    return { cause: "mcp_managed" };
  }
  if (!stderr.includes("cannot be used with root/sudo privileges")) return undefined;
  return {
    cause: "other",
    message: "refuses to run full-auto as root: --dangerously-skip-permissions cannot be " +
      "used with root/sudo privileges",
    hint: "Run the daemon as an ordinary user, or give the step `permission_mode: restricted`",
  };
}
