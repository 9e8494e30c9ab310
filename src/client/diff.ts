import type { Query } from "../contract/operations.ts";
import { TREE_HEADER } from "../contract/routes.ts";
import type { Client } from "./client.ts";

export interface Diff {
  patch: string;
  /** Handed back with a landing, a push, a merge or a comment, to say what was seen. */
  tree: string;
}

export async function readDiff(
  client: Client,
  id: number,
  signal?: AbortSignal,
  query?: Query<"task_diff">,
): Promise<Diff> {
  return await diffIn(client, await client.send("task_diff", { id, query, signal }));
}

export async function readChatDiff(client: Client, id: number, signal?: AbortSignal) {
  return await diffIn(client, await client.send("chat_diff", { id, signal }));
}

async function diffIn(client: Client, response: Response): Promise<Diff> {
  return { patch: await client.text(response), tree: response.headers.get(TREE_HEADER)! };
}
