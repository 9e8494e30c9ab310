import { VincentError } from "../base/errors.ts";
import type { TranscriptRecord } from "../contract/records.ts";
import type { StepRun, TaskDetail } from "../contract/tasks/tasks.ts";
import { stateInSentence } from "../display/format.ts";
import { afterDone } from "../display/task/checked.ts";
import { holdLine, recordLines, runHeading, runOutcome } from "../display/task/run-lines.ts";
import { paint, type Text } from "../display/text.ts";
import type { Client } from "./client.ts";
import { TranscriptCursor } from "./transcript.ts";

interface Options {
  print(lines: Text[]): void;
  linesOf?(record: TranscriptRecord): Text[];
  /** Which runs to print. */
  includes(run: StepRun): boolean;
  /** Start each run this near its end, and skip there again when this far behind. */
  limits?: { tailBytes: number; mostRecords: number };
}

/** How much of a run has been printed. */
interface Progress {
  cursor: TranscriptCursor;
  status: string | null;
  closed: boolean;
}

/**
 * Prints a task as it runs. What is printed comes from the step runs and their transcripts, never
 * from events, so a slow terminal or a restart of the daemon loses and repeats nothing.
 */
export class RunFeed {
  readonly #client: Client;
  readonly #taskId: number;
  readonly #options: Options;
  readonly #runs = new Map<number, Progress>();
  readonly #lanes = new Map<number, string>();
  #hold: string | null = null;
  /** The run under whose heading the last line stands. */
  #speaking?: number;

  constructor(client: Client, taskId: number, options: Options) {
    this.#client = client;
    this.#taskId = taskId;
    this.#options = options;
  }

  /** Prints what is new since the last call. */
  async show(task: TaskDetail, signal: AbortSignal): Promise<void> {
    const runs = (task.steps ?? []).filter(this.#options.includes).sort((a, b) => a.id - b.id);
    for (const run of runs) await this.#showRun(task, run, signal);
    this.#showHold(task);
  }

  async #showRun(task: TaskDetail, run: StepRun, signal: AbortSignal): Promise<void> {
    const progress = this.#runs.get(run.id) ?? this.#begin(run);
    if (!progress.closed && run.step_type === "fan_out") await this.#showLanes(task, run);
    if (!progress.closed && run.transcript_path) await this.#showOutput(run, progress, signal);
    if (run.status_message && run.status_message !== progress.status) {
      // A step's last status may be stored after the step has ended.
      if (progress.closed) {
        this.#options.print([paint.yellow(`  » ${run.step_id}: ${run.status_message}`)]);
      } else this.#say(run, [paint.yellow(`» ${run.status_message}`)]);
    }
    progress.status = run.status_message;
    if (progress.closed || run.state === "running") return;
    this.#say(run, [runOutcome(run)]);
    progress.closed = true;
  }

  #begin(run: StepRun): Progress {
    const progress = { cursor: this.#cursor(run), status: null, closed: false };
    this.#runs.set(run.id, progress);
    this.#turnTo(run);
    return progress;
  }

  #cursor(run: StepRun): TranscriptCursor {
    const tail = this.#options.limits?.tailBytes;
    return new TranscriptCursor(this.#client, this.#taskId, run, { format: "normalized", tail });
  }

  async #showOutput(run: StepRun, progress: Progress, signal: AbortSignal): Promise<void> {
    const { linesOf = recordLines, limits } = this.#options;
    let room = limits?.mostRecords ?? Infinity;
    try {
      for await (const lines of progress.cursor.lines()) {
        signal.throwIfAborted();
        this.#say(run, lines.flatMap((line) => linesOf(JSON.parse(line))));
        if ((room -= lines.length) < 0) break;
      }
    } catch (error) {
      // The run is recorded a moment before its file is made.
      if (!(error instanceof VincentError && error.code === "not_found")) throw error;
    }
    if (room >= 0) return;
    this.#say(run, [paint.dim("… skipping to the newest output; the transcript has it all")]);
    progress.cursor = this.#cursor(run);
    await this.#showOutput(run, progress, signal);
  }

  async #showLanes(task: TaskDetail, run: StepRun): Promise<void> {
    for (const lane of await this.#client.call("task_list", { query: { parent_id: task.id } })) {
      if (lane.state === "queued" || this.#lanes.get(lane.id) === lane.state) continue;
      this.#lanes.set(lane.id, lane.state);
      const state = stateInSentence(lane);
      this.#say(run, [[
        `lane ${lane.lane_id} `,
        paint.dim(`(task ${lane.id}) `),
        state,
        afterDone(lane),
      ]]);
    }
  }

  #showHold(task: TaskDetail): void {
    if (task.admit_not_before && task.admit_not_before !== this.#hold) {
      this.#options.print([[
        "  ",
        holdLine(task.queued_reason, task.admit_not_before, task.queued_detail),
      ]]);
    }
    this.#hold = task.admit_not_before;
  }

  #say(run: StepRun, lines: Text[]): void {
    if (lines.length === 0) return;
    // Members of a parallel group take turns.
    if (this.#speaking !== run.id) this.#turnTo(run, paint.dim(" (continued)"));
    this.#options.print(lines.map((line) => ["  ", line]));
  }

  #turnTo(run: StepRun, remark?: Text): void {
    this.#speaking = run.id;
    this.#options.print(["", [runHeading(run), remark]]);
  }
}
