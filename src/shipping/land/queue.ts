import type { Background } from "../../base/background.ts";
import { conflict, messageOf } from "../../base/errors.ts";
import { Jobs } from "../../base/jobs.ts";
import { after, delay } from "../../base/timer.ts";
import type { Body } from "../../contract/operations.ts";
import { archive } from "../../engine/actions/archive.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireTask } from "../../engine/lookup.ts";
import { Halt } from "../../runs/clock.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openWork } from "../../task/extra-work.ts";
import { claim, forgetArchive, noteOnClaim, type Outcome, release } from "./claim.ts";
import { withdrawn } from "./refusal.ts";
import { runLanding } from "./run.ts";
import { storeEdit } from "../../engine/actions/update.ts";
import type { Started } from "../../engine/tasks/create.ts";
import { isDueToLand } from "../../task/standing.ts";
import { landIfDue } from "./unreviewed.ts";

const RECOMMIT_MS = 1_000;

/**
 * Lands claimed tasks, one at a time for each base. The stored claims are the queue, so starting
 * after a crash is the same as going on.
 */
export class Landings implements Background {
  /** By task: its landing, and then its archive. */
  readonly #jobs = new Jobs<number>();
  /** The task that is being landed on each project's base. */
  readonly #active = new Map<string, number>();

  /** The tasks that are being claimed as they asked to land by themselves. */
  readonly #claiming = new Set<number>();
  #subscription?: Disposable;
  #nextLook?: Disposable;

  constructor(private readonly engine: Engine) {}

  start(): void {
    const { tasks, events } = this.engine.store;
    for (const task of tasks.toArchive()) this.#archiveIfAsked(task);
    this.#subscription = events.subscribe(({ type }) => {
      if (type.startsWith("task.") || type === "chat.closed") this.#lookSoon();
    });
    this.#advance();
    this.#lookSoon();
  }

  /** Their claims stay, for the next daemon. */
  stop(): Promise<void> {
    this.#subscription?.[Symbol.dispose]();
    this.#nextLook?.[Symbol.dispose]();
    return this.#jobs.stop(new Halt("interrupted"));
  }

  async request(id: number, request: Body<"task_land">): Promise<Started> {
    const claimed = await claim(this.engine, id, request);
    this.#advance();
    return claimed;
  }

  /** A landing that is at work ends a moment later, and lands if it is already moving the base. */
  cancel(id: number): TaskRecord {
    const { store } = this.engine;
    const task = requireTask(store, id);
    const claim = openWork(task, "landing");
    if (!claim && task.auto_land) return storeEdit(store, task, { auto_land: false }, ["land"]);
    if (!claim) {
      throw conflict(`task ${id} is not being landed`, { details: { state: task.state } });
    }
    if (claim.phase === "waiting" && !this.#active.values().some((active) => active === id)) {
      return release(store, id, { failure: withdrawn().failure });
    }
    const noted = noteOnClaim(store, id, { canceled: true });
    if (!claim.move) this.#jobs.abort(id, new Halt("canceled"));
    return noted;
  }

  #lookSoon(inMs = 0): void {
    if (this.#jobs.stopping.aborted) return;
    this.#nextLook ??= after(inMs, () => {
      this.#nextLook = undefined;
      for (const task of this.engine.store.tasks.toLand().filter(isDueToLand)) this.#claim(task);
    });
  }

  #claim(task: TaskRecord): void {
    if (this.#claiming.has(task.id)) return;
    this.#claiming.add(task.id);
    this.#start(task, async () => {
      try {
        await landIfDue(this.engine, task.id);
        this.#advance();
      } finally {
        this.#claiming.delete(task.id);
        this.#lookSoon(RECOMMIT_MS);
      }
    });
  }

  #advance(): void {
    if (this.#jobs.stopping.aborted || this.engine.live.draining) return;
    for (const task of this.engine.store.tasks.landing()) {
      const base = `${task.project_id} ${task.workspace.base_branch}`;
      if (this.#active.has(base)) continue;
      this.#active.set(base, task.id);
      this.#start(task, async (signal) => {
        await this.#land(task, signal);
        this.#active.delete(base);
        this.#advance();
      });
    }
  }

  async #land(task: TaskRecord, signal: AbortSignal): Promise<void> {
    const { stopping } = this.#jobs;
    // Whatever the task's steps left running could still be changing its files.
    await this.engine.scheduler.quiet(task.id);
    const outcome = await runLanding(this.engine, task, { signal, stopping });
    if (outcome) await this.#conclude(task.id, outcome);
  }

  /** The queue waits for as long as the outcome cannot be stored. */
  async #conclude(id: number, outcome: Outcome): Promise<void> {
    const { store, log } = this.engine;
    for (let tries = 0; tries === 0 || !this.#jobs.stopping.aborted; tries++) {
      try {
        return this.#archiveIfAsked(store.reserve.spendOn(() => release(store, id, outcome)));
      } catch (error) {
        if (tries === 0) log.error("cannot store a landing", { task: id, error: messageOf(error) });
        await delay(RECOMMIT_MS);
      }
    }
  }

  /** Beside the queue, which a slow teardown must not hold up. */
  #archiveIfAsked(task: TaskRecord): void {
    if (!task.landed?.archive || this.#jobs.stopping.aborted) return;
    const { store } = this.engine;
    this.#start(task, () =>
      archive(this.engine, task.id).finally(() => {
        forgetArchive(store, requireTask(store, task.id));
      }));
  }

  #start({ id }: TaskRecord, job: (signal: AbortSignal) => Promise<unknown>): void {
    this.engine.store.events.unasked(() => this.#jobs.run(id, job)).catch((error) => {
      this.engine.log.warn("cannot follow up a landing", { task: id, error: messageOf(error) });
    });
  }
}
