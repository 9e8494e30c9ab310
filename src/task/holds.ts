import { type ExtraWork, openRound, openWork } from "./extra-work.ts";
import { type Action, availableActions, isSettled, type TaskState } from "./states.ts";
import { isUndecided, type Tries } from "./tries.ts";

/** Something that has a task's worktree to itself, whatever the task's state would allow. */
export type Holder = { by: "landing" | "attachment" } | { by: "chat"; id: number };

export interface Task {
  id: number;
  state: TaskState;
  parent_task_id: number | null;
  workspace: { state: string; checkpoint_ref: string | null };
  started_at: number | null;
  current_step: number;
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
  // One that starts from a checkout has its branch from the first. A lane is its parent's to shape.
  const isUntouched = task.workspace.state === "absent" || task.started_at === null;
  const canEdit = isUntouched && task.current_step === 0 && !hasWorktree &&
    task.parent_task_id === null && !openRound(task);
  const barred: Partial<Record<Action, boolean>> = {
    land: !canLand || (task.tries !== null && task.tries.picked !== task.id),
    sync: !canLand,
    edit: !canEdit,
    skip: !canSkip,
    rewind: !canRewind,
    revise: !hasWorktree,
  };
  const actions = availableActions(task.state).filter((action) => !barred[action]);
  // Resuming withdraws a pause that has not taken effect.
  if (task.pause_requested) actions.push("resume");
  if (isUndecided(task) && task.state !== "archived") actions.push("pick");
  return actions.sort();
}
