import type { Database } from "./database.ts";
import type { RunRecord } from "./runs.ts";

type Column =
  | "id"
  | "state"
  | "agent"
  | "model"
  | "failure_reason"
  | "checked_by"
  | "cost_usd"
  | "input_tokens"
  | "output_tokens"
  | "input_wait_ms"
  | "started_at";

export interface PastAttempt extends Pick<RunRecord, Column> {
  finished_at: number;
  workflow: string;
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
    return this.db.column<number | null>(
      "SELECT min(started_at) FROM runs WHERE task_id NOTNULL AND (agent NOTNULL OR state = 'failed')",
    )[0] ?? undefined;
  }

  /** What the ended turns of subagents, or of all other chats, add up to. */
  turnTotals(of: "chats" | "subagents", since: number, projectId?: number): TurnTotals {
    return this.db.all<TurnTotals>(
      `SELECT count(*) AS turns, round(sum(cost_usd), 8) AS cost_usd,
         count(*) - count(cost_usd) AS cost_unknown,
         total(input_tokens) AS input_tokens, total(output_tokens) AS output_tokens
       FROM runs INDEXED BY runs_turns_counted JOIN chats ON chats.id = chat_id
       WHERE started_at >= ? AND kind = 'turn' AND finished_at NOTNULL
         AND project_id = coalesce(?, project_id)
         AND chat_id ${of === "subagents" ? "IN" : "NOT IN"} (SELECT id FROM subagents)`,
      since,
      projectId ?? null,
    )[0]!;
  }

  /** The ended attempts that ran an agent or failed, oldest first, a page at a time. */
  *attempts(since: number, projectId?: number): Generator<PastAttempt[]> {
    let after = { started_at: since, id: 0 };
    while (true) {
      const page = this.db.all<PastAttempt & { project_id: number }>(
        `SELECT run.id, run.state, agent, model, failure_reason, checked_by, cost_usd, input_tokens,
           output_tokens, input_wait_ms, run.started_at, run.finished_at, workflow, project_id,
           EXISTS (SELECT 1 FROM runs AS earlier
             WHERE (earlier.task_id, earlier.step_index, earlier.step_id, earlier.iteration) =
               (run.task_id, run.step_index, run.step_id, run.iteration)
             AND earlier.attempt < run.attempt AND earlier.checked_by NOTNULL
           ) AS is_retry
         FROM runs AS run INDEXED BY runs_counted JOIN tasks ON tasks.id = run.task_id
         WHERE run.task_id NOTNULL AND (agent NOTNULL OR run.state = 'failed')
           AND (run.started_at, run.id) > (?, ?)
           AND run.finished_at NOTNULL
         ORDER BY run.started_at, run.id LIMIT ${PAGE_ROWS}`,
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
