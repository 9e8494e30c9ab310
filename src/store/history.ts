import type { SpendRecord } from "./spend.ts";
import type { Database } from "./database.ts";
import type { RunRecord } from "./runs.ts";

/** An entry of the ledger, with how its run went unless that has been deleted. */
export interface PastAttempt extends Omit<SpendRecord, "cost_incomplete"> {
  cost_incomplete: 0 | 1;
  state: RunRecord["state"] | null;
  checked_by: RunRecord["checked_by"];
  /** Less the time that it waited for a person. */
  work_ms: number | null;
  /** 1 if an earlier attempt at the same step was checked. */
  is_retry: 0 | 1;
}

interface TurnTotals {
  turns: number;
  cost_usd: number | null;
  cost_unknown: number;
  input_tokens: number;
  output_tokens: number;
}

const PAGE_ROWS = 1000;

/** What has been run, for statistics. */
export class History {
  constructor(private readonly db: Database) {}

  firstAttemptAt(): number | undefined {
    return this.db.column<number>(
      "SELECT started_at FROM spend WHERE spender = 'task' ORDER BY started_at LIMIT 1",
    )[0];
  }

  /** What the ended turns of subagents, or of all other chats, add up to. */
  turnTotals(of: "chat" | "subagent", since: number, projectId?: number): TurnTotals {
    return this.db.all<TurnTotals>(
      `SELECT count(*) AS turns, round(sum(cost_usd), 8) AS cost_usd,
         total(cost_usd ISNULL OR cost_incomplete) AS cost_unknown,
         total(input_tokens) AS input_tokens, total(output_tokens) AS output_tokens
       FROM spend WHERE started_at >= ? AND spender = ? AND project_id = coalesce(?, project_id)
         AND coalesce(run_id, 0) NOT IN
           (SELECT id FROM runs INDEXED BY runs_open WHERE state = 'running')`,
      since,
      of,
      projectId ?? null,
    )[0]!;
  }

  /** Why tasks' attempts at any type of step failed, commonest first. */
  failures(since: number, projectId?: number): { reason: string; count: number }[] {
    return this.db.all(
      `SELECT failure_reason AS reason, count(*) AS count FROM runs INDEXED BY runs_failed
       WHERE state = 'failed' AND task_id NOTNULL AND started_at >= ?1 AND failure_reason NOTNULL
         AND (?2 ISNULL OR ?2 = (SELECT project_id FROM tasks WHERE id = task_id))
       GROUP BY reason ORDER BY count DESC, reason`,
      since,
      projectId ?? null,
    );
  }

  /** Tasks' ended attempts that ran an agent, oldest first, a page at a time. */
  *attempts(since: number, projectId?: number): Generator<PastAttempt[]> {
    let after = { started_at: since, id: 0 };
    while (true) {
      const page = this.db.all<PastAttempt>(
        `SELECT spend.*, state, checked_by,
           run.finished_at - run.started_at - input_wait_ms AS work_ms,
           EXISTS (SELECT 1 FROM runs AS earlier
             WHERE (earlier.task_id, earlier.step_index, earlier.step_id, earlier.iteration) =
               (run.task_id, run.step_index, run.step_id, run.iteration)
             AND earlier.attempt < run.attempt AND earlier.checked_by NOTNULL
           ) AS is_retry
         FROM spend INDEXED BY spend_by_time LEFT JOIN runs AS run ON run.id = run_id
         WHERE (spend.started_at, spend.id) > (?, ?) AND spender = 'task'
           AND (run_id ISNULL OR run.finished_at NOTNULL)
         ORDER BY spend.started_at, spend.id LIMIT ${PAGE_ROWS}`,
        after.started_at,
        after.id,
      );
      // Filtering in SQL would let one page read the whole history of the other projects.
      yield page.filter((attempt) => projectId === undefined || attempt.project_id === projectId);
      if (page.length < PAGE_ROWS) return;
      after = page.at(-1)!;
    }
  }
}
