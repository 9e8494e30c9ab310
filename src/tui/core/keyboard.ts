import { Cancelled, type Prompt } from "../prompts/prompt.ts";
import type { Input } from "../terminal/keys.ts";
import type { Bound } from "./commands.ts";
import type { KeyTiming, Press } from "./key-timing.ts";

interface Owner {
  commands(): Bound[];
  /** What a prompt is asked about: it differs once another view is on show. */
  scene(): unknown;
  /** A key is about to be handled. */
  pressed(): void;
  /** A key was dropped, as what it would decide had only just appeared. */
  tooSoon(): void;
  /** A command that did work or closed a view has ended: done, or else cancelled or failed. */
  finished(wasDone: boolean): Promise<void>;
  failed(error: unknown): void;
  changed(): void;
}

/** They need nothing of the daemon, which may have stopped answering. */
const WAYS_OUT: readonly Bound["key"][] = ["esc", "quit"];

/**
 * The one place where keys are handled. Those that come while a command is at work wait for it, so
 * text typed ahead of a prompt goes into that prompt and is never taken for commands.
 */
export class Keyboard {
  readonly #owner: Owner;
  readonly #keyTiming: KeyTiming;
  readonly #prompts: Prompt[] = [];
  #queue: Press[] = [];
  /** Commands that have not ended. Each is at work, or waits for one prompt. */
  #running = 0;
  /** Loads of views that have been uncovered, and would take a key for an outdated command. */
  #catchingUp = 0;
  #stoppable?: AbortController;

  constructor(owner: Owner, keyTiming: KeyTiming) {
    this.#owner = owner;
    this.#keyTiming = keyTiming;
  }

  get prompt(): Prompt | undefined {
    return this.#prompts.at(-1);
  }

  get isBusy(): boolean {
    return this.#running > this.#prompts.length;
  }

  /** Whether a key would have to wait. */
  get isHolding(): boolean {
    return this.isBusy || (this.#catchingUp > 0 && !this.prompt);
  }

  hear(input: Input): void {
    this.#queue.push(this.#keyTiming.press(input));
    this.#drain();
  }

  async stoppable(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#stoppable = new AbortController();
    await work(this.#stoppable.signal).finally(() => this.#stoppable = undefined);
  }

  /** Whether there was work to stop. What was typed for after it is dropped. */
  stop(): boolean {
    if (!this.isBusy || !this.#stoppable || this.#stoppable.signal.aborted) return false;
    this.#stoppable.abort();
    this.#queue = [];
    return true;
  }

  /** Shows a prompt until it calls `finish`. */
  ask<Answer>(create: (finish: (answer: Answer | Cancelled) => void) => Prompt): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const prompt = create((answer) => {
        this.#prompts.splice(this.#prompts.indexOf(prompt), 1);
        if (answer instanceof Cancelled) reject(answer);
        else resolve(answer);
      });
      this.#prompts.push(prompt);
      queueMicrotask(() => this.#drain());
    });
  }

  async run(work: () => unknown): Promise<void> {
    this.#running++;
    const scene = this.#owner.scene();
    let isSlow = false;
    let wasDone = false;
    try {
      const result = work();
      isSlow = result instanceof Promise;
      if (isSlow) await result;
      wasDone = true;
    } catch (error) {
      if (!(error instanceof Cancelled)) {
        // They were typed for what would have followed.
        this.#queue = [];
        this.#owner.failed(error);
      }
    }
    if (isSlow) await this.#owner.finished(wasDone);
    this.#running--;
    if (isSlow) this.#drain();
    else if (this.#owner.scene() !== scene) await this.#catchUp();
  }

  async #catchUp(): Promise<void> {
    this.#catchingUp++;
    await this.#owner.finished(true);
    this.#catchingUp--;
    this.#drain();
  }

  #drain(): void {
    while (this.#queue[0] && this.#isDue(this.#queue[0])) this.#handle(this.#queue.shift()!);
    this.#owner.changed();
  }

  #isDue({ input }: Press): boolean {
    return !this.isHolding || (!this.isBusy && WAYS_OUT.includes(this.#commandOf(input)?.key));
  }

  #commandOf(input: Input): Bound | undefined {
    if (!("key" in input)) return undefined;
    return this.#owner.commands().find(({ pressed }) => pressed === input.key);
  }

  #handle(press: Press): void {
    const { input, isRepeat } = press;
    const { prompt } = this;
    const command = this.#commandOf(input);
    const reachesPastPrompts = command && command.key?.endsWith("_alt");
    const decision = !prompt && command ? command.decides : undefined;
    if (isRepeat && (decision !== undefined || prompt?.decides)) return;
    if (decision !== undefined && this.#keyTiming.isUnread(press, decision)) {
      return this.#owner.tooSoon();
    }
    if (decision === undefined && !prompt && command) this.#keyTiming.navigated();
    this.#owner.pressed();
    if (prompt && !reachesPastPrompts) this.run(() => prompt.hear(input));
    else if (command) this.run(prompt ? () => this.#runPast(prompt, command) : command.run);
  }

  /** A prompt does not follow the user to another view, where its answer would act unseen. */
  async #runPast(prompt: Prompt, command: Bound): Promise<void> {
    const scene = this.#owner.scene();
    try {
      await command.run();
    } finally {
      if (this.#owner.scene() !== scene) await prompt.hear({ key: "esc" });
    }
  }
}
