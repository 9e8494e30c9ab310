import { delay, nextTurn } from "../base/timer.ts";
import type { Stream } from "../contract/records.ts";

// How long output is awaited after the exit, when a background child holds the pipes open. It is
// counted in turns of the event loop, so that a stalled daemon still reads what the pipes hold.
const LINGER_TURNS = 10;
const LINGER_TURN_MS = 50;
/** For a program that starts no other, whose pipes are open only because we are behind in reading. */
const LONE_TURNS = 600;

/** A read from a full pipe resolves without a turn of the event loop, so a flood must give way. */
const MAX_BUSY_MS = 3;
/** The pause between reads that nobody wants, which bounds what a flood of them costs. */
const DISCARD_PAUSE_MS = 5;

type Listener = (stream: Stream, chunk: Uint8Array) => void;

/**
 * Reads a child's stdout and stderr for as long as anything holds them, even once nobody listens:
 * a background process would block on a full pipe, and die on a closed one.
 */
export class Pipes {
  #listener?: Listener;
  readonly #closed: Promise<unknown>;

  /** After an error, in reading or in the listener, nothing more is passed on. */
  constructor(
    child: Deno.ChildProcess,
    listener: Listener,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#listener = listener;
    this.#closed = Promise.all([this.#read("stdout", child), this.#read("stderr", child)]);
  }

  /** Once the child has exited: passes on what it wrote, then stops listening. */
  async finish({ isAlone = false } = {}): Promise<void> {
    const most = isAlone ? LONE_TURNS : LINGER_TURNS;
    const expiry = Promise.withResolvers<void>();
    let turns = 0;
    const timer = setInterval(() => ++turns >= most && expiry.resolve(), LINGER_TURN_MS);
    await Promise.race([this.#closed, expiry.promise]);
    clearInterval(timer);
    this.#listener = undefined;
  }

  async #read(stream: Stream, child: Deno.ChildProcess): Promise<void> {
    let busyMs = 0;
    try {
      for await (const chunk of child[stream]) {
        const start = performance.now();
        this.#deliver(stream, chunk);
        busyMs += performance.now() - start;
        if (this.#listener && busyMs < MAX_BUSY_MS) continue;
        busyMs = 0;
        await (this.#listener ? nextTurn() : delay(DISCARD_PAUSE_MS));
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  #deliver(stream: Stream, chunk: Uint8Array): void {
    try {
      this.#listener?.(stream, chunk);
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#listener = undefined;
    this.onError(error);
  }
}
