import { conflict, VincentError } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { taskFor, withTreeLock } from "../../engine/actions/allowed.ts";
import { announceChat } from "../../engine/chat-transition.ts";
import type { Engine } from "../../engine/engine.ts";
import { askingGit } from "../../engine/lookup.ts";
import { freshIf } from "../../engine/sessions/sessions.ts";
import { overridesOf, selectionIn } from "../../engine/tasks/overrides.ts";
import { currentStep, currentWorkflow } from "../../engine/tasks/position.ts";
import { orLatestAgent } from "../../engine/tasks/rounds.ts";
import type { ChatRecord } from "../../store/chats.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { extraWorkDefaults } from "../../workflow/selection.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import { insertGuestChat } from "../worktrees.ts";
import { chooseAgent } from "./agent.ts";
import { describeSituation } from "./context.ts";

/** Opens a chat in a stopped task's worktree, and locks the task until it closes. */
export function openChat(engine: Engine, id: number, request: Body<"task_chat">) {
  const { store } = engine;
  return withTreeLock(engine, id, async (): Promise<ChatRecord> => {
    const task = taskWithWorktree(store, id);
    await askingGit(conflict, () => rebuildIfMissing(engine, task.workspace));
    const inherited = inheritance(store, task);
    const caller = engine.environments.callerOf({ task_id: id });
    const asked = orLatestAgent(store, task, selectionIn(request));
    const selection = await chooseAgent(engine, asked, caller, inherited);
    const context = await describeSituation(store, task);

    return store.transaction(() => {
      const { project_id, branch, base_branch, base_sha, base_refresh } = task.workspace;
      taskWithWorktree(store, id);
      const chat = insertGuestChat(store, {
        ...selection,
        project_id,
        title: request.title?.trim() || task.title,
        restricted: inherited.restricted,
        context,
        linked_task_id: id,
      }, { branch, base_branch, base_sha, base_refresh });
      store.tasks.update(id, { open_chat_id: chat.id, ...freshIf(store, request.fresh) });
      return announceChat(store, chat);
    });
  });
}

function taskWithWorktree(store: Store, id: number): TaskRecord {
  const task = taskFor(store, id, "chat");
  if (madePath(task.workspace) !== null) return task;
  throw new VincentError("task_has_no_worktree", `task ${id} has no worktree to chat in`, {
    details: { state: task.state },
    hint: "Start a chat with a worktree of its own: vincent chat start TITLE",
  });
}

/** Like a repair, a chat gets no more freedom than the agents whose work it continues. */
function inheritance(store: Store, task: TaskRecord) {
  const { workflow } = currentWorkflow(store, task);
  const blocked = task.state === "blocked" ? currentStep(store, task) : undefined;
  const defaults = workflow ? extraWorkDefaults(workflow, blocked) : {};
  const restricted = task.restricted || defaults.permission_mode === "restricted";
  return { overrides: overridesOf(task), defaults, restricted };
}
