/** The lines of a normalized transcript. A field that is empty is left out. */

export interface ToolUse {
  name?: string;
  summary?: string;
  call_id?: string;
}

export interface ToolResult extends ToolUse {
  verb?: string;
  blocked?: boolean;
  is_error?: boolean;
}

export interface Spend {
  input_tokens?: number;
  output_tokens?: number;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
  cost_usd?: number;
}

export interface AgentResult extends Spend {
  result_text?: string;
  is_error?: boolean;
  message?: string;
  reasoning_tokens?: number;
  duration_ms?: number;
  api_duration_ms?: number;
  num_turns?: number;
  stop_reason?: string;
  terminal_reason?: string;
  model_usage?: (Spend & { model?: string })[];
  permission_denials?: { tool_name?: string; call_id?: string }[];
}

interface ToolPayload {
  truncated?: boolean;
  call_id?: string;
  name?: string;
}

interface Subagent {
  call_id?: string;
  description?: string;
  subagent_type?: string;
}

interface SubagentWork {
  tool_uses?: number;
  total_tokens?: number;
  duration_ms?: number;
}

export type AgentEvent =
  & { parent_call_id?: string }
  & (
    | { type: "agent.output" | "agent.thinking"; text?: string }
    | { type: "agent.tool_use"; tools: ToolUse[] }
    | { type: "agent.tool_result"; results: ToolResult[] }
    | { type: "agent.usage"; raw: string }
    | { type: "agent.run_header"; work_dir?: string; available_tools?: string[] }
    | {
      type: "agent.plan";
      items?: { text?: string; completed?: boolean }[];
      plan_call_id?: string;
    }
    | { type: "agent.command_output"; output?: string } & ToolPayload
    | { type: "agent.patch"; patch?: string } & ToolPayload
    | { type: "agent.subagent_started"; background?: boolean } & Subagent
    | { type: "agent.subagent_progress"; last_tool?: string } & Subagent & SubagentWork
    | { type: "agent.subagent_finished"; call_id?: string; status?: string; summary?: string }
      & SubagentWork
    | { type: "agent.result" } & AgentResult
    | { type: "agent.error"; message?: string }
    | { type: "agent.raw"; line?: string }
  );

export type Phase = "run" | "check";
export type Stream = "stdout" | "stderr";

/** The daemon's own lines, by the kind that follows `vincent.` in their type. */
export interface Annotations {
  step_started: {
    task_id: number;
    step_id: string;
    attempt: number;
    agent?: string;
    model?: string;
    effort?: string;
  };
  step_finished: {
    state: string;
    failure_reason?: string;
    exit_code?: number;
    check_exit_code?: number;
  };
  command_started: { phase: Phase; shell: string; command: string; cwd: string };
  output: { phase: Phase; stream: Stream; text: string; partial?: boolean };
  message: { id: number; text: string; files?: string[] };
  session: { note: string };
  input_request: { kind: string; summary: string; policy: "wait" | "deny" };
  input_response: {
    source: "human" | "auto_deny";
    answers?: Record<string, string | string[]>;
    allow?: boolean;
    reason?: string;
    response?: string;
  };
  input_timeout: { timeout: string };
  input_request_aborted: { reason: string };
  input_request_withdrawn: Record<never, never>;
  error: { error: string };
  input_protocol_error: { error: string };
  input_response_failed: { error: string };
  join_started: { lanes: string[]; step_id: string; round: number; schedule: string };
  join_finished: { state: string; reason?: string };
  transcript_limit: { max_bytes: number };
  debug: { argv: readonly string[]; [setting: string]: unknown };
}

export type Annotation = {
  [Kind in keyof Annotations]: { type: `vincent.${Kind}`; ts: string } & Annotations[Kind];
}[keyof Annotations];

export type TranscriptRecord = AgentEvent | Annotation;

/** What a task's event stream carries of a running step. */
export type LiveRecord =
  | Exclude<AgentEvent, { type: "agent.result" | "agent.error" | "agent.raw" }>
  | { type: "command.output"; phase: Phase; stream: Stream; text: string };

/** What a chat's event stream carries of a running turn. `raw` is the agent's own line. */
export type SourcedRecord =
  & Exclude<AgentEvent, { type: "agent.result" | "agent.error" }>
  & { raw: string };
