import type { ChatState, TurnFailure, TurnState } from "../task/chat-states.ts";
import type { Checked } from "../task/checked.ts";
import type { LandPhase, LandStrategy } from "../task/landing.ts";
import type { BlockReason, HoldReason } from "../task/reasons.ts";
import type { TaskState } from "../task/states.ts";
import type { InboxItem } from "./chats/delegation.ts";
import type { PullLink } from "./github/github.ts";
import type { LandFailure } from "./tasks/landing.ts";
import type { WorkflowOrigin } from "./tasks/tasks.ts";
import type { Wait } from "../task/dependencies.ts";
import type { Changes } from "../task/standing.ts";

interface ChatHeadline {
  id: number;
  title: string;
  state: ChatState;
  linked_task_id?: number;
}

/** The payload of each durable event. */
export interface EventPayloads {
  "task.created": {
    state: TaskState;
    title: string;
    workflow: string;
    workflow_origin: WorkflowOrigin;
  };
  "task.state_changed": {
    from: TaskState;
    to: TaskState;
    current_step: number;
    block_reason?: BlockReason;
    kind?: string;
    summary?: string;
    queued_reason?: HoldReason;
    admit_not_before?: string;
  };
  "task.step_advanced": { current_step: number };
  "task.priority_changed": { priority: number; previous: number };
  "task.status_changed": { task_id: number; step_id: string; message: string };
  "task.children_changed": { task_id: number; child_id: number; to_state: TaskState };
  "task.github_pull_changed": {
    repo: string;
    number: number;
    source: PullLink["source"];
    suppressed: boolean;
  };
  "task.landing_changed": { phase: LandPhase };
  "task.landed": { sha: string; base_branch: string; strategy: LandStrategy };
  "task.land_failed": LandFailure;
  "task.check_changed": { checked: Checked };
  "task.check_edited": { task_id: number; step_id: string };
  "task.measured": Changes;
  "task.waits_changed": { waits_for: Wait[] };
  "task.edited": { keys: string[] };
  "task.picked": { picked: number };
  "task.comments_changed": { open: number };
  "task.messages_changed": { waiting: number };
  "task.attachment_changed": { attached: boolean };
  "task.deleted": { id: number; title: string };
  "task.restored": { id: number; title: string };
  "chat.created": ChatHeadline;
  "chat.state_changed": ChatHeadline;
  "chat.turn_changed": ChatHeadline & {
    turn_id: number;
    turn_seq: number;
    turn_state: TurnState;
    fail_reason?: TurnFailure;
  };
  "chat.messages_changed": { id: number; waiting: number };
  "chat.archived": ChatHeadline;
  "chat.handed_off": ChatHeadline & { handoff_task_id: number };
  "chat.closed": ChatHeadline;
  "chat.deleted": { id: number; title: string };
  "inbox.item_added": Pick<InboxItem, "id" | "chat_id" | "status"> & { coordinator: string };
  "inbox.acknowledged": { id: number; coordinator: string };
  "project.created": { name: string };
  "project.updated": { name: string };
  "project.deleted": { name: string };
  "agent.quota_changed": {
    agent: string;
    spent: boolean;
    resets_at: string | null;
    source: string;
  };
  "trigger.fired": { trigger_id: string; delivery_id: number; action: string };
  "trigger.poll_changed": { trigger_id: string; ok: boolean; error: string };
  "workflow.registry_changed": Record<never, never>;
  "config.changed": Record<never, never>;
  "daemon.shutting_down": Record<never, never>;
}

export type EventType = keyof EventPayloads;

/** Who made a request: the user, an MCP client of theirs, a task's or chat's agent, or a trigger. */
export type Actor = "person" | "client" | `task:${number}` | `chat:${number}` | `trigger:${string}`;

export type DurableEvent = {
  [Type in EventType]: {
    id: number;
    ts: string;
    type: Type;
    task_id?: number;
    project_id?: number;
    /** Absent where the daemon acted by itself. */
    actor?: Actor;
    payload: EventPayloads[Type];
  };
}[EventType];

export function isOfChat({ type, payload }: DurableEvent, chatId: number): boolean {
  return type.startsWith("chat.") && "id" in payload && payload.id === chatId;
}

/** On every event stream: the id of the newest event stored when it opened, to resume from. */
export const STREAM_START_HEADER = "X-Last-Event-Id";

/** With `?runs=true`: a run of the task `task_id` has begun, changed or ended. It is not stored. */
export const RUNS_CHANGED = "task.runs_changed";
