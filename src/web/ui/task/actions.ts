import type { Task } from "../../../contract/tasks/tasks.ts";
import { offersLanding } from "../../../display/task/landing.ts";
import type { TaskState } from "../../../task/states.ts";
import { api } from "../../api/session.ts";

interface ActionWords {
  label: string;
  /** Completes "Task 7 …". */
  done: string;
  /** What a person must agree to first. */
  warning?: string;
}

/** The actions that need nothing but a task, so that they can be done to many at once. */
export const PLAIN_ACTIONS = {
  approve: { label: "Approve", done: "approved" },
  resume: { label: "Resume", done: "resumed" },
  retry: { label: "Retry", done: "queued again" },
  land: {
    label: "Land",
    done: "queued to land",
    warning: "The work is squashed onto the base branch, unless a check fails there.",
  },
  sync: {
    label: "Sync",
    done: "synced or syncing",
    warning: "Their files are committed, the base is merged in, and the checks run again.",
  },
  pause: { label: "Pause", done: "asked to pause" },
  reject: { label: "Reject", done: "rejected", warning: "The task blocks at this gate." },
  skip: { label: "Skip step", done: "moved on", warning: "The task goes on without this step." },
  archive: {
    label: "Archive",
    done: "archived",
    warning: "The worktree is removed. A branch with commits stays, unless you say otherwise.",
  },
  cancel: {
    label: "Cancel",
    done: "canceled",
    warning: "Whatever is running is ended, lanes included. Files and branches stay.",
  },
} satisfies Record<string, ActionWords>;

export type PlainAction = keyof typeof PLAIN_ACTIONS;

export function wordsFor(action: PlainAction): ActionWords {
  return PLAIN_ACTIONS[action];
}

export function can(task: Task, action: string): boolean {
  return action === "land" ? offersLanding(task) : task.available_actions.includes(action);
}

const UNDER_WAY: TaskState[] = ["queued", "running", "awaiting_input", "awaiting_children"];

/** Its workflow has more to do, with no action of a person's to start it. */
export function isUnderWay({ state }: Task): boolean {
  return UNDER_WAY.includes(state);
}

const DECISIONS = ["approve", "reject", "skip", "retry"] as const;

/** It answers one gate or block, and must not reach the next. */
export function isDecision(action: string): action is typeof DECISIONS[number] {
  return DECISIONS.some((each) => each === action);
}

/** `task` is as the person saw it. Landing and archiving have dialogs of their own. */
export function perform(action: Exclude<PlainAction, "land" | "archive">, { id, decision }: Task) {
  return isDecision(action)
    ? api.call(`task_${action}`, { id, body: { decision } })
    : api.call(`task_${action}`, { id });
}
