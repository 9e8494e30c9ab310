import { MIB } from "../../base/text.ts";
import { after, nextTurn } from "../../base/timer.ts";
import { type DurableEvent, RUNS_CHANGED } from "../../contract/events.ts";
import type { Listener, LiveChunk } from "../../runs/output.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Daemon } from "../daemon.ts";

const HEARTBEAT_MS = 15_000;
const FLUSH_MS = 100;
const PAGE = 256;
const MAX_EVENTS_BEHIND = 256;
const MAX_CHUNKS_BEHIND = 1024;
/** One read of a pipe can hold thousands of short lines, which no client could have kept up with. */
const BURST_CHARACTERS = 4 * MIB;

export interface Interest {
  matches(event: DurableEvent): boolean;
  /** Narrows the stream to one task, and adds its live output. */
  taskId?: number;
  /** Adds the live output of one chat. */
  chatId?: number;
  /** Adds a notice for each task whose runs have changed. */
  runs?: boolean;
}

/**
 * One client's place in the log. Durable events are always read from the store, in replay and live
 * alike, so there is no seam at which one could be lost or repeated.
 */
export class Feed implements Listener {
  readonly #subscriptions = new DisposableStack();
  #output = { text: "", chunks: 0 };
  readonly #changedTasks = new Set<number>();
  #flush?: Disposable;
  #replaying = true;
  /** Events published since the client was last given text. Undefined while it asks for more. */
  #behind?: number = 0;
  /** Ends the wait of a client that has read everything. */
  #wake = () => {};

  constructor(private daemon: Daemon, private interest: Interest, private cursor: number) {
    const { engine: { store, live, live: { output } }, drained } = daemon;
    const { taskId, chatId } = interest;
    this.#subscriptions.use(store.events.subscribe((event) => this.#onEvent(event)));
    if (taskId !== undefined) {
      this.#subscriptions.use(output.subscribe({ task_id: taskId }, this));
    }
    if (chatId !== undefined) {
      this.#subscriptions.use(output.subscribe({ chat_id: chatId }, this));
    }
    if (interest.runs) this.#subscriptions.use(live.onChange((run) => this.#onRun(run)));
    const wake = () => this.#wake();
    drained.addEventListener("abort", wake);
    this.#subscriptions.defer(() => drained.removeEventListener("abort", wake));
  }

  /** The next text to send, or undefined when the stream is over. */
  async next(): Promise<string | undefined> {
    this.#behind = undefined;
    let text = "";
    while (!text && !this.#subscriptions.disposed) {
      const { frames, more } = this.#takeEvents();
      // Output goes first, so that a step's last words come before the news of its end.
      text = this.#takeOutput() + frames;
      // A long replay must leave room for other requests.
      if (more) await nextTurn();
      else if (text) break;
      else if (this.daemon.drained.aborted) this.end();
      else if (await this.#staysQuiet()) text = ":heartbeat\n\n";
    }
    this.#behind = 0;
    return this.#subscriptions.disposed ? undefined : text;
  }

  end(): void {
    this.#subscriptions.dispose();
    this.#takeOutput();
    this.#wake();
  }

  #onEvent(event: DurableEvent): void {
    if (!this.interest.matches(event)) return;
    if (this.#behind === undefined) this.#wake();
    else if (!this.#replaying && ++this.#behind > MAX_EVENTS_BEHIND) this.end();
  }

  #onRun({ task_id }: RunRecord): void {
    if (task_id === null) return;
    this.#changedTasks.add(task_id);
    this.#flush ??= after(FLUSH_MS, () => this.#wake());
  }

  isFull(): boolean {
    return this.#output.chunks >= MAX_CHUNKS_BEHIND && this.#output.text.length >= BURST_CHARACTERS;
  }

  hear({ type, ...data }: LiveChunk): void {
    const output = this.#output;
    output.text += frame(type, data);
    if (++output.chunks >= MAX_CHUNKS_BEHIND) this.#wake();
    else this.#flush ??= after(FLUSH_MS, () => this.#wake());
  }

  #takeOutput(): string {
    const notices = [...this.#changedTasks].map((task_id) => frame(RUNS_CHANGED, { task_id }));
    const text = this.#output.text + notices.join("");
    this.#changedTasks.clear();
    this.#output = { text: "", chunks: 0 };
    this.#flush?.[Symbol.dispose]();
    this.#flush = undefined;
    return text;
  }

  #takeEvents(): { frames: string; more: boolean } {
    const page = this.daemon.engine.store.events.page(this.cursor, PAGE, this.interest.taskId);
    this.cursor = page.at(-1)?.id ?? this.cursor;
    const more = page.length === PAGE;
    this.#replaying &&= more;
    const frames = page.filter(this.interest.matches)
      .map((event) => `id: ${event.id}\n${frame(event.type, event)}`).join("");
    return { frames, more };
  }

  /** True if a heartbeat falls due before there is anything to send. */
  async #staysQuiet(): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    using _heartbeat = after(HEARTBEAT_MS, () => resolve(true));
    this.#wake = () => resolve(false);
    return await promise;
  }
}

function frame(type: string, data: object): string {
  return `event: ${type}\ndata: ${JSON.stringify(data)}\n\n`;
}
