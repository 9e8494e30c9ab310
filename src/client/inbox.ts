import type { InboxItem } from "../contract/chats/delegation.ts";
import type { Client } from "./client.ts";

export interface Report extends InboxItem {
  coordinator: string;
}

/** What waits in every inbox. Reading takes nothing from the coordinators. */
export async function fetchReports(
  client: Client,
  signal: AbortSignal,
  project_id?: number,
): Promise<Report[]> {
  // A subagent may have been archived as it finished.
  const { chats } = await client.call("chat_list", {
    query: { archived: "all", project_id },
    signal,
  });
  const inboxes = new Map(
    chats.flatMap(({ project_id, coordinator }) =>
      coordinator ? [[`${project_id} ${coordinator}`, { project_id, coordinator }]] : []
    ),
  );
  const reports: Report[] = [];
  for (const query of inboxes.values()) {
    const { items } = await client.call("inbox_read", { query, signal });
    reports.push(...items.map((item) => ({ ...item, coordinator: query.coordinator })));
  }
  return reports.sort((a, b) => a.id - b.id);
}
