import { after } from "../../base/timer.ts";
import { DaemonUnreachable } from "../../client/client.ts";
import type { View } from "./view.ts";

/** Between loads, so that a storm of events costs the daemon little. */
const BREATH_MS = 30;
const RETRY_MS = 3000;

/** An open view, and the loading of it: one load at a time, and one more for what came meanwhile. */
export class Layer {
  loaded: boolean;
  /** Why the last load failed. */
  failure: unknown;
  readonly #closed = new AbortController();
  readonly #changed: () => void;
  #running: Promise<void> = Promise.resolve();
  #waiting?: Promise<void>;
  #timer?: Disposable;
  #soon = false;
  #covered = false;

  constructor(readonly view: View, changed: () => void) {
    this.loaded = !view.load;
    this.#changed = changed;
  }

  /** Resolves once a load that began after this call has ended. */
  load(): Promise<void> {
    this.#covered = false;
    return this.#waiting ??= this.#running = this.#running.then(() => {
      this.#waiting = undefined;
      return this.#fetch();
    });
  }

  loadSoon(): void {
    if (!this.#covered && !this.#soon) this.#schedule(BREATH_MS);
  }

  cover(): void {
    this.#covered = true;
    this.#cancelTimer();
  }

  close(): void {
    this.cover();
    this.#closed.abort();
  }

  #schedule(ms: number): void {
    this.#cancelTimer();
    this.#soon = ms === BREATH_MS;
    this.#timer = after(ms, () => this.load());
  }

  #cancelTimer(): void {
    this.#timer?.[Symbol.dispose]();
    this.#soon = false;
  }

  async #fetch(): Promise<void> {
    // A view that was closed to open another uncovers this one only for a moment.
    if (this.#covered) return;
    this.#cancelTimer();
    const { signal } = this.#closed;
    let hasFailed = false;
    try {
      await this.view.load?.(signal);
      this.loaded = true;
      this.failure = undefined;
    } catch (error) {
      hasFailed = true;
      // The core tells of a lost daemon, and loads again when it is back.
      if (!(error instanceof DaemonUnreachable)) this.failure = error;
    }
    if (signal.aborted) return;
    this.#changed();
    const everyMs = hasFailed ? RETRY_MS : this.view.everyMs;
    if (everyMs && !this.#covered && !this.#soon) this.#schedule(everyMs);
  }
}
