import type { SpendRecord } from "./spend.ts";
import type { Database } from "./database.ts";
import type { RunRecord } from "./runs.ts";

/** An entry of the ledger, with how its run went unless that has been deleted. */
export interface PastRun extends Omit<SpendRecord, "cost_incomplete"> {
  cost_incomplete: 0 | 1;
  /** The project's present name, or its last with a note that it is gone. */
  project: string;
  state: RunRecord["state"] | null;
  checked_by: RunRecord["checked_by"];
  /** Less the time that it waited for a person. */
  work_ms: number | null;
  /** 1 if an earlier attempt at the same step was checked. */
  is_retry: 0 | 1;
}

/** What statistics are asked of. `until` is the first moment that is left out. */
export interface Scope {
  since: number;
  until: number;
  project_id?: number;
}

const PAGE_ROWS = 1000;

/** What has been run, for statistics. */
export class History {
  constructor(private readonly db: Database) {}

  firstRunAt(): number | undefined {
    return this.db.column<number>("SELECT started_at FROM spend ORDER BY started_at LIMIT 1")[0];
  }

  /** Why tasks' attempts at any type of step failed, commonest first. */
  failures({ since, until, project_id }: Scope): { reason: string; count: number }[] {
    return this.db.all(
      `SELECT failure_reason AS reason, count(*) AS count FROM runs INDEXED BY runs_failed
       WHERE state = 'failed' AND task_id NOTNULL AND failure_reason NOTNULL
         AND started_at >= ?1 AND started_at < ?2
         AND (?3 ISNULL OR ?3 = (SELECT project_id FROM tasks WHERE id = task_id))
       GROUP BY reason ORDER BY count DESC, reason`,
      since,
      until,
      project_id ?? null,
    );
  }

  /** The ledger's entries, oldest first, a page at a time. */
  *runs({ since, until, project_id }: Scope): Generator<PastRun[]> {
    let after = { started_at: since, id: 0 };
    while (true) {
      const page = this.db.all<PastRun>(
        `SELECT spend.*, state, checked_by,
           coalesce((SELECT name FROM projects WHERE id = spend.project_id),
             project_name || ' (removed)') AS project,
           run.finished_at - run.started_at - input_wait_ms AS work_ms,
           EXISTS (SELECT 1 FROM runs AS earlier
             WHERE (earlier.task_id, earlier.step_index, earlier.step_id, earlier.iteration) =
               (run.task_id, run.step_index, run.step_id, run.iteration)
             AND earlier.attempt < run.attempt AND earlier.checked_by NOTNULL
           ) AS is_retry
         FROM spend INDEXED BY spend_by_time LEFT JOIN runs AS run ON run.id = run_id
         WHERE (spend.started_at, spend.id) > (?, ?) AND spend.started_at < ?
         ORDER BY spend.started_at, spend.id LIMIT ${PAGE_ROWS}`,
        after.started_at,
        after.id,
        until,
      );
      // Filtering in SQL would let one page read the whole history of the other projects.
      yield page.filter((run) => project_id === undefined || run.project_id === project_id);
      if (page.length < PAGE_ROWS) return;
      after = page.at(-1)!;
    }
  }
}
