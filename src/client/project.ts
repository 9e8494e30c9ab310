import { plural } from "../base/text.ts";
import { joined } from "../display/format.ts";
import type { Client } from "./client.ts";

/** What removing a project would discard, in words. Empty if that is nothing. */
export async function openWorkOf(client: Client, project_id: number): Promise<string> {
  const [tasks, { chats }] = await Promise.all([
    client.call("task_list", { query: { project_id, include_children: true } }),
    client.call("chat_list", { query: { project_id } }),
  ]);
  return joined(
    " and ",
    tasks.length && plural(tasks.length, "unarchived task"),
    chats.length && plural(chats.length, "open chat"),
  );
}
