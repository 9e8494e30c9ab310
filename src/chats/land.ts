// Landing a chat's work. It becomes tasks that are done at once, which land as any do.
import { chatRef } from "../base/chat-id.ts";
import { conflict, invalid, VincentError } from "../base/errors.ts";
import type { Body, Output } from "../contract/operations.ts";
import { statePhrase } from "../display/states.ts";
import { archive } from "../engine/actions/archive.ts";
import { moveChat } from "../engine/chat-transition.ts";
import { commandsFor, isRestricted } from "../engine/checks/project.ts";
import type { Engine } from "../engine/engine.ts";
import { askingGit, requireProject, requireTask } from "../engine/lookup.ts";
import { insertTask } from "../engine/tasks/insert.ts";
import { selectionIn } from "../engine/tasks/overrides.ts";
import { planWorkflow } from "../engine/tasks/plan.ts";
import { assertOnBranch } from "../git/status.ts";
import { assertMessageFits } from "../shipping/land/claim.ts";
import { checkAmong, previewLanding } from "../shipping/land/preview.ts";
import type { Landings } from "../shipping/land/queue.ts";
import type { ChatRecord } from "../store/chats.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { madePath, type Workspace } from "../store/workspaces.ts";
import { isInTurn } from "../task/chat-states.ts";
import { openWork } from "../task/extra-work.ts";
import { hasNothingToLand } from "../task/standing.ts";
import { makeWorkspace } from "../workspaces/make.ts";
import { type Change, changesOf, successorsOf, treeOfAll } from "./changes.ts";
import type { Chats } from "./chats.ts";
import { assertNoOpenPeer } from "./delegation/refusals.ts";
import { assertAtRest } from "./handoff.ts";
import { ownedByTask, requireChat } from "./lookup.ts";
import { sweepChat } from "./work.ts";
import { assertNothingLoose } from "./worktrees.ts";

type Request = Body<"chat_land">;

/** A task that is to land, with the diff that was reviewed. */
interface Due {
  task: TaskRecord;
  tree?: string;
}

/**
 * Gives the tasks that are queued to land. After a crash or a failed landing they are still there,
 * and asking again queues those that have not landed.
 */
export function landChat(chats: Chats, landings: Landings, id: number, request: Request) {
  const { engine, lock } = chats;
  return lock.run(id, async () => {
    assertMessageFits(request);
    const chat = requireChat(engine.store, id);
    const due = chat.state === "handed_off"
      ? stillToLand(engine.store, chat, request)
      : await becomeTasks(engine, chat, request);
    const queued: TaskRecord[] = [];
    for (const each of due) queued.push(await enqueue(engine, landings, each, request));
    return queued;
  });
}

/** Which check each of those tasks would run. It changes nothing. */
export async function previewChatLanding(engine: Engine, id: number) {
  const { store } = engine;
  const chat = requireChat(store, id);
  const previews: Output<"chat_land_preview"> = [];
  if (chat.state === "handed_off") {
    for (const { task } of stillToLand(store, chat, {})) {
      const { check } = await previewLanding(engine, task.id, {});
      previews.push({ project_name: requireProject(store, task.project_id).name, check });
    }
    return previews;
  }
  for (const { workspace } of withoutEmpty(await changesToLand(engine, chat, {}))) {
    const project = requireProject(store, workspace.project_id);
    const check = await checkAmong(() =>
      commandsFor(engine, {
        repo: engine.git.at(project.path),
        base: workspace.base_branch,
        isRestricted: () => isRestricted(chat, planWorkflow(engine, "adhoc", project).workflow),
      }, "landing")
    );
    previews.push({ project_name: project.name, check });
  }
  return previews;
}

function withoutEmpty(changes: Change[]): Change[] {
  return changes.filter((change) => !isEmpty(change));
}

function stillToLand(store: Store, chat: ChatRecord, request: Request): Due[] {
  const tasks = successorsOf(store, chat).filter((task) => !hasNothingToLand(task));
  if (tasks.length === 0) {
    throw refusal(
      chat,
      "it has nothing left to land",
      `Its work went on as task ${chat.handoff_task_id}.`,
    );
  }
  assertFilesAreOfOne(tasks.length, request);
  return tasks.map((task) => ({ task, tree: request.tree }));
}

/** A refusal changes nothing. */
async function becomeTasks(engine: Engine, chat: ChatRecord, request: Request): Promise<Due[]> {
  const { store, environments } = engine;
  const changes = await changesToLand(engine, chat, request);
  const variables = environments.callerOf({ chat_id: chat.id });
  const made = store.transaction(() => {
    assertLandable(store, requireChat(store, chat.id));
    const made = changes.map((change) => {
      const task = insertDoneTask(engine, chat, change.workspace);
      environments.keep({ task_id: task.id }, variables);
      return { task, change };
    });
    const first = made.find(({ change }) => !isEmpty(change))!;
    moveChat(store, chat, "handed_off", { handoff_task_id: first.task.id });
    return made;
  });
  environments.release({ chat_id: chat.id });
  await sweepChat(store, chat.id);
  // Every worktree needs an owner, even if it is only to be removed.
  for (const { task } of made.filter(({ change }) => isEmpty(change))) {
    await archive(engine, task.id, {}).catch((error) => {
      if (!(error instanceof VincentError)) throw error;
      engine.log.warn("cannot archive an empty task", { task: task.id, error: error.message });
    });
  }
  return made.filter(({ change }) => !isEmpty(change))
    .map(({ task, change }) => ({ task, tree: request.tree && change.tree }));
}

