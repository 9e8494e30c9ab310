import type { Place } from "../process/place.ts";
import type { Transcript } from "../process/transcript/transcript.ts";
import type { Answer, InputRequest } from "../task/input.ts";
import type { AttemptFailure } from "../task/reasons.ts";
import type { InputPolicy } from "../workflow/model.ts";
import type { TimeLimit } from "../process/supervision.ts";

/** Null where the agent reported nothing. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
}

export interface RunUsage extends Usage {
  /** The agent has, or may have, spent more than `costUsd`. */
  costIncomplete: boolean;
}

/** Where one run reaches the daemon's tools. */
export interface McpEndpoint {
  url: string;
  token: string;
}

export interface Image {
  /** Where the agent can read it. */
  path: string;
  mediaType: string;
  base64: string;
}

/** A message for an agent that is at work. */
export interface Steer {
  id: number;
  text: string;
  images: Image[];
}

export interface AgentRequest {
  agent: string;
  prompt: string;
  /** They go with the prompt, to an agent that takes images. */
  images?: Image[];
  model: string;
  effort: string;
  restricted: boolean;
  /** The worktree holds a fork's branch. */
  fork?: boolean;
  onInput: InputPolicy;
  /** The session to continue. */
  resume?: string;
  /** With `resume`: the sum of the session's earlier outcomes, as some agents report totals. */
  usedBefore?: Usage;
  /** The dollars that the run may spend, for an agent that can hold itself to them. */
  budgetUsd?: number;
  /** The caller sees to the adapter's `mcp.files`. */
  mcp?: McpEndpoint;
  /** A directory of `guardFiles`, for the agents that take hooks. */
  guard?: string;
  cwd: string;
  env: Record<string, string>;
  marker: string;
  /** The host by default. */
  place?: Place;
  debug: boolean;
  /** Only for the debug record: the caller keeps the time. */
  timeout?: string;
}

export interface AgentIo {
  transcript: Transcript;
  signal: AbortSignal;
  /** It aborts `signal` when it runs out. */
  limit?: TimeLimit;
  onSpawn(pid: number): void;
  /** Called on any output. */
  onActivity(): void;
  /** Called with the run's usage so far, whenever that changes. */
  onSpend(usage: RunUsage): void;
  /** Called when the agent calls a tool, and so is going to call its model again. */
  onToolCall?(): void;
  /** Called as soon as the agent names its session. */
  onSession?(id: string): void;
  /** Called if the agent turns out to take messages while it works. Some may come too late. */
  onSteerable?(steer: (message: Steer) => void): void;
  /** Called when its session has come to hold such a message or, with no id, the prompt. */
  onHeard?(id?: number): void;
  /**
   * Puts one request at a time to a person, and never under `deny`. `withdrawn` aborts when the
   * agent takes the request back or exits. Undefined means that nobody answered.
   */
  ask(request: InputRequest, withdrawn: AbortSignal): Promise<Answer | undefined>;
}

export interface AgentFailure {
  kind: "failed";
  reason: AttemptFailure;
  /** Written to follow the agent's name and a colon. */
  message: string;
  hint?: string;
  sessionLost?: boolean;
}

export type AgentVerdict =
  | { kind: "succeeded" }
  /** By `AgentIo.signal`. */
  | { kind: "ended" }
  | { kind: "usage_limit"; message: string; resetsAt?: number }
  /** It stopped at `budgetUsd`. */
  | { kind: "budget_spent" }
  /** Its service is overloaded, or out of reach. */
  | { kind: "outage"; message: string }
  | AgentFailure;

/** Usage is that of this run alone, and is given even if the run failed or was ended. */
export interface AgentOutcome extends RunUsage {
  verdict: AgentVerdict;
  exitCode: number | null;
  /** The final message. */
  resultText: string;
  /** The tail of all its prose. */
  text: string;
  sessionId?: string;
}
