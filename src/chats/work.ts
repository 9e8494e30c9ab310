import type { Background } from "../base/background.ts";
import { messageOf } from "../base/errors.ts";
import { Jobs } from "../base/jobs.ts";
import type { Engine } from "../engine/engine.ts";
import { Halt, refuseIfHalted } from "../runs/clock.ts";
import { sweep } from "../runs/recovery.ts";
import type { ChatRecord } from "../store/chats.ts";
import type { Store } from "../store/store.ts";

type Owner = Pick<ChatRecord, "id" | "linked_task_id">;

/** Knows which chats still have processes to their name, and ends them. */
export class ChatWork implements Background {
  readonly #jobs = new Jobs<number>();
  readonly #subscription: Disposable;

  constructor(private readonly engine: Engine) {
    const { store } = engine;
    this.#subscription = store.events.subscribe(({ type, payload }) => {
      if (type !== "chat.closed") return;
      const { id, linked_task_id = null } = payload;
      this.cancel(id);
      this.begin({ id, linked_task_id }, () => sweepChat(store, id));
    });
  }

  get stopping(): boolean {
    return this.#jobs.stopping.aborted || this.engine.live.draining;
  }

  assertOpen(): void {
    if (this.stopping) refuseIfHalted(new Halt("interrupted"));
  }

  /** Starts `job` after the current transaction. A linked chat's job also keeps its task busy. */
  run<T>({ id, linked_task_id }: Owner, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (linked_task_id === null) return this.#jobs.run(id, job);
    const taskIsFree = Promise.withResolvers<void>();
    const result = this.#jobs.run(id, (signal) => taskIsFree.promise.then(() => job(signal)));
    return this.engine.scheduler.occupy(linked_task_id, () => {
      taskIsFree.resolve();
      return result;
    });
  }

  /** As `run`, for a job that nobody waits for. */
  begin(chat: Owner, job: (signal: AbortSignal) => Promise<unknown>): void {
    this.engine.store.events.unasked(() => this.run(chat, job)).catch((error) => {
      this.engine.log.error("chat work failed", { chat: chat.id, error: messageOf(error) });
    });
  }

  /** Resolves when the job that is under way has ended. */
  cancel(chatId: number): Promise<void> {
    return this.#jobs.abort(chatId, new Halt("canceled"));
  }

  quiet(chatId: number): Promise<void> {
    return this.#jobs.idle(chatId);
  }

  /** Interrupts every turn, and refuses new ones. */
  async stop(): Promise<void> {
    await this.#jobs.stop(new Halt("interrupted"));
    this.#subscription[Symbol.dispose]();
  }
}

/** Ends whatever the chat's finished turns left running. */
export function sweepChat(store: Store, chat_id: number): Promise<void> {
  return sweep(store, store.runs.marked({ chat_id }));
}
