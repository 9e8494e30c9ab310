import type { SayEffect } from "../../task/messages.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { holderOf } from "../../task/holds.ts";
import { currentLanes, stoppedIn } from "../tasks/position.ts";
import { openAttempts } from "../transition.ts";

/** What a message would do to the task as it now is. Undefined if it would be refused. */
export function sayEffect(store: Store, task: TaskRecord): SayEffect | undefined {
  const holder = holderOf(task);
  if (holder?.by === "chat") return "chat";
  if (holder) return undefined;
  switch (task.state) {
    case "running":
    case "awaiting_input":
      return openAttempts(store, task.id).some(({ agent }) => agent) ? "steer" : "next_prompt";
    case "queued":
    case "paused":
    case "awaiting_children":
      return "next_prompt";
    case "blocked":
      // No agent would hear it if a command were simply run again.
      return stoppedIn(store, task)?.agent === null ? "repair" : "retry";
    case "awaiting_gate":
      return "revise";
    case "done":
    case "aborted":
      return isLaneLeftBehind(store, task) ? undefined : "follow_up";
    case "archived":
      return undefined;
  }
}

/** Nothing would merge more work of a lane whose parent has gone on from the fan-out. */
function isLaneLeftBehind(store: Store, { id, parent_task_id }: TaskRecord): boolean {
  if (parent_task_id === null) return false;
  return !currentLanes(store, store.tasks.get(parent_task_id)!).some((lane) => lane.id === id);
}
