/** What was written for commands that were left with `esc`, or failed. */
export class Drafts {
  readonly #kept = new Map<string, string>();
  readonly #forms = new Map<string, object>();
  /** The keys of what the present command has asked for. */
  readonly #asked = new Set<string>();
  readonly #shown: () => string | undefined;
  #subject?: string;

  /** `shown` gives the subject of the view on show. */
  constructor(shown: () => string | undefined) {
    this.#shown = shown;
  }

  about(subject: string): void {
    this.#subject = subject;
  }

  /** The draft of one prompt. It is of no use once the text that it began from has changed. */
  open(name: string, initial: string): { kept?: string; keep(text: string): void } {
    const key = JSON.stringify([this.#subject ?? this.#shown(), name, initial]);
    // A command that asks again, as for one more line, has had that answer.
    const kept = this.#asked.has(key) ? undefined : this.#kept.get(key);
    this.#asked.add(key);
    return {
      kept,
      keep: (text) => {
        if (text.trim() && text !== initial) this.#kept.set(key, text);
        else this.#kept.delete(key);
      },
    };
  }

  /** What had been changed in the form about `subject` when it was closed. */
  formOf<Values>(subject: string): Partial<Values> | undefined {
    return this.#forms.get(subject);
  }

  keepForm(subject: string, changes?: object): void {
    if (changes) this.#forms.set(subject, changes);
    else this.#forms.delete(subject);
  }

  /** Drops the form and the texts of `subject`. */
  forget(subject: string): void {
    this.#forms.delete(subject);
    for (const key of this.#kept.keys()) if (JSON.parse(key)[0] === subject) this.#kept.delete(key);
  }

  /** The forms that quitting would lose. */
  get unsent(): string[] {
    return [...this.#forms.keys()];
  }

  /** What the command has asked for so far stays, and comes back if it asks again. */
  keepAll(): void {
    this.#asked.clear();
  }

  commandEnded(wasDone: boolean): void {
    if (wasDone) { for (const key of this.#asked) this.#kept.delete(key); }
    this.#asked.clear();
    this.#subject = undefined;
  }
}
