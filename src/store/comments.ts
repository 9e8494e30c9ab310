import type { Comment } from "../contract/tasks/review.ts";
import type { Database } from "./database.ts";
import { Table } from "./table.ts";

export interface CommentRecord extends Comment {
  task_id: number;
  /** It is kept, out of sight, so that its deletion can be undone. */
  deleted: boolean;
}

export class Comments extends Table<CommentRecord> {
  constructor(db: Database) {
    super(db, "review_comments", { deleted: "boolean" });
  }

  /** Oldest first. */
  ofTask(taskId: number): CommentRecord[] {
    return this.select("WHERE task_id = ? AND NOT deleted ORDER BY id", taskId);
  }

  open(taskId: number): CommentRecord[] {
    return this.select("WHERE task_id = ? AND state = 'open' AND NOT deleted ORDER BY id", taskId);
  }
}
