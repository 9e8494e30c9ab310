import { releaseDailyHolds } from "./run/spending.ts";
import type { Background } from "../base/background.ts";
import { messageOf } from "../base/errors.ts";
import { Jobs } from "../base/jobs.ts";
import { after, paced } from "../base/timer.ts";
import { isShortOfFiles, SHORTAGE_MS } from "../process/open-files.ts";
import { Halt } from "../runs/clock.ts";
import { sweep } from "../runs/recovery.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { isSettled } from "../task/states.ts";
import { runAdmission } from "./run/admit.ts";
import type { Services } from "./services.ts";
import { transition } from "./transition.ts";
import { updateWaits } from "./dependencies/waits.ts";
import { Slots } from "./slots.ts";

/** Timers stand still while a machine sleeps, so a long hold is checked against the clock. */
const LONGEST_WAIT_MS = 60_000;
/** A sweep reads the whole process table, so tasks that end close together share one. */
const SWEEP_EVERY_MS = 200;
const WAIT_AFTER_FAULT_MS = 2_000;

/** Admits queued tasks, and knows which tasks still have processes to their name. */
export class Scheduler implements Background {
  /** By task: its admission, and then the ending of what its steps left running. */
  readonly #jobs = new Jobs<number>();
  #nextPass?: { at: number; timer: Disposable };
  #subscription?: Disposable;
  #admitting = false;
  #capsMayHaveRisen = false;
  readonly #sweepTurn = paced(SWEEP_EVERY_MS);

  readonly slots: Slots;

  constructor(private readonly services: Services) {
    this.slots = new Slots(services);
  }

  start(): void {
    this.#admitting = true;
    this.#subscription = this.services.store.events.subscribe((event) => {
      if (event.type === "task.status_changed" || event.type === "task.step_advanced") return;
      if (event.task_id) this.slots.forget(event.task_id);
      if (event.type === "task.state_changed" && isSettled(event.payload.to)) {
        this.#settled(event.task_id!);
      }
      this.wake();
    });
    this.onConfigChange();
  }

  onConfigChange(): void {
    this.#capsMayHaveRisen = true;
    this.slots.forget();
    this.wake();
  }

  /** Asks for a pass. It is never immediate, so a request is answered before its task moves on. */
  wake(inMs = 0): void {
    const at = performance.now() + inMs;
    if (!this.#admitting || (this.#nextPass && this.#nextPass.at <= at)) return;
    this.#nextPass?.timer[Symbol.dispose]();
    this.#nextPass = {
      at,
      timer: after(inMs, () => this.services.store.events.unasked(() => this.#pass())),
    };
  }

  /** Resolves once a task that is not running has no process left. */
  quiet(taskId: number): Promise<void> {
    return this.#jobs.idle(taskId);
  }

  /** Runs `job` after the task's earlier work. Until it ends, the task is not admitted or quiet. */
  occupy<T>(taskId: number, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.#jobs.run(taskId, job).finally(() => this.wake());
  }

  /** Ends the task's running steps, and resolves once it is back in the queue or at rest. */
  interrupt(taskId: number): Promise<void> {
    return this.#jobs.abort(taskId, new Halt("interrupted"));
  }

  /** Ends admission and every running step; their tasks go back to the queue. */
  async stop(): Promise<void> {
    this.#admitting = false;
    this.#nextPass?.timer[Symbol.dispose]();
    await this.#jobs.stop(new Halt("interrupted"));
    this.#subscription?.[Symbol.dispose]();
  }

  #pass(): void {
    const { store, log } = this.services;
    this.#nextPass = undefined;
    if (this.services.live.draining) return;
    try {
      if (this.#capsMayHaveRisen) releaseDailyHolds(this.services);
      this.#capsMayHaveRisen = false;
      for (const parent of store.tasks.inState("awaiting_children")) {
        if (isParentDue(store, parent)) transition(store, parent, "queued");
      }
      for (const task of store.tasks.queuedWithPause()) transition(store, task, "paused");
      updateWaits(store);
      if (isShortOfFiles(log)) return this.wake(SHORTAGE_MS);
      const now = Date.now();
      for (let task; (task = this.slots.next(now, this.#jobs.busy));) {
        // With no room to record how it ends, a task is better left in the queue.
        store.reserve.refill();
        const admitted = transition(store, task, "running");
        this.#start(task.id, (signal) => runAdmission(this.services, admitted, signal));
      }
      const holdEnd = store.tasks.nextHoldEnd(now);
      if (holdEnd !== undefined) this.wake(Math.min(holdEnd - now, LONGEST_WAIT_MS));
    } catch (error) {
      log.error("cannot admit tasks; trying again", { error: messageOf(error) });
      this.wake(WAIT_AFTER_FAULT_MS);
    }
  }

  /** A task that settles under a live admission was cancelled. */
  #settled(task_id: number): void {
    const { store } = this.services;
    this.#jobs.abort(task_id, new Halt("canceled"));
    this.#start(task_id, async () => {
      await this.#sweepTurn();
      await sweep(store, store.runs.marked({ task_id }));
    });
  }

  #start(taskId: number, job: (signal: AbortSignal) => Promise<void>): void {
    this.occupy(taskId, job).catch((error) => {
      this.services.log.error("task work failed", { task: taskId, error: messageOf(error) });
    });
  }
}

/** Whether a parent in `awaiting_children` has something to look at. */
export function isParentDue(store: Store, parent: TaskRecord): boolean {
  const descendants = store.tasks.descendants(parent.id);
  const settled = descendants.filter((task) => isSettled(task.state));
  if (settled.length === descendants.length) return true;
  const seen = parent.lane_progress?.settledSeen ?? Infinity;
  return settled.filter((task) => task.parent_task_id === parent.id).length > seen;
}
