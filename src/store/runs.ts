import { join } from "node:path";
import type { StepRun } from "../contract/tasks/tasks.ts";
import type { LandReason } from "../task/landing.ts";
import type { BlockReason, Interruption } from "../task/reasons.ts";
import type { RunKind } from "../task/states.ts";
import type { Database } from "./database.ts";
import { Table } from "./table.ts";
import { WITH_TREE } from "./tasks.ts";

/**
 * A turn's number is its `attempt`, and its message its `rendered_prompt`. A chat's runs have no
 * step.
 */
export interface RunRecord extends Omit<StepRun, "kind" | "started_at" | "finished_at"> {
  kind: RunKind;
  task_id: number | null;
  chat_id: number | null;
  /** The id that clients know a turn by, if it had one before it was a run. */
  former_id: number | null;
  failure_reason: BlockReason | Interruption | LandReason | "session_lost" | null;
  /** Why it failed, for a person. */
  failure_detail: string | null;
  /** What the next attempt is told. */
  failure_output: string | null;
  /** What later steps read, where that is more than the summary. */
  result: string | null;
  /** The worktree's files as its agent found them, where a check or `protect` needs to know. */
  tree_before: string | null;
  /** The workspace's checkpoints from either side of its work. */
  checkpoint_before: string | null;
  checkpoint_after: string | null;
  /** Whose check gave the attempt its verdict, if one did. */
  checked_by: "step" | "project" | null;
  /** `transcript_path`, from the folder of transcripts and with a forward slash. */
  transcript: string | null;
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

export function turnId({ id, former_id }: RunRecord): number {
  return former_id ?? id;
}

/** A task or a chat. A run and a workspace each name theirs this way. */
export type Owner = Partial<Pick<RunRecord, "task_id" | "chat_id">>;

type Cost = Pick<RunRecord, "cost_usd" | "cost_incomplete">;

interface RunTotals extends Cost {
  input_tokens: number;
  output_tokens: number;
  status_message: string | null;
}

export class Runs extends Table<RunRecord> {
  constructor(db: Database, transcripts: string) {
    super(db, "runs", {
      prompt_override: "boolean",
      run_override: "boolean",
      input_truncated: "boolean",
      cost_incomplete: "boolean",
      rewound: "boolean",
      transcript_path: ({ transcript }) => transcript && join(transcripts, transcript),
    });
  }

  /** In the order they began. */
  ofTask(taskId: number): RunRecord[] {
    return this.select("WHERE task_id = ? ORDER BY id", taskId);
  }

  /** The same, less those that a rewind has taken back. */
  standing(taskId: number): RunRecord[] {
    return this.ofTask(taskId).filter(({ rewound }) => !rewound);
  }

  /** A chat's runs of one kind, in the order they began. */
  ofChat(chatId: number, kind: RunKind = "turn"): RunRecord[] {
    return this.select("WHERE chat_id = ? AND kind = ? ORDER BY attempt", chatId, kind);
  }

  turn(chatId: number, seq: number): RunRecord | undefined {
    return this.select("WHERE chat_id = ? AND kind = 'turn' AND attempt = ?", chatId, seq)[0];
  }

  latestTurn(chatId: number): RunRecord | undefined {
    return this.select(
      "WHERE chat_id = ? AND kind = 'turn' ORDER BY attempt DESC LIMIT 1",
      chatId,
    )[0];
  }

  nextAttempt(taskId: number, stepIndex: number, stepId: string): number {
    return this.db.column<number>(
      `SELECT coalesce(max(attempt), 0) + 1 FROM runs
       WHERE task_id = ? AND step_index = ? AND step_id = ?`,
      taskId,
      stepIndex,
      stepId,
    )[0]!;
  }

  open(taskId: number): RunRecord[] {
    return this.select("INDEXED BY runs_open WHERE task_id = ? AND state = 'running'", taskId);
  }

