import { messageOf } from "../../base/errors.ts";
import type { KeyedLock } from "../../base/lock.ts";
import { after, delay } from "../../base/timer.ts";
import type { Engine } from "../../engine/engine.ts";
import { GitHubError } from "../../github/errors.ts";
import { Stop } from "../../process/supervise.ts";
import { cursorOwner, type Trigger, type TriggerEvent } from "../file/model.ts";
import { deliver, type Delivered, type DeliveryOptions, writeDeferred } from "./deliver.ts";
import { nextRelease } from "./holding.ts";
import type { Send } from "./request.ts";

/** The most requests that one pass over a command or GitHub sends. */
export const PASS_CAP = 20;
const EVENTS_PER_COMMIT = 500;
const OUTAGE_RECHECK_MS = 60_000;

/** What all armed triggers share. */
export interface Workplace {
  engine: Engine;
  send: Send;
  /** By trigger id: a verdict holds only while no other event of its trigger is being sent. */
  deliveries: KeyedLock<string>;
  /** The triggers whose backlog has been logged. */
  warned: Set<string>;
}

/** One version of a trigger file, for as long as it is armed. */
export class Armed {
  readonly #stop = new AbortController();
  readonly signal = this.#stop.signal;
  readonly engine: Engine;
  #recheck?: Disposable;

  /** `isNews` says that it was not armed before, so that its first pass is announced. */
  constructor(
    private readonly workplace: Workplace,
    readonly trigger: Trigger,
    readonly version: string,
    private isNews: boolean,
  ) {
    this.engine = workplace.engine;
  }

  /** A delivery under way is finished; no other begins. */
  disarm(): void {
    this.#stop.abort(new Stop(1000));
    this.#recheck?.[Symbol.dispose]();
  }

  cursor<Cursor>(): Cursor | undefined {
    return this.engine.store.triggerStates.cursor(cursorOwner(this.trigger));
  }

  seed(cursor: unknown): void {
    if (!this.signal.aborted) {
      this.engine.store.triggerStates.seed(cursorOwner(this.trigger), cursor);
    }
  }

  advance(cursor: unknown): void {
    this.engine.store.triggerStates.advance(cursorOwner(this.trigger), cursor);
  }

  /** Undefined if the trigger was disarmed while the event waited its turn. */
  async deliver(event: TriggerEvent, options?: DeliveryOptions): Promise<Delivered | undefined> {
    const delivered = await this.#inTurn(() => deliver(this.#post, this.trigger, event, options));
    if (delivered?.judgement.outcome === "queued") this.release();
    return delivered;
  }

  /**
   * Delivers events in order until the cap is reached, and tells whether it got through all. An
   * outage at GitHub fails the pass, so that the next begins with the event that met it.
   */
  async deliverBatch<Entry extends { event: TriggerEvent }>(
    entries: readonly Entry[],
    settle: (entry: Entry) => void,
  ): Promise<boolean> {
    const deferred: (() => void)[] = [];
    let sent = 0;
    try {
      for (const [index, entry] of entries.entries()) {
        if (sent === PASS_CAP) {
          this.#warnOfBacklog(entries.length - index);
          return false;
        }
        const options = { settle: () => settle(entry), canWait: true, deferred };
        const delivered = await this.deliver(entry.event, options);
        if (!delivered) return false;
        if (delivered.outage) throw delivered.outage;
        if (delivered.sent) sent++;
        if (deferred.length === EVENTS_PER_COMMIT) writeDeferred(this.engine.store, deferred);
        // Judging never waits, so a long feed would otherwise keep the daemon from answering.
        if (index % 50 === 49) await delay(0);
      }
    } finally {
      writeDeferred(this.engine.store, deferred);
    }
    return !this.signal.aborted;
  }

  /** Starts delivering the held events whose groups are free. */
  release(): void {
    const { store, log } = this.engine;
    this.#inTurn(async () => {
      for (let next; !this.signal.aborted && (next = nextRelease(store, this.trigger));) {
        const { event, group, settle } = next;
        const options = { releasedFrom: group, settle, canWait: true };
        const { outage } = await deliver(this.#post, this.trigger, event, options);
        if (outage) return this.#releaseLater();
      }
    }).catch((error) => {
      log.error("cannot release a held event", {
        trigger: this.trigger.id,
        error: messageOf(error),
      });
    });
  }

  /** Runs one pass over the source and records how it went. Never throws. */
  async pass(work: () => void | Promise<void>): Promise<void> {
    const trigger = this.trigger.id;
    const error = await Promise.try(work).then(() => null, passFault);
    if (this.signal.aborted) return;
    try {
      this.#recordHealth(error);
    } catch (cause) {
      this.engine.log.error("cannot record a trigger's pass", { trigger, error: messageOf(cause) });
    }
  }

  #releaseLater(): void {
    this.#recheck?.[Symbol.dispose]();
    if (!this.signal.aborted) this.#recheck = after(OUTAGE_RECHECK_MS, () => this.release());
  }

  #recordHealth(error: string | null): void {
    const { store, log } = this.engine;
    const trigger_id = this.trigger.id;
    const before = store.triggerStates.health(trigger_id);
    const ok = error === null;
    if (!ok && error !== before?.error) {
      log.warn("a trigger's poll failed", { trigger: trigger_id, error });
    }
    store.transaction(() => {
      store.triggerStates.saveHealth(trigger_id, { polled_at: Date.now(), error });
      if (before && (before.error === null) === ok && !this.isNews) return;
      store.events.append("trigger.poll_changed", { trigger_id, ok, error: error ?? "" });
    });
    this.isNews = false;
  }

  get #post() {
    return { store: this.engine.store, send: this.workplace.send };
  }

  #inTurn<T>(job: () => Promise<T>): Promise<T | undefined> {
    const { deliveries } = this.workplace;
    return deliveries.run(this.trigger.id, () => this.signal.aborted ? undefined : job());
  }

  #warnOfBacklog(waiting: number): void {
    const trigger = this.trigger.id;
    if (this.workplace.warned.has(trigger)) return;
    this.workplace.warned.add(trigger);
    const message = `a pass sends at most ${PASS_CAP} requests; the next takes the rest`;
    this.engine.log.warn(message, { trigger, waiting });
  }
}

export function passFault(error: unknown): string {
  return error instanceof GitHubError ? `${error.reason}: ${error.message}` : messageOf(error);
}
