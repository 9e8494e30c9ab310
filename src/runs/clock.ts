import { formatDuration } from "../base/duration.ts";
import { conflict } from "../base/errors.ts";
import { deadline } from "../base/timer.ts";
import { Stop } from "../process/supervise.ts";
import type { TimeLimit } from "../process/supervision.ts";

/** Ends work from outside: it was cancelled, or the daemon is stopping. */
export class Halt extends Stop {
  constructor(readonly reason: "canceled" | "interrupted") {
    super(reason === "canceled" ? 10_000 : 15_000);
  }
}

/** A time limit ran out. */
export class Expiry extends Stop {
  constructor(readonly reason: "timeout" | "input_timeout", readonly detail: string) {
    super(5_000);
  }
}

export function timeoutOf(what: string, ms: number): Expiry {
  return new Expiry("timeout", `${what} ran past its timeout of ${formatDuration(ms)}.`);
}

/** A signal that aborts with its parents or when a limit runs out. Disposal leaves nothing armed. */
export class Clock implements Disposable {
  readonly #abort = new AbortController();
  readonly #cleanup = new DisposableStack();

  constructor(...parents: AbortSignal[]) {
    for (const parent of parents) {
      const follow = () => this.#abort.abort(parent.reason);
      if (parent.aborted) follow();
      parent.addEventListener("abort", follow);
      this.#cleanup.defer(() => parent.removeEventListener("abort", follow));
    }
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  end(reason: Stop): void {
    this.#abort.abort(reason);
  }

  /** Starts a countdown to `expiry`. */
  limit(ms: number, expiry: Expiry): Countdown {
    return this.#cleanup.use(new Countdown(ms, () => this.#abort.abort(expiry)));
  }

  [Symbol.dispose](): void {
    this.#cleanup.dispose();
  }
}

export class Countdown implements TimeLimit, Disposable {
  onChange?: () => void;
  #isHeld = false;
  #hasRunOut = false;
  #left: number;
  #disposed = false;
  #running?: { since: number; timer: Disposable };

  constructor(readonly ms: number, readonly expire: () => void) {
    this.#left = ms;
    this.resume();
  }

  get leftMs(): number {
    return this.#running ? this.#left - (performance.now() - this.#running.since) : Infinity;
  }

  hold(isHeld: boolean): void {
    this.#isHeld = isHeld;
    if (!isHeld && this.#hasRunOut) this.expire();
  }

  pause(): void {
    if (!this.#running) return;
    this.#left -= performance.now() - this.#running.since;
    this.#running.timer[Symbol.dispose]();
    this.#running = undefined;
    this.#hasRunOut = false;
    this.onChange?.();
  }

  resume(): void {
    if (this.#disposed || this.#running) return;
    const timer = deadline(this.#left, () => {
      this.#hasRunOut = true;
      this.hold(this.#isHeld);
    });
    this.#running = { since: performance.now(), timer };
    this.onChange?.();
  }

  /** Gives back the full time, running or paused as before. */
  rewind(): void {
    const wasRunning = this.#running;
    this.pause();
    this.#left = this.ms;
    if (wasRunning) this.resume();
  }

  [Symbol.dispose](): void {
    this.pause();
    this.#disposed = true;
  }
}

/** For work that a request waits on: if a stop or a cancel ends it, says so in place of `Halt`. */
export function refuseIfHalted(error: unknown): never {
  if (!(error instanceof Halt)) throw error;
  if (error.reason === "canceled") throw conflict("it was cancelled meanwhile");
  throw conflict("the daemon is stopping", { hint: "Try again once it is back." });
}
