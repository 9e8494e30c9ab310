import type { Input } from "../terminal/keys.ts";

/** Longer than the delay before a held key repeats, which is 660 ms under X11. */
const REPEAT_MS = 700;
/** A key pressed this soon after a request appeared was meant for the one before. */
const READING_MS = 500;

/** An input, with what is known of how it came. */
export interface Press {
  input: Input;
  at: number;
  /** The same key came just before: it is held, or was pressed twice. */
  isRepeat: boolean;
}

/** Tells the keys that came too soon to be about what is on show. */
export class KeyTiming {
  readonly #now: () => number;
  #last?: { key: string; at: number };
  /** The decision that a key would make, and when it took another's place, if it did. */
  #offered?: { decision: string; replacedAt?: number };

  constructor(now: () => number) {
    this.#now = now;
  }

  press(input: Input): Press {
    const at = this.#now();
    const last = this.#last;
    this.#last = "key" in input ? { key: input.key, at } : undefined;
    const isRepeat = !!last && last.key === this.#last?.key && at - last.at < REPEAT_MS;
    return { input, at, isRepeat };
  }

  offer(decision: string | undefined): void {
    if (decision === undefined || decision === this.#offered?.decision) return;
    this.#offered = { decision, replacedAt: this.#offered && this.#now() };
  }

  /** What is offered next is where the user went, and replaces nothing. */
  navigated(): void {
    this.#offered = undefined;
  }

  /** Whether `decision` replaced another too late for the user to have read it. */
  isUnread({ at }: Press, decision: string): boolean {
    this.offer(decision);
    const replacedAt = this.#offered?.replacedAt;
    return replacedAt !== undefined && at < replacedAt + READING_MS;
  }
}
