import type { Message } from "../contract/messages.ts";
import { Database } from "./database.ts";
import type { Owner, RunRecord } from "./runs.ts";
import { Table } from "./table.ts";

export interface AttachedFile {
  name: string;
  /** From the folder of transcripts, with forward slashes. */
  path: string;
  bytes: number;
  /** Its media type, if it is an image that models can read. */
  image?: string;
}

export interface MessageRecord {
  id: number;
  task_id: number | null;
  chat_id: number | null;
  /** Empty where files came with a prompt. */
  text: string;
  files: AttachedFile[];
  /** The request's idempotency key. */
  key: string | null;
  state: Message["state"];
  /** The run that it was last given to. */
  run_id: number | null;
  created_at: number;
}

/** What people have said to agents. Every list is oldest first. */
export class Messages extends Table<MessageRecord> {
  constructor(db: Database) {
    super(db, "messages", { files: "json" });
  }

  of({ task_id = null, chat_id = null }: Owner): MessageRecord[] {
    return this.select("WHERE task_id IS ? AND chat_id IS ? ORDER BY id", task_id, chat_id);
  }

  /** Those with something to say that no agent has had yet. */
  waiting(owner: Owner): MessageRecord[] {
    return this.of(owner).filter(({ state, text }) => state === "waiting" && text);
  }

  /** What a run may take: all that waits and is not on its way to another. */
  availableTo({ id, task_id, chat_id }: RunRecord): MessageRecord[] {
    return this.select(
      `WHERE task_id IS ? AND chat_id IS ? AND state = 'waiting' AND NOT EXISTS
         (SELECT 1 FROM runs WHERE id = run_id AND id <> ? AND state = 'running')
       ORDER BY id`,
      task_id,
      chat_id,
      id,
    );
  }

  /** The idle chats for which something waits. */
  chatsToWake(): number[] {
    return this.db.column(
      `SELECT DISTINCT chat_id FROM messages INDEXED BY messages_waiting
       CROSS JOIN chats ON chats.id = chat_id
       WHERE messages.state = 'waiting' AND text <> '' AND chats.state = 'idle'`,
    );
  }

  drop(owner: Owner): void {
    for (const { id } of this.waiting(owner)) this.update(id, { state: "dropped" });
  }
}
