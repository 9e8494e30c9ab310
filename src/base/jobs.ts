interface Queue {
  /** Of the jobs that are running or waiting. */
  aborts: Set<AbortController>;
  last: Promise<unknown>;
}

/** Background work that can be aborted and drained. Jobs that share a key run in order of arrival. */
export class Jobs<Key> {
  readonly #queues = new Map<Key, Queue>();
  readonly #stop = new AbortController();

  /** Aborts when `stop` is called. */
  get stopping(): AbortSignal {
    return this.#stop.signal;
  }

  /** The keys that have a job. */
  get busy(): Key[] {
    return [...this.#queues.keys()];
  }

  /** Never starts `job` within this call. One that is aborted while it waits is still called. */
  run<T>(key: Key, job: (signal: AbortSignal) => T | Promise<T>): Promise<T> {
    const queue: Queue = this.#queues.get(key) ?? { aborts: new Set(), last: Promise.resolve() };
    const abort = new AbortController();
    if (this.stopping.aborted) abort.abort(this.stopping.reason);
    queue.aborts.add(abort);
    const result = queue.last.then(() => job(abort.signal)).finally(() => {
      queue.aborts.delete(abort);
      if (queue.aborts.size === 0) this.#queues.delete(key);
    });
    queue.last = result.catch(() => {});
    this.#queues.set(key, queue);
    return result;
  }

  /** Resolves once the jobs that `key` has now have ended. */
  async abort(key: Key, reason: unknown): Promise<void> {
    const queue = this.#queues.get(key);
    for (const abort of queue?.aborts ?? []) abort.abort(reason);
    await queue?.last;
  }

  /** Resolves once `key` has no job. */
  async idle(key: Key): Promise<void> {
    while (this.#queues.has(key)) await this.#queues.get(key)!.last;
  }

  /** Aborts every job, later ones too, and resolves once there is none. */
  async stop(reason?: unknown): Promise<void> {
    this.#stop.abort(reason);
    while (this.#queues.size > 0) {
      await Promise.all(this.busy.map((key) => this.abort(key, reason)));
    }
  }
}
