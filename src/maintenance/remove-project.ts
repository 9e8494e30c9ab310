import { chatRef } from "../base/chat-id.ts";
import { conflict } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import type { Chats } from "../chats/chats.ts";
import { isNested, tearDownWorktrees } from "../chats/worktrees.ts";
import { held } from "../engine/actions/allowed.ts";
import { tearDownIfMade } from "../engine/actions/archive.ts";
import type { Engine } from "../engine/engine.ts";
import { requireProject, requireTask } from "../engine/lookup.ts";
import { refuseIfHalted } from "../runs/clock.ts";
import type { ChatRecord } from "../store/chats.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { hasEnded, isInTurn } from "../task/chat-states.ts";
import { openWork } from "../task/extra-work.ts";
import { holdsSlot } from "../task/states.ts";
import { noteRemains, remainsOf, removeRemains } from "./project-remains.ts";

/** Forgets a project, its tasks and its chats. The repository keeps every branch that has a commit. */
export async function removeProject(
  { engine, work }: Chats,
  id: number,
  force: boolean,
): Promise<void> {
  const { store, registry, scheduler } = engine;
  removableChats(engine, id, force);
  for (const task of removableTasks(engine, id, force)) await scheduler.quiet(task.id);
  for (const task of removableTasks(engine, id, force)) {
    // Its failure is logged. A task that was admitted meanwhile refuses the removal below.
    if (!holdsSlot(requireTask(store, task.id).state)) await tearDownIfMade(engine, task.id);
  }
  for (const chat of removableChats(engine, id, force)) {
    await work.run(chat, (signal) => tearDownWorktrees(engine, chat, signal)).catch(refuseIfHalted);
  }

  // The rows go first and at once, so that no task is admitted while its files are removed.
  const tasks = removableTasks(engine, id, force);
  const chats = removableChats(engine, id, force);
  const { name, path } = requireProject(store, id);
  const remains = remainsOf(store, { id, path }, tasks, chats);
  store.transaction(() => {
    noteRemains(store, remains);
    store.search.forgetProject(id);
    store.projects.delete(id);
    store.erasure.begin();
    store.events.dropOfProject(id);
    store.events.append("project.deleted", { name }, { project_id: id });
  });
  engine.environments.prune();
  registry.setProjects(store.projects.list());
  await removeRemains(engine, remains);
}

function removableTasks({ store }: Engine, id: number, force: boolean): TaskRecord[] {
  const { name } = requireProject(store, id);
  const tasks = store.tasks.list({ project_id: id, archived: "all", include_children: true });
  const running = tasks.find((task) => holdsSlot(task.state));
  if (running) {
    throw conflict(`cannot remove project ${name}: task ${running.id} is running`, {
      hint: `Let it finish, or: vincent task cancel ${running.id}`,
    });
  }
  const landing = tasks.find((task) => openWork(task, "landing"));
  if (landing) {
    throw held(`cannot remove project ${name} with task ${landing.id}`, landing, { by: "landing" });
  }
  const open = tasks.filter((task) => task.state !== "archived").length;
  if (open > 0 && !force) {
    throw conflict(`cannot remove project ${name}: it has ${plural(open, "unarchived task")}`, {
      hint: "Archive them, or use --force, which discards their worktrees.",
    });
  }
  return tasks;
}

function removableChats({ store }: Engine, id: number, force: boolean): ChatRecord[] {
  const refusal = `cannot remove project ${requireProject(store, id).name}`;
  if (store.chats.halfMade().some((chat) => chat.project_id === id)) {
    throw conflict(`${refusal}: a chat is being started in it`, { hint: "Let that finish." });
  }
  const spanning = store.chats.list({})
    .find((chat) => isNested(chat) && chat.workspaces.some(({ project_id }) => project_id === id));
  if (spanning) {
    throw conflict(
      `${refusal}: chat ${chatRef(spanning.id)} works in it and in other repositories`,
      {
        hint: `Archive that first: vincent chat archive ${chatRef(spanning.id)}`,
      },
    );
  }
  const chats = store.chats.list({ project_id: id, archived: "all" });
  const busy = chats.find((chat) => isInTurn(chat.state));
  if (busy) {
    throw conflict(`${refusal}: chat ${chatRef(busy.id)} is in a turn`, {
      hint: `Let it finish, or: vincent chat cancel ${chatRef(busy.id)}`,
    });
  }
  const open = chats.filter((chat) => !hasEnded(chat.state)).length;
  if (open === 0 || force) return chats;
  throw conflict(`${refusal}: it has ${plural(open, "open chat")}`, {
    hint: "Archive or close them, or use --force, which discards their worktrees.",
  });
}
