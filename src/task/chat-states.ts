import type { RunState } from "./states.ts";

export const CHAT_STATES = [
  "idle",
  "running",
  "awaiting_input",
  "archived",
  "handed_off",
  "closed",
] as const;

export type ChatState = typeof CHAT_STATES[number];

export const TURN_STATES = ["running", "done", "failed", "interrupted"] as const;

export type TurnState = typeof TURN_STATES[number];

export const TURN_FAILURES = [
  "session_lost",
  "sandbox_unavailable",
  "timeout",
  "input_timeout",
  "canceled",
  "agent_error",
  "agent_unavailable",
  "setup_failed",
  "transcript_limit",
  "transcript_io_error",
  "cost_limit",
  "token_limit",
  "daily_cost_limit",
  "service_unavailable",
] as const;

export type TurnFailure = typeof TURN_FAILURES[number];

export type ChatAction = "send" | "answer" | "cancel" | "archive" | "handoff" | "close" | "delete";

const ACTIONS: Record<ChatState, readonly ChatAction[]> = {
  idle: ["send", "archive", "handoff", "close"],
  running: ["cancel", "close"],
  awaiting_input: ["answer", "cancel", "close"],
  archived: ["delete"],
  handed_off: [],
  closed: ["delete"],
};

/** What a person may do. A free chat ends by archive or hand-off, and a task's by closing. */
export function chatActions(state: ChatState, linked: boolean): ChatAction[] {
  const foreign = linked ? ["archive", "handoff"] : ["close"];
  return ACTIONS[state].filter((action) => !foreign.includes(action));
}

export function isInTurn(state: ChatState): boolean {
  return state === "running" || state === "awaiting_input";
}

export function hasEnded(state: ChatState): boolean {
  return state !== "idle" && !isInTurn(state);
}

interface TurnRun {
  state: RunState;
  failure_reason: string | null;
  failure_detail: string | null;
}

/** How the run of a turn stands, in a chat's terms. */
export function turnOutcome(
  { state, failure_reason: reason, failure_detail }: TurnRun,
): { state: TurnState; fail_reason?: TurnFailure; error_message?: string } {
  if (state === "running") return { state };
  if (state === "succeeded") return { state: "done" };
  if (reason === "interrupted") {
    const error_message = "The daemon stopped during the turn. The message was not sent again.";
    return { state: "interrupted", error_message };
  }
  const fail_reason = TURN_FAILURES.find((known) => known === reason) ??
    (reason === "restricted_unsupported" ? "agent_unavailable" : "agent_error");
  const error_message = reason === "canceled" ? "The turn was stopped on request." : failure_detail;
  return { state: "failed", fail_reason, error_message: error_message ?? undefined };
}

/** Whether it has work of its own to diff and land: in its worktrees, or on a branch that was kept. */
export function hasOwnWork(
  chat: { state: ChatState; linked_task_id?: number; peer_of?: number },
): boolean {
  return !chat.linked_task_id && !chat.peer_of && chat.state !== "handed_off";
}
