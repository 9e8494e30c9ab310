import type { LiveRuns } from "../../runs/live.ts";
import { conflict, messageOf } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";
import { headBytes } from "../../base/text.ts";
import { after } from "../../base/timer.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openAttempts, subjectOf } from "../transition.ts";
import type { RunRecord } from "../../store/runs.ts";

const MAX_BYTES = 256;
const WINDOW_MS = 1_000;

interface Window {
  task: TaskRecord;
  timer: Disposable;
  latest?: string;
}

/** Steps' status messages. However chatty a step is, it costs one commit a second. */
export class StatusBoard {
  /** By run id. */
  readonly #windows = new Map<number, Window>();

  constructor(
    private readonly store: Store,
    private readonly live: LiveRuns,
    private readonly log: Logger,
  ) {}

  /** Gives the message as it will be stored. */
  set(task: TaskRecord, stepId: string, text: string): string {
    const run = openAttempts(this.store, task.id).find((run) => run.step_id === stepId);
    if (!run) {
      throw conflict(`step "${stepId}" of task ${task.id} is not running`, {
        details: { state: task.state },
      });
    }
    return this.#set(task, run, text);
  }

  /** For a message that came with a run's output. A chat's turn has none. */
  setOf(run: RunRecord, text: string): void {
    const task = run.task_id !== null && this.store.tasks.get(run.task_id);
    if (task) this.#set(task, run, text);
  }

  #set(task: TaskRecord, run: RunRecord, text: string): string {
    const message = oneLine(this.live.get(run.id)?.mask.text(text) ?? text);
    const window = this.#windows.get(run.id);
    if (window) window.latest = message;
    else this.#store(task, run.id, message);
    return message;
  }

  /** Stores what is still held back. */
  flush(): void {
    // Storing a message opens a new window, which this loop reaches in turn.
    for (const runId of this.#windows.keys()) this.#close(runId);
  }

  #store(task: TaskRecord, runId: number, message: string): void {
    const { store } = this;
    const run = store.runs.get(runId);
    if (!run || (run.status_message ?? "") === message) return;
    store.transaction(() => {
      store.runs.update(runId, { status_message: message || null });
      const payload = { task_id: task.id, step_id: run.step_id, message };
      store.events.append("task.status_changed", payload, subjectOf(task));
    });
    this.#windows.set(runId, { task, timer: after(WINDOW_MS, () => this.#close(runId)) });
  }

  #close(runId: number): void {
    const { task, timer, latest } = this.#windows.get(runId)!;
    timer[Symbol.dispose]();
    this.#windows.delete(runId);
    try {
      if (latest !== undefined) this.#store(task, runId, latest);
    } catch (error) {
      this.log.warn("cannot store a status message", { task: task.id, error: messageOf(error) });
    }
  }
}

function oneLine(text: string): string {
  const flat = text.replace(/[\t\n\v\f\r\u0085\u2028\u2029]/g, " ")
    .replace(/[\p{Cc}\p{Cs}\ufffd]/gu, "")
    .replace(/ {2,}/g, " ");
  return headBytes(flat.trim(), MAX_BYTES).trimEnd();
}
