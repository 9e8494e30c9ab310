// Putting messages on record.
import { timestamp } from "../../base/time.ts";
import type { Message } from "../../contract/messages.ts";
import type { MessageRecord } from "../../store/messages.ts";
import type { Owner } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { WorkspaceServices } from "../../workspaces/workspace.ts";
import { dropUploads, keepUploads } from "./files.ts";

export interface Said {
  text?: string;
  /** The ids of uploads. */
  files?: string[];
  key?: string;
}

/** It copies the uploads, so within a transaction it comes after all that could refuse. */
export function addMessage(
  { store, dirs }: Pick<WorkspaceServices, "store" | "dirs">,
  owner: Owner,
  { text = "", files: uploads = [], key }: Said,
): MessageRecord {
  const files = keepUploads(dirs, owner, uploads);
  const values = { ...owner, text, files, key, created_at: Date.now() };
  return changeMessages(store, owner, () => {
    // Until then, a request that a crash cuts short can be sent again.
    store.afterCommit(() => dropUploads(dirs, uploads));
    return store.messages.insert(values);
  });
}

/** For files that come with a prompt. The next agent of each owner gets them. */
export function addFiles(
  services: Pick<WorkspaceServices, "store" | "dirs">,
  owners: Owner | Owner[],
  files: string[] = [],
): void {
  if (files.length === 0) return;
  services.store.transaction(() => {
    for (const owner of [owners].flat()) addMessage(services, owner, { files });
  });
}

/** Makes a change to an owner's messages, and tells of it. */
export function changeMessages<T>(store: Store, owner: Owner, change: () => T): T {
  return store.transaction(() => {
    const result = change();
    const waiting = store.messages.waiting(owner).length;
    const { task_id, chat_id } = owner;
    if (task_id) {
      const { project_id } = store.tasks.get(task_id)!;
      store.events.append("task.messages_changed", { waiting }, { task_id, project_id });
    } else {
      const { id, project_id } = store.chats.get(chat_id!)!;
      store.events.append("chat.messages_changed", { id, waiting }, { project_id });
    }
    return result;
  });
}

export function messageJson(message: MessageRecord): Message {
  const { id, text, state, run_id, created_at } = message;
  const files = message.files.map(({ name, bytes }) => ({ name, bytes }));
  return { id, text, files, state, run_id, created_at: timestamp(created_at) };
}

/** For a field that is left out when there are none. */
export function messagesJson(store: Store, owner: Owner): Message[] | undefined {
  const messages = store.messages.of(owner);
  return messages.length > 0 ? messages.map(messageJson) : undefined;
}
