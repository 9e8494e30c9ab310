import type { Background } from "../../base/background.ts";
import { conflict, messageOf } from "../../base/errors.ts";
import { Jobs } from "../../base/jobs.ts";
import { after } from "../../base/timer.ts";
import type { Backup, BackupProgress, BackupStatus } from "../../contract/maintenance/backup.ts";
import type { Body, Output } from "../../contract/operations.ts";
import type { Engine } from "../../engine/engine.ts";
import { importTask } from "../import.ts";
import { Retention } from "../retention.ts";
import { createBackup } from "./create.ts";
import { Schedule } from "./schedule.ts";
import { clearStaging } from "./staging.ts";
import { backupDir } from "./status.ts";

/** Timers stand still while a machine sleeps, so what is due is asked of the clock this often. */
const CHECK_MS = 60_000;

/** A daemon's work with archives and old transcripts, one job at a time. */
export class Backups implements Background {
  progress: BackupProgress | null = null;
  readonly #jobs = new Jobs<"all">();
  readonly #schedule: Schedule;
  readonly #retention: Retention;
  #timer?: Disposable;

  constructor(private readonly engine: Engine) {
    const { dirs, log, config } = engine;
    this.#retention = new Retention(engine);
    this.#schedule = new Schedule({
      dirs,
      log,
      settings: () => config().backup,
      now: Date.now,
      write: (path) => this.#write(path, this.#jobs.stopping),
    });
  }

  start(): void {
    const { dirs, config } = this.engine;
    for (const parent of [backupDir(dirs, config().backup), dirs.data, dirs.config]) {
      this.#inBackground("clear unfinished backups", () => clearStaging(parent));
    }
    this.#check();
  }

  onConfigChange(): void {
    this.#check();
  }

  status(): Promise<BackupStatus> {
    return this.#schedule.status();
  }

  create(path: string): Promise<Backup> {
    return this.#enqueue((signal) => this.#write(path, signal));
  }

  import(request: Body<"task_import">): Promise<Output<"task_import">> {
    return this.#enqueue((signal) => importTask(this.engine, request, signal));
  }

  /** Abandons the job in hand, and waits for it to clear up. */
  async stop(): Promise<void> {
    this.#timer?.[Symbol.dispose]();
    await this.#jobs.stop(conflict("the daemon is stopping"));
  }

  /** Does whatever is due, now and each minute from now. */
  #check(): void {
    if (this.#jobs.stopping.aborted) return;
    this.#timer?.[Symbol.dispose]();
    this.#timer = after(CHECK_MS, () => this.#check());
    this.#inBackground("delete old transcripts", () => this.#retention.check(Date.now()));
    this.#inBackground("check the backup schedule", () => this.#schedule.check());
  }

  async #write(path: string, signal: AbortSignal): Promise<Backup> {
    const { dirs, log } = this.engine;
    const onProgress = (progress: BackupProgress) => this.progress = progress;
    const backup = await createBackup(dirs, path, { signal, onProgress })
      .finally(() => this.progress = null);
    for (const warning of backup.warnings ?? []) log.warn(warning);
    log.info("wrote a backup", { path, bytes: backup.bytes });
    return backup;
  }

  #enqueue<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.#jobs.run("all", (signal) => {
      signal.throwIfAborted();
      return job(signal);
    });
  }

  #inBackground(action: string, job: () => Promise<void>): void {
    this.#enqueue(job).catch((error) => {
      if (this.#jobs.stopping.aborted) return;
      this.engine.log.warn(`cannot ${action}`, { error: messageOf(error) });
    });
  }
}
