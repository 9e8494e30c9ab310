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
  const response = await client.send("task_diff", { id, query, signal });
  return { patch: await client.text(response), tree: response.headers.get(TREE_HEADER)! };
}
