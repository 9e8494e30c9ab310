import type { DurableEvent } from "../../contract/events.ts";
import { STATE_WORDS } from "../../display/states.ts";
import type { TaskState } from "../../task/states.ts";

/** A pause is left out: whoever asked for it knows. */
const WORTH_TELLING: TaskState[] = ["awaiting_input", "awaiting_gate", "blocked", "done"];

export interface News {
  label: string;
  of: "task" | "chat";
  id: number;
}

/** What in an event is worth calling a person back for. */
export function newsOf({ type, payload, task_id }: DurableEvent): News | undefined {
  if (type === "task.state_changed" && WORTH_TELLING.includes(payload.to)) {
    return { label: STATE_WORDS[payload.to].label, of: "task", id: task_id! };
  }
  if (type === "task.land_failed" && payload.reason !== "canceled") {
    return { label: "Not landed", of: "task", id: task_id! };
  }
  if (type === "chat.state_changed" && payload.state === "awaiting_input") {
    return { label: STATE_WORDS.awaiting_input.label, of: "chat", id: payload.id };
  }
}
