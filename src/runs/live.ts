import type { Mask } from "../process/transcript/mask.ts";
import { KeyedLock } from "../base/lock.ts";
import type { Owner, RunRecord } from "../store/runs.ts";
import type { Answer } from "../task/input.ts";
import type { Credential } from "./credential.ts";
import { LiveOutput, ownerKey } from "./output.ts";

/** What is known of a run only while it is executed. */
export interface LiveRun {
  run: RunRecord;
  mask: Mask;
  /** Its worktree's files as a tree, if they have been read since its last process began. */
  files?: string;
  /** Set while its agent runs. */
  credential?: Credential;
  /** Set while it waits for a person, be it only to be shown its question. */
  isAsking?: boolean;
  /** Set while a person is shown its question. */
  answer?(answer?: Answer): void;
  /** Set while its agent runs. */
  onMessage?(isUrgent: boolean): void;
}

interface Showing {
  show(): void;
  withdraw(): void;
}

/** The runs that are being executed. */
export class LiveRuns {
  readonly output = new LiveOutput();
  /** Set once the daemon is to stop as soon as they have ended. No other is then begun. */
  draining = false;
  /** Hears the status messages of programs that cannot reach the daemon themselves. */
  onStatus?: (run: RunRecord, text: string) => void;
  readonly #byId = new Map<number, LiveRun>();
  readonly #watchers = new Set<(run: RunRecord) => void>();
  /** By owner, which shows one question at a time. */
  readonly #asking = new KeyedLock<string>();

  add(run: RunRecord, mask: Mask): LiveRun & Disposable {
    const live: LiveRun & Disposable = {
      run,
      mask,
      [Symbol.dispose]: () => {
        this.#byId.delete(run.id);
        this.changed(run);
      },
    };
    this.#byId.set(run.id, live);
    this.changed(run);
    return live;
  }

  /** Hears when a run begins, stores more about itself, or has ended. No durable event says so. */
  onChange(watcher: (run: RunRecord) => void): Disposable {
    this.#watchers.add(watcher);
    return { [Symbol.dispose]: () => void this.#watchers.delete(watcher) };
  }

  changed(run: RunRecord): void {
    for (const watcher of this.#watchers) watcher(run);
  }

  get(runId: number): LiveRun | undefined {
    return this.#byId.get(runId);
  }

  all(): LiveRun[] {
    return [...this.#byId.values()];
  }

  of(owner: Owner): LiveRun[] {
    return this.all().filter(({ run }) => ownerKey(run) === ownerKey(owner));
  }

  /** Hands over an answer that has been committed. */
  answer(owner: Owner, answer: Answer): void {
    for (const live of this.of(owner)) live.answer?.(answer);
  }

  /** Tells of a message that has been committed. Of several agents, the first to begin takes it. */
  notify(owner: Owner, isUrgent: boolean): void {
    for (const live of this.of(owner)) live.onMessage?.(isUrgent);
  }

  /** Waits for a person's answer. Undefined if `signal` aborts first. */
  ask(live: LiveRun, signal: AbortSignal, showing: Showing): Promise<Answer | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<Answer | undefined>();
    // While another run's question is shown, there is nothing to take back.
    const leaveQueue = () => resolve(undefined);
    signal.addEventListener("abort", leaveQueue);
    this.#asking.run(ownerKey(live.run), () => {
      signal.removeEventListener("abort", leaveQueue);
      return signal.aborted ? undefined : waitForAnswer(live, signal, showing);
    }).then(resolve, reject);
    live.isAsking = true;
    return promise.finally(() => live.isAsking = false);
  }
}

async function waitForAnswer(live: LiveRun, signal: AbortSignal, { show, withdraw }: Showing) {
  show();
  const { promise, resolve } = Promise.withResolvers<Answer | undefined>();
  const giveUp = () => resolve(undefined);
  signal.addEventListener("abort", giveUp);
  live.answer = resolve;
  const answer = await promise;
  live.answer = undefined;
  signal.removeEventListener("abort", giveUp);
  withdraw();
  return answer;
}
