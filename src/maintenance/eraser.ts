import type { Background } from "../base/background.ts";
import { messageOf } from "../base/errors.ts";
import { after } from "../base/timer.ts";
import type { Resources } from "../engine/services.ts";

/** Deletions come in bursts, and one rewriting serves them all. */
const QUIET_MS = 2_000;
const AFTER_FAULT_MS = 600_000;

/** Finishes the erasure of deleted tasks, chats and projects. */
export class Eraser implements Background {
  #timer?: Disposable;
  #subscription?: Disposable;

  constructor(private readonly resources: Pick<Resources, "store" | "log">) {}

  start(): void {
    this.#subscription = this.resources.store.events.subscribe(({ type }) => {
      if (type.endsWith(".deleted")) this.#eraseIn(QUIET_MS);
    });
    this.#eraseIn(QUIET_MS);
  }

  stop(): Promise<void> {
    this.#subscription?.[Symbol.dispose]();
    this.#erase();
    this.#timer?.[Symbol.dispose]();
    return Promise.resolve();
  }

  #eraseIn(ms: number): void {
    this.#timer?.[Symbol.dispose]();
    this.#timer = after(ms, () => this.#erase());
  }

  #erase(): void {
    const { store: { erasure }, log } = this.resources;
    try {
      if (erasure.isDue) erasure.finish();
      if (erasure.isDue) this.#eraseIn(QUIET_MS);
    } catch (error) {
      log.warn("cannot erase deleted rows; trying again later", { error: messageOf(error) });
      this.#eraseIn(AFTER_FAULT_MS);
    }
  }
}
