import { chatRef } from "../base/chat-id.ts";
import { type ErrorExtras, notFound, type VincentError } from "../base/errors.ts";
import { RepositoryError } from "../git/errors.ts";
import type { ProjectRecord } from "../store/projects.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import type { RepositoryReason } from "../task/reasons.ts";

export function requireTask(store: Store, id: number): TaskRecord {
  const task = store.tasks.get(id);
  if (task) return task;
  const hint = store.chats.get(id)
    ? `Chats have their own ids. If you mean one: vincent chat show ${chatRef(id)}`
    : "List tasks with: vincent task ls --archived";
  throw notFound(`task ${id} not found`, { hint });
}

export function requireProject(store: Store, id: number): ProjectRecord {
  const project = store.projects.get(id);
  if (project) return project;
  throw notFound(`project ${id} not found`, { hint: "List projects with: vincent project ls" });
}

export function projectIfGiven(store: Store, id: number | undefined): ProjectRecord | undefined {
  return id === undefined ? undefined : requireProject(store, id);
}

/** Runs git on a person's request, where trouble in the repository is a refusal and not a block. */
export async function askingGit<T>(
  refuse: (message: string, extras: ErrorExtras, reason: RepositoryReason) => VincentError,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof RepositoryError)) throw cause;
    throw refuse(cause.message, { hint: cause.hint, cause }, cause.reason);
  }
}