async function changesToLand(engine: Engine, chat: ChatRecord, request: Request) {
  assertLandable(engine.store, chat);
  const changes = await changesOf(engine, chat);
  await askingGit(conflict, async () => {
    await assertNothingLoose(chat, "Move them into one of its repositories, or out of its folder");
    for (const { repo, workspace } of changes.filter(({ workspace }) => madePath(workspace))) {
      await assertAtRest(chat.id, repo, "land");
      await assertOnBranch(repo, workspace.branch);
    }
  });
  if (request.tree !== undefined && request.tree !== treeOfAll(changes)) {
    throw conflict(`the diff of chat ${chatRef(chat.id)} has changed since it was shown`, {
      details: { reason: "stale_tree" },
      hint: `Look at it again: vincent chat diff ${chatRef(chat.id)}`,
    });
  }
  const changed = withoutEmpty(changes);
  if (changed.length === 0) throw refusal(chat, "it has no changes");
  assertFilesAreOfOne(changed.length, { ...request, tree: undefined });
  return changes.filter((change) => madePath(change.workspace) || !isEmpty(change));
}

function assertLandable(store: Store, chat: ChatRecord): void {
  const { id, state, linked_task_id: taskId } = chat;
  const name = chatRef(id);
  if (taskId !== null) {
    const close = state === "closed" ? "" : `vincent chat close ${name} && `;
    const hint = `Land the task instead: ${close}vincent task land ${taskId}`;
    throw ownedByTask(`cannot land chat ${name}`, taskId, hint);
  }
  const owner = store.subagents.get(id)?.peer_of;
  if (owner) {
    const hint = `Land that chat instead: vincent chat land ${chatRef(owner)}`;
    throw refusal(chat, `its worktree is chat ${chatRef(owner)}'s`, hint);
  }
  if (isInTurn(state)) {
    const hint = `Let the turn end, or stop it: vincent chat cancel ${name}`;
    throw refusal(chat, `it is ${statePhrase(state)}`, hint);
  }
  if (store.subagentQueue.countFor(id) + store.messages.waiting({ chat_id: id }).length > 0) {
    throw refusal(chat, "a message still waits for its agent", "Land it once that is answered.");
  }
  assertNoOpenPeer(store, id, "land");
}

function assertFilesAreOfOne(count: number, { include, exclude, tree }: Request): void {
  if (count === 1 || (include ?? exclude ?? tree) === undefined) return;
  throw invalid("the files to land can be named for only one repository at a time", {
    hint: "Land the chat without naming any. Then land a task that stops with: vincent task land",
  });
}

/** It stands past the end of `adhoc`, so that a revision or follow-up goes on with the chat's agent. */
function insertDoneTask(engine: Engine, chat: ChatRecord, workspace: Workspace): TaskRecord {
  const project = requireProject(engine.store, workspace.project_id);
  const { workflow, snapshot, origin } = planWorkflow(engine, "adhoc", project);
  const { branch, base_branch, base_sha } = workspace;
  const now = Date.now();
  return insertTask(engine, project, {
    workflow,
    snapshot,
    selection: selectionIn(chat),
    // An archived chat has left only its branch.
    ...madePath(workspace) ? { adopted: workspace } : { start: { state: "lost", base_sha } },
    values: {
      state: "done",
      title: chat.title,
      description: "",
      fields: {},
      workflow: "adhoc",
      workflow_origin: origin,
      current_step: workflow.steps.length,
      base_branch,
      branch_name: branch,
      source_chat_id: chat.id,
      priority: 0,
      restricted: chat.restricted,
      started_at: now,
      finished_at: now,
    },
  });
}

async function enqueue(engine: Engine, landings: Landings, { task, tree }: Due, request: Request) {
  const { store, scheduler } = engine;
  if (openWork(task, "landing")) return task;
  try {
    if (task.state === "done" && task.workspace.state !== "made") {
      await askingGit(
        conflict,
        () =>
          scheduler.occupy(
            task.id,
            (signal) =>
              makeWorkspace(engine, requireTask(store, task.id).workspace, {
                signal,
                fetch: false,
                wasUsed: () => true,
              }),
          ),
      );
    }
    return (await landings.request(task.id, { ...request, tree })).task;
  } catch (cause) {
    if (!(cause instanceof VincentError)) throw cause;
    const message = `the chat's work is now task ${task.id}, but ${cause.message}`;
    throw new VincentError(cause.code, message, {
      details: cause.details,
      hint: cause.hint,
      cause,
    });
  }
}

function isEmpty({ from, to }: Change): boolean {
  return from === to;
}

function refusal({ id, state }: ChatRecord, why: string, hint?: string): VincentError {
  return conflict(`cannot land chat ${chatRef(id)}: ${why}`, {
    details: { state, action: "land" },
    hint,
  });
}