  /** Every open run that needs a process, less a step's whose task cannot have been running it. */
  executing(): RunRecord[] {
    return this.select(
      `INDEXED BY runs_open WHERE state = 'running' AND step_type IN ('agent', 'command') AND
         (kind <> 'step' OR
           (SELECT state FROM tasks WHERE id = task_id) IN ('running', 'awaiting_input'))`,
    );
  }

  latestInLoop(taskId: number, stepIndex: number): RunRecord | undefined {
    return this.select(
      "WHERE task_id = ? AND step_index = ? AND iteration > 0 AND NOT rewound ORDER BY id DESC LIMIT 1",
      taskId,
      stepIndex,
    )[0];
  }

  /** The runs that may still have processes. */
  marked({ task_id = null, chat_id = null }: Owner): RunRecord[] {
    return this.select(
      "INDEXED BY runs_marked WHERE task_id IS ? AND chat_id IS ? AND marker NOTNULL",
      task_id,
      chat_id,
    );
  }

  /** The same, of every owner that has ended. */
  markedOfEnded(): RunRecord[] {
    return this.select(
      `INDEXED BY runs_marked WHERE marker NOTNULL AND (
         (SELECT state FROM tasks WHERE id = task_id) IN ('done', 'aborted', 'archived') OR
         (SELECT state FROM chats WHERE id = chat_id) IN ('archived', 'handed_off', 'closed'))`,
    );
  }

  unmark(runs: readonly RunRecord[]): void {
    this.db.run(
      "UPDATE runs SET marker = NULL WHERE id IN (SELECT value FROM json_each(?))",
      JSON.stringify(runs.map((run) => run.id)),
    );
  }

  /** Drops all that could lead to a process. */
  forgetProcesses(): void {
    this.db.run(`UPDATE runs SET marker = NULL, process_identity = NULL, container_id = NULL
      WHERE marker NOTNULL`);
  }

  transcripts(): string[] {
    return this.db.column("SELECT transcript FROM runs WHERE transcript NOTNULL");
  }

  totals(taskId: number): RunTotals {
    const totals = this.db.all<RunTotals>(
      `SELECT sum(cost_usd) AS cost_usd, max(cost_incomplete) AS cost_incomplete,
         coalesce(sum(input_tokens), 0) AS input_tokens,
         coalesce(sum(output_tokens), 0) AS output_tokens,
         (SELECT status_message FROM runs WHERE id =
           (SELECT max(id) FROM runs WHERE task_id = ?)) AS status_message
       FROM runs WHERE task_id = ?`,
      taskId,
      taskId,
    )[0]!;
    return { ...totals, cost_incomplete: Boolean(totals.cost_incomplete) };
  }

  /** The agent that last worked on a task, and how its last final message begins. */
  lastWord(taskId: number): { agent: string | null; opening: string | null } {
    const latest = (column: string, term: string) =>
      `(SELECT ${column} FROM runs WHERE id = (SELECT max(id) FROM runs
         WHERE task_id = ?1 AND agent NOTNULL AND kind <> 'resolver' AND NOT rewound AND ${term}))`;
    return this.db.all<{ agent: string | null; opening: string | null }>(
      `SELECT ${latest("agent", "true")} AS agent,
         ${latest("substr(result, 1, 1000)", "result <> ''")} AS opening`,
      taskId,
    )[0]!;
  }

  /** What a task's descendants have spent; null if none has reported a cost. */
  costBelow(taskId: number): Cost {
    return this.#costFrom(taskId, 1);
  }

  /** The same, with what the task itself has. */
  costOfTree(taskId: number): Cost {
    return this.#costFrom(taskId, 0);
  }

  #costFrom(taskId: number, depth: number): Cost {
    const { cost_usd, cost_incomplete } = this.db.all<Cost>(
      `${WITH_TREE} SELECT sum(cost_usd) AS cost_usd, max(cost_incomplete) AS cost_incomplete
       FROM tree CROSS JOIN runs ON task_id = tree.id WHERE depth >= ?`,
      taskId,
      depth,
    )[0]!;
    return { cost_usd, cost_incomplete: Boolean(cost_incomplete) };
  }
}
