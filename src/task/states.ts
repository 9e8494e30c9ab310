export const TASK_STATES = [
  "queued",
  "running",
  "awaiting_input",
  "awaiting_gate",
  "awaiting_children",
  "blocked",
  "paused",
  "done",
  "aborted",
  "archived",
] as const;

export type TaskState = typeof TASK_STATES[number];

export const RUN_STATES = [
  "running",
  "succeeded",
  "failed",
  "interrupted",
  "skipped",
  "stopped",
  "approved",
  "rejected",
] as const;

export type RunState = typeof RUN_STATES[number];

/** A `step` is a workflow's own, and a `turn` a chat's. The daemon writes the rest. */
export const RUN_KINDS = [
  "step",
  "turn",
  "repair",
  "revision",
  "sync",
  "setup",
  "teardown",
  "hook",
  "landing",
  "resolver",
] as const;

export type RunKind = typeof RUN_KINDS[number];

export type Action =
  | "answer"
  | "approve"
  | "archive"
  | "cancel"
  | "chat"
  | "delete"
  | "edit"
  | "follow_up"
  | "land"
  | "pause"
  | "pick"
  | "priority"
  | "reject"
  | "repair"
  | "resume"
  | "retry"
  | "revise"
  | "rewind"
  | "skip"
  | "sync";

interface StateRules {
  /** What a person may do, sorted. */
  actions: readonly Action[];
  /** Every state that may come next, whoever causes it. */
  next: readonly TaskState[];
}

const RULES: Record<TaskState, StateRules> = {
  queued: {
    actions: ["cancel", "edit", "pause", "priority"],
    next: ["running", "paused", "aborted"],
  },
  running: {
    actions: ["cancel", "pause"],
    next: [
      "queued",
      "paused",
      "awaiting_input",
      "awaiting_gate",
      "awaiting_children",
      "blocked",
      "done",
      "aborted",
    ],
  },
  awaiting_input: {
    actions: ["answer", "cancel"],
    next: ["running", "queued", "blocked", "aborted"],
  },
  awaiting_gate: {
    actions: ["approve", "cancel", "chat", "reject", "revise", "rewind", "skip"],
    next: ["queued", "blocked", "aborted"],
  },
  awaiting_children: { actions: ["cancel", "retry"], next: ["queued", "aborted"] },
  blocked: {
    actions: ["cancel", "chat", "edit", "repair", "retry", "rewind", "skip"],
    next: ["queued", "paused", "awaiting_gate", "done", "aborted"],
  },
  paused: {
    actions: ["cancel", "edit", "priority", "resume", "rewind"],
    next: ["queued", "aborted"],
  },
  done: {
    actions: ["archive", "chat", "follow_up", "land", "revise", "rewind", "sync"],
    next: ["queued", "paused", "archived"],
  },
  aborted: {
    actions: ["archive", "chat", "follow_up", "land", "revise", "rewind", "sync"],
    next: ["queued", "paused", "archived"],
  },
  archived: { actions: ["delete"], next: [] },
};

export function availableActions(state: TaskState): readonly Action[] {
  return RULES[state].actions;
}

export function canMove(from: TaskState, to: TaskState): boolean {
  return RULES[from].next.includes(to);
}

export function isSettled(state: TaskState): boolean {
  return state === "done" || state === "aborted" || state === "archived";
}

export function holdsSlot(state: TaskState): boolean {
  return state === "running" || state === "awaiting_input";
}

/** Nothing more happens to the task until someone acts on it. */
export function needsPerson(state: TaskState): boolean {
  return ["awaiting_input", "awaiting_gate", "blocked", "paused"].includes(state);
}

/** Nothing of its own is at work, or about to be. */
export function isAtRest(state: TaskState): boolean {
  return isSettled(state) || (needsPerson(state) && state !== "awaiting_input");
}

/** It has a branch. Until then, all that it was asked can be changed. */
export function hasStarted({ workspace }: { workspace: { base_sha: string | null } }): boolean {
  return workspace.base_sha !== null;
}
