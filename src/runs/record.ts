// Writing to a stored run.
import { messageOf } from "../base/errors.ts";
import type { Logger } from "../base/logger.ts";
import { after } from "../base/timer.ts";
import { identify } from "../process/orphans.ts";
import type { RunRecord } from "../store/runs.ts";
import type { Store } from "../store/store.ts";

/** Most processes are gone by then, and the marker finds those that a crash orphans sooner. */
const IDENTIFY_AFTER_MS = 50;

export const INTERRUPTED = { state: "interrupted", failure_reason: "interrupted" } as const;
export const CANCELED = { state: "interrupted", failure_reason: "canceled" } as const;

/** Work that is done and paid for goes on record even on a full disk. */
export function saveRun(store: Store, run: RunRecord, facts: Partial<RunRecord>): RunRecord {
  return store.reserve.spendOn(() => store.runs.update(run.id, { ...facts, kind: run.kind })) ??
    run;
}

/**
 * Closes a run, in one commit with what `alongside` writes. One that a cancel has closed already
 * keeps its state, and only gains its `facts`.
 */
export function finishRun(
  store: Store,
  run: RunRecord,
  ending: Partial<RunRecord>,
  facts: Partial<RunRecord> = {},
  alongside?: (run: RunRecord) => void,
): RunRecord {
  const values = { ...facts, ...ending, finished_at: Date.now() };
  const close = () => {
    const closed = store.runs.update(run.id, values, { state: "running" });
    if (closed) alongside?.(closed);
    return closed;
  };
  return store.reserve.spendOn(() => store.transaction(close)) ?? saveRun(store, run, facts);
}

/** Ends runs on the record alone. Whoever is executing one hears of it some other way. */
export function closeRuns(store: Store, runs: RunRecord[], ending: Partial<RunRecord>): void {
  for (const run of runs) store.runs.update(run.id, { ...ending, finished_at: Date.now() });
}

/** Stores a process's pid at once and its identity soon after, for crash recovery. */
export function track({ runs }: Store, { id }: RunRecord, pid: number, log: Logger): Disposable {
  runs.update(id, { pid, spawned_at: Date.now(), process_identity: null });
  return after(IDENTIFY_AFTER_MS, async () => {
    try {
      runs.update(id, { process_identity: await identify(pid) }, { pid, state: "running" });
    } catch (error) {
      log.warn("cannot store a process's identity", { pid, error: messageOf(error) });
    }
  });
}
