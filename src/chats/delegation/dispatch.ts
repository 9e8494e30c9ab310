import { MINUTE_MS } from "../../base/duration.ts";
import { nextDayAt, spentDay } from "../../runs/spend/caps.ts";
import type { Background } from "../../base/background.ts";
import { messageOf } from "../../base/errors.ts";
import { Jobs } from "../../base/jobs.ts";
import { after } from "../../base/timer.ts";
import { statePhrase } from "../../display/states.ts";
import { hasEnded } from "../../task/chat-states.ts";
import type { Chats } from "../chats.ts";
import { archiveLocked } from "../finish.ts";
import { beginTurn, lackOfRoom, obstacleToTurn } from "../talk.ts";
import { startTurn } from "../turn/start.ts";
import { obstacle } from "./refusals.ts";
import { dropQueued } from "./report.ts";
import { deliveryText } from "./result-text.ts";

const RETRY_MS = 5000;

/**
 * Does whatever the store says is due: queued turns, deliveries to chats, archives. It remembers
 * nothing itself, so a restart needs only another look.
 */
export class Dispatcher implements Background {
  readonly #jobs = new Jobs<symbol>();
  #subscription?: Disposable;
  #retry?: Disposable;
  #woken = false;

  constructor(private readonly chats: Chats) {}

  start(): void {
    this.#subscription = this.chats.engine.store.events.subscribe(({ type }) => {
      if (/^(chat|inbox)\./.test(type)) this.#wake();
    });
    this.#wake();
  }

  onConfigChange(): void {
    this.#wake();
  }

  /** Follows the start of `chats.work.stop()`, from which on nothing more is begun. */
  async stop(): Promise<void> {
    this.#subscription?.[Symbol.dispose]();
    await this.#jobs.stop();
    this.#retry?.[Symbol.dispose]();
  }

  #wake(): void {
    if (this.#woken) return;
    this.#woken = true;
    queueMicrotask(() => {
      this.#woken = false;
      if (!this.chats.work.stopping) this.#run(() => this.#look());
    });
  }

  #look(): void {
    const { chats } = this;
    const { store, config } = chats.engine;
    // Timers stand still while a machine sleeps, so midnight is looked for on the clock.
    if (spentDay(chats.engine)) this.#lookAgainIn(Math.min(nextDayAt() - Date.now(), MINUTE_MS));
    for (const id of store.messages.chatsToWake()) this.#run(() => startWaiting(chats, id));
    for (const id of store.subagentQueue.chatIds()) this.#run(() => startQueued(chats, id));
    for (const id of store.inbox.chatsToWake(config().delegation.max_auto_turns)) {
      this.#run(() => deliver(chats, id));
    }
    for (const id of store.subagents.dueForArchive()) this.#run(() => archiveIfDue(chats, id));
  }

  #run(job: () => void | Promise<void>): void {
    this.#jobs.run(Symbol(), job).catch((error) => {
      this.chats.engine.log.error("delegation failed", { error: messageOf(error) });
      this.#lookAgainIn(RETRY_MS);
    });
  }

  #lookAgainIn(ms: number): void {
    this.#retry?.[Symbol.dispose]();
    this.#retry = after(ms, () => this.#wake());
  }
}

// Each of these looks again once it has the chat's lock.

/** Starts a subagent's oldest message, if nothing is in the way. */
export function startQueued(chats: Chats, id: number): Promise<void> {
  const { store } = chats.engine;
  return chats.lock.run(id, () => {
    const chat = store.chats.get(id);
    if (!chat || chats.work.stopping) return;
    if (hasEnded(chat.state)) {
      return dropQueued(store, chat, `The subagent is ${statePhrase(chat.state)}`);
    }
    if (chat.state !== "idle" || obstacle(chats.engine, store.subagents.get(id)!)) return;
    if (spentDay(chats.engine)) return;
    const next = store.subagentQueue.oldestFor(id);
    if (next) startTurn(chats, id, next.message, () => store.subagentQueue.delete(next.id));
  });
}

/** Starts a turn for the messages that came too late for the last. */
function startWaiting(chats: Chats, id: number): Promise<void> {
  const { store } = chats.engine;
  return chats.lock.run(id, () => {
    if (chats.work.stopping || !store.messages.chatsToWake().includes(id)) return;
    if (!obstacleToTurn(chats.engine, store.chats.get(id)!)) beginTurn(chats, id);
  });
}

function deliver(chats: Chats, id: number): Promise<void> {
  const { store, config } = chats.engine;
  return chats.lock.run(id, () => {
    if (chats.work.stopping || lackOfRoom(chats.engine) || spentDay(chats.engine)) return;
    if (!store.inbox.chatsToWake(config().delegation.max_auto_turns).includes(id)) return;
    const items = store.inbox.waitingFor(store.chats.get(id)!);
    startTurn(chats, id, deliveryText(items), () => store.inbox.carry(id, items, true));
  });
}

function archiveIfDue(chats: Chats, id: number): Promise<void> {
  const { store, log } = chats.engine;
  return chats.lock.run(id, async () => {
    if (chats.work.stopping || !store.subagents.dueForArchive().includes(id)) return;
    try {
      await archiveLocked(chats, id, { force: false, keepBranch: true });
    } catch (error) {
      if (chats.work.stopping) return;
      log.info("a completed subagent stays open", { chat: id, reason: messageOf(error) });
    }
    store.subagents.update(id, { archive_after: null });
  });
}
