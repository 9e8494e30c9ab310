import { type ExtraWork, openRound, openWork } from "./extra-work.ts";
import { type Action, availableActions, isSettled, type TaskState } from "./states.ts";
import type { Tries } from "./tries.ts";

/** Something that has a task's worktree to itself, whatever the task's state would allow. */
export type Holder = { by: "landing" | "attachment" } | { by: "chat"; id: number };

export interface Task {
  state: TaskState;
  parent_task_id: number | null;
  workspace: { state: string; checkpoint_ref: string | null };
  pause_requested: boolean;
  pull_head: object | null;
  block_reason: string | null;
  extra_work: ExtraWork;
  open_chat_id: number | null;
  tries: Tries | null;
}

export function holderOf(task: Task): Holder | undefined {
  if (task.open_chat_id !== null) return { by: "chat", id: task.open_chat_id };
  if (openWork(task, "attachment")) return { by: "attachment" };
  return openWork(task, "landing") ? { by: "landing" } : undefined;
}

/** What a person may do to this task now, sorted. */
export function actionsOf(task: Task): Action[] {
  const holder = holderOf(task);
  if (holder) {
    // Cancelling closes a chat; nothing that is landed can be cancelled.
    const left = availableActions(task.state).filter((action) => action === "cancel");
    return holder.by === "attachment" ? [...left, "resume"] : left;
  }
  const hasWorktree = task.workspace.state === "made" || task.workspace.state === "lost";
  const canLand = hasWorktree && task.parent_task_id === null && !task.pull_head;
  // It would drop a step that never ran, and meet the setup again at the next. A round can be left.
  const canSkip = task.block_reason !== "setup_failed" || openRound(task) !== undefined;
  // The work of a lane that has ended may have been merged.
  const canRewind = task.workspace.checkpoint_ref !== null &&
    (task.parent_task_id === null || !isSettled(task.state));
  const barred: Partial<Record<Action, boolean>> = {
    land: !canLand,
    skip: !canSkip,
    rewind: !canRewind,
    revise: !hasWorktree,
  };
  const actions = availableActions(task.state).filter((action) => !barred[action]);
  // Resuming withdraws a pause that has not taken effect.
  return task.pause_requested ? [...actions, "resume" as const].sort() : actions;
}
