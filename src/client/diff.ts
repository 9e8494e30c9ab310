import type { Query } from "../contract/operations.ts";
import { TREE_HEADER } from "../contract/routes.ts";
import type { LaneDiffs } from "../contract/tasks/tasks.ts";
import type { Client } from "./client.ts";

export interface Diff {
  /** Abridged, so that it fits in memory whatever the task has written. */
  patch: string;
  /** The patch of one file, however large. */
  whole(path: string): Promise<Response>;
  /** Handed back with a landing, a push, a merge or a comment, to say what was seen. */
  tree: string;
}

export async function readDiff(
  client: Client,
  id: number,
  signal?: AbortSignal,
  query?: Query<"task_diff">,
): Promise<Diff> {
  const response = await client.send("task_diff", {
    id,
    query: { ...query, abridged: true },
    signal,
  });
  return await diffIn(
    client,
    response,
    (path) => client.send("task_diff", { id, query: { ...query, path } }),
  );
}

export interface LanePatch {
  taskId: number;
  name: string;
  patch: string;
}

/** What each lane's merges have brought into the task. */
export async function readLaneDiffs(client: Client, id: number, signal?: AbortSignal) {
  const response = await client.send("task_diff", { id, query: { by: "lane" }, signal });
  const { sections }: LaneDiffs = JSON.parse(await client.text(response));
  const lanes = Map.groupBy(sections.filter((each) => !each.remainder), (s) => s.child_task_id);
  return [...lanes].map(([taskId, merges]): LanePatch => ({
    taskId,
    name: `${merges[0]!.lane_id} #${taskId}`,
    patch: merges.map(({ diff }) => diff).join(""),
  }));
}

export async function readChatDiff(client: Client, id: number, signal?: AbortSignal) {
  const response = await client.send("chat_diff", { id, query: { abridged: true }, signal });
  return await diffIn(
    client,
    response,
    (path) => client.send("chat_diff", { id, query: { path } }),
  );
}

async function diffIn(client: Client, response: Response, whole: Diff["whole"]): Promise<Diff> {
  return { patch: await client.text(response), whole, tree: response.headers.get(TREE_HEADER)! };
}
