import { CHAT_STATES, type ChatState, hasEnded } from "../task/chat-states.ts";
import type { InputRequest } from "../task/input.ts";
import type { Database } from "./database.ts";
import { Table } from "./table.ts";
import type { Workspace, Workspaces } from "./workspaces.ts";

export interface ChatRecord {
  id: number;
  project_id: number;
  state: ChatState;
  title: string;
  agent: string;
  model: string;
  effort: string;
  restricted: boolean;
  /** One for each of its repositories, its own project's first. */
  workspaces: [Workspace, ...Workspace[]];
  /** While its worktree is being made and nobody knows of it: the marker of those processes. */
  making: string | null;
  session_id: string | null;
  pending_input: InputRequest | null;
  /** Counts up whenever it may have come to wait on something new. */
  decision: number;
  /** What the agent is told ahead of the first message. */
  context: string;
  handoff_task_id: number | null;
  linked_task_id: number | null;
  created_at: number;
  updated_at: number;
}

interface ChatFilter {
  project_id?: number;
  task_id?: number;
  state?: readonly ChatState[];
  archived?: "false" | "true" | "all";
  archivedBefore?: number;
  archivedSince?: number;
  limit?: number;
  offset?: number;
}

export class Chats extends Table<ChatRecord> {
  constructor(db: Database, workspaces: Workspaces) {
    super(db, "chats", {
      restricted: "boolean",
      pending_input: "json",
      workspaces: ({ id }) => workspaces.ofChat(id) as ChatRecord["workspaces"],
    });
  }

  /** Newest first. */
  list(filter: ChatFilter): ChatRecord[] {
    return this.select(
      `WHERE making IS NULL AND state IN (SELECT value FROM json_each(?))
         AND project_id = coalesce(?, project_id) AND linked_task_id IS coalesce(?, linked_task_id)
         AND updated_at < ? AND updated_at >= ?
       ORDER BY id DESC LIMIT ? OFFSET ?`,
      JSON.stringify(statesOf(filter)),
      filter.project_id ?? null,
      filter.task_id ?? null,
      filter.archivedBefore ?? Number.MAX_SAFE_INTEGER,
      filter.archivedSince ?? 0,
      filter.limit || -1,
      filter.offset ?? 0,
    );
  }

  /** Those with a live turn. */
  inTurn(): ChatRecord[] {
    return this.select("WHERE state IN ('running', 'awaiting_input') ORDER BY id");
  }

  /** Those that count toward `max_parallel_chats`: subagents have a cap of their own. */
  slotHolders(): ChatRecord[] {
    return this.select(
      `WHERE state IN ('running', 'awaiting_input') AND id NOT IN (SELECT id FROM subagents)
       ORDER BY id`,
    );
  }

  halfMade(): ChatRecord[] {
    return this.select("WHERE making IS NOT NULL");
  }

  ids(): number[] {
    return this.db.column("SELECT id FROM chats");
  }
}

function statesOf({ state, archived = "false", archivedBefore, archivedSince }: ChatFilter) {
  const states = state ??
    CHAT_STATES.filter((state) => archived === "all" || `${hasEnded(state)}` === archived);
  return (archivedBefore ?? archivedSince) === undefined ? states : states.filter(hasEnded);
}
