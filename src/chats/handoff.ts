import { chatRef } from "../base/chat-id.ts";
import { conflict, invalid, VincentError } from "../base/errors.ts";
import type { Body } from "../contract/operations.ts";
import { moveChat } from "../engine/chat-transition.ts";
import { askingGit, requireTask } from "../engine/lookup.ts";
import { freshIf } from "../engine/sessions/sessions.ts";
import { createTask } from "../engine/tasks/create.ts";
import { overlay, selectionIn } from "../engine/tasks/overrides.ts";
import { amend } from "../engine/transition.ts";
import type { Repo } from "../git/git.ts";
import { operationUnderWay } from "../git/progress.ts";
import type { ChatRecord } from "../store/chats.ts";
import type { Store } from "../store/store.ts";
import type { Selection } from "../workflow/model.ts";
import { DEFAULT_AGENT } from "../workflow/selection.ts";
import type { Chats } from "./chats.ts";
import { assertHasOneWorktree } from "./delegation/refusals.ts";
import { chatFor, requireChat } from "./lookup.ts";
import { sweepChat } from "./work.ts";

/** Makes a task of a chat's worktree and branch, as they are. A refusal changes nothing. */
export function handOff({ engine, lock, work }: Chats, id: number, request: Body<"chat_handoff">) {
  const { store, git, environments } = engine;
  return lock.run(id, async () => {
    const chat = chatFor(store, id, "handoff");
    assertHasOneWorktree(store, chat);
    if (request.github_pull !== undefined) {
      throw invalid("github_pull would give the task another branch than the chat's");
    }
    const [workspace] = chat.workspaces;
    const { project_id, base_branch, branch, path } = workspace;
    await askingGit(conflict, () => assertAtRest(id, git.at(path)));
    const started = await createTask(
      engine,
      {
        ...request,
        ...selectionFor(store, chat, request),
        project_id,
        base_branch,
        branch_name: branch,
      },
      {
        adopted: workspace,
        origin: { variables: environments.callerOf({ chat_id: id }) },
        alongside(handoff_task_id) {
          moveChat(store, chat, "handed_off", { handoff_task_id });
          amend(store, requireTask(store, handoff_task_id), freshIf(store, request.fresh));
        },
      },
    );
    environments.release({ chat_id: id });
    // As the task's own work, so that it is not admitted beside what the turns left running.
    work.begin({ id, linked_task_id: started.task.id }, () => sweepChat(store, id));
    return { ...started, chat: requireChat(store, id) };
  });
}

/** `adhoc` has no view on who does the work, so the chat's agent goes on with its session. */
function selectionFor(store: Store, chat: ChatRecord, request: Body<"chat_handoff">): Selection {
  const workflow = request.workflow?.trim() ||
    store.projects.get(chat.project_id)!.default_workflow;
  if ((workflow || "adhoc") !== "adhoc" || request.fresh || !chat.session_id) return {};
  return overlay(selectionIn(chat), selectionIn(request), DEFAULT_AGENT);
}

export async function assertAtRest(id: number, worktree: Repo, verb = "hand off"): Promise<void> {
  const refusal = `cannot ${verb} chat ${chatRef(id)}`;
  if (!await worktree.exists()) {
    throw conflict(`${refusal}: its worktree, ${worktree.path}, is gone`, {
      details: { state: "idle", action: "handoff", reason: "worktree_missing" },
      hint: `End it with: vincent chat archive ${chatRef(id)}`,
    });
  }
  const operation = await operationUnderWay(worktree);
  if (!operation) return;
  throw new VincentError("repo_operation_in_progress", `${refusal}: a ${operation} is under way`, {
    details: { operation },
    hint: `Finish or abort it in ${worktree.path}`,
  });
}
