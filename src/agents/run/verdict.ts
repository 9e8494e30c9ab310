import { tellsOfOutage } from "../stream/outage.ts";
import { DAY_MS } from "../../base/duration.ts";
import { KIB, tailBytes } from "../../base/text.ts";
import type { Diagnosis, Reader, Turn } from "../adapter.ts";
import type { Agent } from "../registry.ts";
import type { AgentFailure, AgentVerdict } from "../run-types.ts";
import { LINE_CUT } from "../stream/events.ts";

const STDERR_LIMIT = 64 * KIB;
const LONGEST_RESET = 7 * DAY_MS;

/** How a process that nobody interrupted came to its end. */
interface Ending {
  /** Null if it had to be ended after its final result. */
  code: number | null;
  stderr: string;
  /** Whether a line was too long to read. */
  cut: boolean;
  now: number;
}

export function judge(agent: Agent, turn: Turn, reader: Reader, ending: Ending): AgentVerdict {
  const { result } = reader.report();
  const code = result && agent.adapter.ignoresExitCode ? 0 : ending.code ?? 0;
  if (result && result.error === undefined && code === 0) return { kind: "succeeded" };

  const stderr = tailBytes(ending.stderr, STDERR_LIMIT).trim();
  const headline = result ? `exited with code ${code}` : "stream ended without a result event";
  const failure: AgentFailure = {
    kind: "failed",
    reason: code === 0 ? "agent_error" : "nonzero_exit",
    message: result?.error || (stderr ? `${headline}: ${stderr}` : headline),
  };
  const diagnosis = reader.diagnose?.(stderr, ending.now);
  if (diagnosis) return explain(failure, diagnosis, agent, turn, ending.now);
  if (tellsOfOutage(result?.error ?? "")) return { kind: "outage", message: failure.message };
  if (result || !ending.cut || code !== 0) return failure;
  return { kind: "failed", reason: "agent_protocol_error", message: `${headline}; ${LINE_CUT}` };
}

function explain(
  failure: AgentFailure,
  diagnosis: Diagnosis,
  agent: Agent,
  turn: Turn,
  now: number,
): AgentVerdict {
  switch (diagnosis.cause) {
    case "usage_limit": {
      const { resetsAt = 0 } = diagnosis;
      const credible = resetsAt > now && resetsAt <= now + LONGEST_RESET;
      return { kind: "usage_limit", message: failure.message, ...credible && { resetsAt } };
    }
    case "budget_spent":
      return { kind: "budget_spent" };
    case "outage":
      return { kind: "outage", message: failure.message };
    case "logged_out":
      return {
        kind: "failed",
        reason: "agent_unauthenticated",
        message: `not logged in: ${failure.message}`,
        hint: agent.adapter.loginHint ??
          `Log in to ${agent.name} in a terminal, or give the daemon its API key`,
      };
    case "session_lost":
      return turn.resume ? { ...failure, sessionLost: true } : failure;
    case "mcp_managed":
      return { ...failure, reason: "mcp_unsupported" };
    case "other":
      return { ...failure, message: diagnosis.message, hint: diagnosis.hint };
  }
}

/** Why the step cannot run on this agent at all. Nothing that it asks for is silently dropped. */
export function refusal(agent: Agent, turn: Turn): AgentFailure | undefined {
  if (turn.restricted && !agent.adapter.restricted) {
    return {
      kind: "failed",
      reason: "restricted_unsupported",
      message: "not started, because it has no restricted mode here",
      hint: "Choose an agent that has one (see `vincent agents`), or run the step full-auto",
    };
  }
  if (turn.onInput === "require" && turn.input !== "supported") {
    return {
      kind: "failed",
      reason: "input_unsupported",
      message: turn.input === "unknown"
        ? "the step needs an agent that can ask questions, and its version is unknown"
        : "the step needs an agent that can ask questions, and this one cannot",
      hint: "Choose an agent that can (see `vincent agents`), or set on_input to wait or deny",
    };
  }
  return undefined;
}

export function unavailable(agent: Agent, cause: string): AgentFailure {
  return {
    kind: "failed",
    reason: "agent_unavailable",
    message: `cannot be started: ${cause}`,
    hint: `Install it, or say where it is with ${agent.setting} in config.yaml`,
  };
}
