import type { Background } from "../base/background.ts";
import { HOUR_MS } from "../base/duration.ts";
import { messageOf } from "../base/errors.ts";
import { KeyedLock } from "../base/lock.ts";
import { delay } from "../base/timer.ts";
import { paths } from "../config/dirs.ts";
import { watchDirectory } from "../config/watch.ts";
import type { DurableEvent } from "../contract/events.ts";
import type { Engine } from "../engine/engine.ts";
import { isSettled } from "../task/states.ts";
import { formatFindings } from "../workflow/finding.ts";
import { isGitHub } from "./file/model.ts";
import { type TriggerFile, TriggerFiles } from "./files.ts";
import { Armed, type Workplace } from "./run/armed.ts";
import { commandPass } from "./run/command-pass.ts";
import { githubPasses } from "./run/github-pass.ts";
import { supersede } from "./run/holding.ts";
import type { Send } from "./run/request.ts";
import { schedulePass } from "./run/schedule-pass.ts";
import { disarmedReason } from "./view.ts";

const KEPT_MS = 30 * 24 * HOUR_MS;
const CLOCK_CHECK_MS = 1000;
/** GitHub triggers take their passes together, under a key that is no trigger's id. */
const GITHUB = ":github";

/** Keeps the triggers that are running in step with their files and the two switches. */
export class Triggers implements Background {
  readonly triggerFiles: TriggerFiles;
  readonly #workplace: Workplace;
  readonly #armed = new Map<string, Armed>();
  /** By trigger id, so that the pass of an edited file waits for that of its last version. */
  readonly #passes = new KeyedLock<string>();
  readonly #resources = new DisposableStack();
  /** The version of each file at the last look; undefined before the first. */
  #versions?: Map<string, string>;

  constructor(readonly engine: Engine, readonly send: Send) {
    this.triggerFiles = new TriggerFiles(paths(engine.dirs).triggers, engine.log);
    this.#workplace = { engine, send, deliveries: new KeyedLock(), warned: new Set() };
  }

  start(): void {
    const { store, githubTick } = this.engine;
    this.#resources.use(watchDirectory(this.triggerFiles.dir, () => this.refresh()));
    this.#resources.use(store.events.subscribe((event) => this.#hear(event)));
    this.#resources.use(githubTick.onTick(() => this.#pollGitHub(() => true)));
    this.#resources.adopt(setInterval(() => this.#prune(), HOUR_MS), clearInterval);
    this.#prune();
    this.refresh();
  }

  /** The files as they are now, having armed and disarmed to match. */
  refresh(): TriggerFile[] {
    const files = this.triggerFiles.list();
    if (this.#resources.disposed) return files;
    const enabled = this.engine.config().triggers.enabled;
    const due = files.filter((file) => !disarmedReason(file, enabled));
    const before = new Map(this.#armed);
    for (const [id, armed] of before) {
      if (due.some((file) => file.id === id && file.version === armed.version)) continue;
      armed.disarm();
      this.#armed.delete(id);
    }
    this.#guarded(() => this.#forgetSwitchedOff(files, enabled));
    const fresh = due.filter(({ id }) => !this.#armed.has(id))
      .map((file) => this.#arm(file, this.#versions !== undefined && !before.has(file.id)));
    // Left to the next tick, the seed would swallow whatever happened until then.
    if (fresh.length > 0) this.#pollGitHub((armed) => fresh.includes(armed) && !armed.cursor());
    this.#logInvalid(files);
    return files;
  }

  onConfigChange(): void {
    this.refresh();
    // With no tick to come, a pass now is the only one that can report why.
    const { enabled, poll_interval } = this.engine.config().github;
    if (!enabled || poll_interval === 0) this.#pollGitHub(() => true);
  }

  armed(id: string): Armed | undefined {
    return this.#armed.get(id);
  }

  /** Resolves once no pass or delivery is under way. Cursors stay, for the next daemon. */
  async stop(): Promise<void> {
    this.#resources.dispose();
    for (const armed of this.#armed.values()) armed.disarm();
    this.#armed.clear();
    await this.#passes.runAlone(() => this.#workplace.deliveries.runAlone(() => Promise.resolve()));
  }

  #arm({ id, trigger, version }: TriggerFile, isNews: boolean): Armed {
    const armed = new Armed(this.#workplace, trigger!, version, isNews);
    const { source } = armed.trigger;
    this.#armed.set(id, armed);
    this.engine.log.info("trigger armed", { trigger: id });
    armed.release();
    if (source.type === "command") {
      const backlog = new Set<string>();
      this.#repeat(armed, source.poll_interval, () => commandPass(armed, source, backlog));
    } else if (source.type === "schedule") {
      this.#repeat(armed, CLOCK_CHECK_MS, () => schedulePass(armed, source));
    }
    return armed;
  }

  async #repeat({ trigger, signal }: Armed, intervalMs: number, pass: () => Promise<void>) {
    while (!signal.aborted) {
      await this.#inPass(trigger.id, () => signal.aborted ? Promise.resolve() : pass());
      await delay(intervalMs, signal);
    }
  }

  #pollGitHub(chosen: (armed: Armed) => boolean): Promise<void> {
    return this.#inPass(GITHUB, () => {
      const watchers = [...this.#armed.values()].filter(({ trigger }) => isGitHub(trigger.source));
      return githubPasses(this.engine, watchers.filter(chosen));
    });
  }

  #inPass(key: string, pass: () => Promise<void>): Promise<void> {
    return this.#passes.run(key, pass).catch((error) => this.#logFault(error));
  }

  #hear(event: DurableEvent): void {
    const mayFree = event.type === "task.state_changed"
      ? isSettled(event.payload.to)
      : event.type === "project.deleted";
    if (mayFree) this.#armed.forEach((armed) => armed.release());
  }

  /** A file that is merely invalid keeps its place, so that a slip in editing loses no event. */
  #forgetSwitchedOff(files: TriggerFile[], enabled: boolean): void {
    const { store } = this.engine;
    for (const id of new Set([...store.triggerStates.triggerIds(), ...store.held.triggerIds()])) {
      const file = files.find((file) => file.id === id);
      const isOff = file ? file.trigger?.enabled === false : this.triggerFiles.isDeleted(id);
      if (enabled && !isOff) continue;
      store.transaction(() => {
        store.triggerStates.drop(id);
        supersede(store, store.held.of(id), "the trigger was switched off or deleted");
      });
    }
  }

  #logInvalid(files: TriggerFile[]): void {
    for (const { id, file, version, errors } of files) {
      if (errors.length === 0 || this.#versions?.get(id) === version) continue;
      this.engine.log.warn("invalid trigger", { file, errors: formatFindings(errors) });
    }
    this.#versions = new Map(files.map(({ id, version }) => [id, version]));
  }

  #prune(): void {
    const { ledger, held } = this.engine.store;
    this.#guarded(() => [ledger, held].forEach((table) => table.prune(Date.now() - KEPT_MS)));
  }

  /** A full disk must not bring the daemon down from a timer or a watcher. */
  #guarded(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.#logFault(error);
    }
  }

  #logFault(error: unknown): void {
    this.engine.log.error("cannot keep the triggers' records", { error: messageOf(error) });
  }
}
