import type { LiveRecord, SourcedRecord } from "../contract/records.ts";
import type { LiveSink } from "../process/transcript/transcript.ts";
import { type Owner, type RunRecord, turnId } from "../store/runs.ts";

type Origin = { run_id: number } | { chat_id: number; turn_id: number };

export type LiveChunk = (LiveRecord | SourcedRecord) & Origin & { offset: number };

export interface Listener {
  /** While it is, it would drop whatever it was given. */
  isFull(): boolean;
  hear(chunk: LiveChunk): void;
}

/** Passes live output to whoever is watching its task, or its chat. Nothing is kept. */
export class LiveOutput {
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #followers = new Set<{ runId: number; wake(): void }>();

  /** For whoever reads a run's transcript from its file. */
  onWrite(runId: number, wake: () => void): Disposable {
    const follower = { runId, wake };
    this.#followers.add(follower);
    return { [Symbol.dispose]: () => void this.#followers.delete(follower) };
  }

  subscribe(owner: Owner, listener: Listener): Disposable {
    const id = ownerKey(owner);
    const listeners = this.#listeners.get(id) ?? new Set();
    this.#listeners.set(id, listeners.add(listener));
    return {
      [Symbol.dispose]: () => {
        if (listeners.delete(listener) && listeners.size === 0) this.#listeners.delete(id);
      },
    };
  }

  sink(run: RunRecord): LiveSink {
    const id = ownerKey(run);
    const { chat_id } = run;
    const origin = chat_id === null ? { run_id: run.id } : { chat_id, turn_id: turnId(run) };
    const byId = this.#listeners;
    return {
      get wanted() {
        return byId.get(id)?.values().some((listener) => !listener.isFull()) ?? false;
      },
      sourced: "chat_id" in origin,
      onWrite: () => {
        for (const { runId, wake } of this.#followers) if (runId === run.id) wake();
      },
      emit(record, offset) {
        const chunk = { ...record, ...origin, offset };
        for (const listener of byId.get(id) ?? []) if (!listener.isFull()) listener.hear(chunk);
      },
    };
  }
}

export function ownerKey({ task_id, chat_id }: Owner): string {
  return task_id ? `task:${task_id}` : `chat:${chat_id}`;
}
