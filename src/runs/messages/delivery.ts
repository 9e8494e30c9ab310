import type { AgentRequest, Steer } from "../../agents/run-types.ts";
import { messageOf } from "../../base/errors.ts";
import { nextTurn } from "../../base/timer.ts";
import { Stop } from "../../process/supervise.ts";
import type { MessageRecord } from "../../store/messages.ts";
import { Clock } from "../clock.ts";
import type { Job } from "../execute.ts";
import { provideFiles } from "./files.ts";
import { addMessage, changeMessages } from "./record.ts";

/** Ends an agent's process so that the next can be given a message. */
class Interjection extends Stop {
  constructor() {
    super(5_000);
  }
}

interface Terms {
  gitDir: string;
  /** Whether the run takes its owner's messages at all. */
  listens: boolean;
  canResume(): Promise<boolean>;
}

/**
 * Gets messages to one process of an agent. A message counts as delivered only once the agent's
 * session is known to hold it, so that a crash cannot lose it.
 */
export class Delivery implements Disposable {
  /** Whether the session holds the prompt. */
  isHeard = false;
  readonly #clock: Clock;
  readonly #given = new Map<number, MessageRecord>();
  #inPrompt: MessageRecord[] = [];
  #steer?: (message: Steer) => void;

  constructor(private readonly job: Job, private readonly terms: Terms) {
    this.#clock = new Clock(job.signal);
  }

  /** For the process. */
  get signal(): AbortSignal {
    return this.#clock.signal;
  }

  get hasInterrupted(): boolean {
    return this.signal.reason instanceof Interjection;
  }

  get isAnyLeft(): boolean {
    return this.#available().length > 0;
  }

  /** An agent can take a message after the daemon has died, when nobody hears it say so. */
  async discount(isInSession: (words: string) => Promise<boolean>): Promise<void> {
    for (const message of this.#available().filter(({ run_id }) => run_id !== null)) {
      if (await isInSession(tagOf(message.id))) this.#noteDelivered(message);
    }
  }

  /** The prompt, followed by the messages that are `retold` and those that wait. */
  open(prompt: string, retold: MessageRecord[]): Pick<AgentRequest, "prompt" | "images"> {
    this.#inPrompt = this.#take();
    this.job.live.onMessage = (isUrgent) => this.#offer(isUrgent);
    const again = retold.filter(({ id }) => !this.#given.has(id));
    const messages = [...again, ...this.#inPrompt].map((message) => this.#worded(message));
    return {
      prompt: [prompt, ...messages.map(({ text }) => text)].join("\n\n"),
      images: messages.flatMap(({ images }) => images),
    };
  }

  readonly onSteerable = (steer: (message: Steer) => void): void => {
    this.#steer = steer;
    this.#offer(false);
  };

  readonly onHeard = (id?: number): void => {
    if (id !== undefined) return this.#noteDelivered(this.#given.get(id)!);
    if (this.isHeard) return;
    this.isHeard = true;
    for (const message of this.#inPrompt) this.#noteDelivered(message);
    this.#offer(false);
  };

  /** A message for this run alone, which comes with an answer to its agent. */
  readonly tell = (text: string): void => {
    const { services, run: { id: run_id, task_id, chat_id }, live } = this.job;
    services.store.transaction(() => {
      const { id } = addMessage(services, { task_id, chat_id }, { text });
      services.store.messages.update(id, { run_id });
    });
    // The agent gets its answer first.
    nextTurn().then(() => live.onMessage?.(false)).catch(this.#warn);
  };

  [Symbol.dispose](): void {
    this.job.live.onMessage = undefined;
    this.#clock[Symbol.dispose]();
  }

  /** An agent that waits for an answer would not get to a message by itself. */
  #offer(isUrgent: boolean): void {
    if (this.signal.aborted || this.#fresh().length === 0) return;
    if (isUrgent || this.job.live.isAsking) return this.#interrupt();
    if (this.#steer) {
      for (const message of this.#take()) this.#steer(this.#worded(message));
    } else if (this.isHeard) {
      this.terms.canResume().then((can) => can && this.#interrupt()).catch(this.#warn);
    }
  }

  readonly #warn = (error: unknown): void => {
    this.job.services.log.warn("cannot pass a message on", { error: messageOf(error) });
  };

  #interrupt(): void {
    if (this.job.live.onMessage && this.#take().length > 0) this.#clock.end(new Interjection());
  }

  #available(): MessageRecord[] {
    const { services: { store }, run } = this.job;
    return this.terms.listens ? store.messages.availableTo(run) : [];
  }

  #fresh(): MessageRecord[] {
    return this.#available().filter(({ id }) => !this.#given.has(id));
  }

  /** Keeps them from the agents that run beside this one. */
  #take(): MessageRecord[] {
    const { services: { store }, run } = this.job;
    const messages = this.#fresh();
    for (const message of messages) {
      store.messages.update(message.id, { run_id: run.id });
      this.#given.set(message.id, message);
    }
    return messages;
  }

  #noteDelivered({ id, text, files }: MessageRecord): void {
    const { services: { store }, run, transcript } = this.job;
    const note = () => store.messages.update(id, { state: "delivered", run_id: run.id });
    store.reserve.spendOn(() => changeMessages(store, run, note));
    const names = files.map(({ name }) => name);
    transcript.record("message", { id, text, ...names.length > 0 && { files: names } });
  }

  #worded({ id, text, files }: MessageRecord): Steer {
    const { paths, images } = provideFiles(this.job.services.dirs, this.terms.gitDir, files);
    const parts = [
      text && `${tagOf(id)}\n${text}\n</user-message>`,
      paths.length > 0 && `<attached-files>\n${paths.join("\n")}\n</attached-files>`,
    ];
    return { id, text: parts.filter(Boolean).join("\n"), images };
  }
}

function tagOf(id: number): string {
  return `<user-message id=${id}>`;
}
