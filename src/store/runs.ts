import type { StepRun } from "../contract/tasks/tasks.ts";
import type { LandReason } from "../task/landing.ts";
import type { BlockReason, Interruption } from "../task/reasons.ts";
import type { Database } from "./database.ts";
import { Table } from "./table.ts";
import { WITH_TREE } from "./tasks.ts";

export interface RunRecord extends Omit<StepRun, "started_at" | "finished_at"> {
  task_id: number;
  failure_reason: BlockReason | Interruption | LandReason | null;
  /** Why it failed, for a person. */
  failure_detail: string | null;
  /** What the next attempt is told. */
  failure_output: string | null;
  /** What later steps read, where that is more than the summary. */
  result: string | null;
  /** The worktree's files as its agent found them, where a check or `protect` needs to know. */
  tree_before: string | null;
  /** Whose check gave the attempt its verdict, if one did. */
  checked_by: "step" | "project" | null;
  /** Which adapter reads the transcript, whatever the configuration says by then. */
  adapter: string | null;
  /** In the environment of all the run's processes. Cleared once none can be left. */
  marker: string | null;
  container_id: string | null;
  process_identity: string | null;
  spawned_at: number | null;
  started_at: number;
  finished_at: number | null;
}

interface RunTotals {
  cost_usd: number | null;
  input_tokens: number;
  output_tokens: number;
  status_message: string | null;
}

export class Runs extends Table<RunRecord> {
  constructor(db: Database) {
    super(db, "step_runs", {
      prompt_override: "boolean",
      run_override: "boolean",
      input_truncated: "boolean",
    });
  }

  /** In the order they began. */
  ofTask(taskId: number): RunRecord[] {
    return this.select("WHERE task_id = ? ORDER BY id", taskId);
  }

  open(taskId: number): RunRecord[] {
    return this.select("WHERE task_id = ? AND state = 'running'", taskId);
  }

  openTeardowns(): RunRecord[] {
    return this.select("WHERE state = 'running' AND step_id = '__teardown'");
  }

  latestInLoop(taskId: number, stepIndex: number): RunRecord | undefined {
    return this.select(
      "WHERE task_id = ? AND step_index = ? AND iteration > 0 ORDER BY id DESC LIMIT 1",
      taskId,
      stepIndex,
    )[0];
  }

  /** The runs that may still have processes. */
  marked(taskId: number): RunRecord[] {
    return this.select("WHERE task_id = ? AND marker IS NOT NULL", taskId);
  }

  unmark(runs: readonly RunRecord[]): void {
    this.db.run(
      "UPDATE step_runs SET marker = NULL WHERE id IN (SELECT value FROM json_each(?))",
      JSON.stringify(runs.map((run) => run.id)),
    );
  }

  /** Drops all that could lead to a process. */
  forgetProcesses(): void {
    this.db.run(`UPDATE step_runs SET marker = NULL, process_identity = NULL, container_id = NULL
       WHERE marker NOTNULL`);
  }

  transcripts(): { id: number; task_id: number; transcript_path: string }[] {
    return this.db.all(
      "SELECT id, task_id, transcript_path FROM step_runs WHERE transcript_path IS NOT NULL",
    );
  }

  markedInSettledTasks(): RunRecord[] {
    return this.select(
      `INDEXED BY step_runs_marked WHERE marker IS NOT NULL
       AND (SELECT state FROM tasks WHERE id = task_id) IN ('done', 'aborted', 'archived')`,
    );
  }

  totals(taskId: number): RunTotals {
    return this.db.all<RunTotals>(
      `SELECT sum(cost_usd) AS cost_usd,
         coalesce(sum(input_tokens), 0) AS input_tokens,
         coalesce(sum(output_tokens), 0) AS output_tokens,
         (SELECT status_message FROM step_runs WHERE id =
           (SELECT max(id) FROM step_runs WHERE task_id = ?)) AS status_message
       FROM step_runs WHERE task_id = ?`,
      taskId,
      taskId,
    )[0]!;
  }

  /** What a task's descendants have spent; null if none has reported a cost. */
  costBelow(taskId: number): number | null {
    return this.db.column<number | null>(
      `${WITH_TREE} SELECT sum(cost_usd) FROM tree CROSS JOIN step_runs ON task_id = tree.id
       WHERE depth > 0`,
      taskId,
    )[0] ?? null;
  }
}
