import type { Database } from "./database.ts";
import type { RunRecord } from "./runs.ts";
import { Table } from "./table.ts";

export type Figures = Pick<
  RunRecord,
  "input_tokens" | "output_tokens" | "cost_usd" | "cost_incomplete"
>;

/** What one agent run spent, with all that it can be grouped by once its owner is gone. */
export interface SpendRecord extends Figures {
  id: number;
  /** Null once the run is deleted. */
  run_id: number | null;
  spender: "task" | "chat" | "subagent";
  task_id: number | null;
  chat_id: number | null;
  project_id: number;
  project_name: string;
  workflow: string | null;
  agent: string;
  model: string | null;
  session_id: string | null;
  started_at: number;
}

/** What a cap applies to. */
export type Account = `${"task" | "tree" | "subagent"}:${number}`;

interface Balance {
  cost_usd: number;
  tokens: number;
  /** How many tasks have added to it. */
  tasks: number;
}

/** The ledger of what agents have spent. Nothing is ever taken out of it. */
export class SpendLedger extends Table<SpendRecord> {
  constructor(db: Database) {
    super(db, "spend", { cost_incomplete: "boolean" });
  }

  ofRun(runId: number): SpendRecord | undefined {
    return this.select("WHERE run_id = ?", runId)[0];
  }

  /** Enters an agent's run as it is stored, and charges it to `accounts`. */
  enter(runId: number, accounts: readonly Account[]): SpendRecord {
    return this.db.transaction(() => {
      const entry = this.query(
        `INSERT INTO spend
         SELECT NULL, runs.id,
           iif(task_id NOTNULL, 'task', iif(subagents.id NOTNULL, 'subagent', 'chat')),
           task_id, chat_id, projects.id, projects.name, workflow, runs.agent,
           coalesce(runs.model, nullif(chats.model, '')), runs.session_id, runs.started_at,
           input_tokens, output_tokens, cost_usd, cost_incomplete
         FROM runs
           LEFT JOIN tasks ON tasks.id = task_id
           LEFT JOIN chats ON chats.id = chat_id
           LEFT JOIN subagents ON subagents.id = chat_id
           JOIN projects ON projects.id = coalesce(tasks.project_id, chats.project_id)
         WHERE runs.id = ? RETURNING *`,
        runId,
      )[0]!;
      for (const account of accounts) {
        this.db.run("INSERT OR IGNORE INTO charges VALUES (?, ?)", account, entry.id);
      }
      return entry;
    });
  }

  /** For a run out of a backup, whose entry is still here if it was here that it ran. */
  restore({ id, task_id, started_at }: RunRecord, projectId: number): void {
    const [left] = this.select(
      "INDEXED BY spend_by_time WHERE started_at = ? AND task_id = ? AND run_id ISNULL ORDER BY id",
      started_at,
      task_id,
    );
    if (left) this.update(left.id, { run_id: id, project_id: projectId });
    else this.enter(id, []);
  }

  balance(account: Account): Balance {
    return this.db.all<Balance>(
      `SELECT total(cost_usd) AS cost_usd, total(input_tokens) + total(output_tokens) AS tokens,
         count(DISTINCT task_id) AS tasks
       FROM charges CROSS JOIN spend ON id = spend_id WHERE account = ?`,
      account,
    )[0]!;
  }

  /** Of the runs that began since then. */
  costSince(time: number): number {
    return this.db.column<number>(
      "SELECT round(total(cost_usd), 10) FROM spend WHERE started_at >= ?",
      time,
    )[0]!;
  }

  /**
   * The sums over a session; null where no run reported a figure. Not every agent's session ids are
   * unique beyond a task and its chats.
   */
  inSession(sessionId: string, taskId: number | null, chatIds: number[]) {
    return this.db.all<Omit<Figures, "cost_incomplete">>(
      `SELECT sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
         sum(cost_usd) AS cost_usd FROM spend
       WHERE session_id = ? AND (task_id = ? OR chat_id IN (SELECT value FROM json_each(?)))`,
      sessionId,
      taskId,
      JSON.stringify(chatIds),
    )[0]!;
  }
}
