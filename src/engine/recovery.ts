import { endLeftovers, endOrphans, type Trace } from "../process/orphans.ts";
import type { RunRecord } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { recallLoans } from "./mcp/loans.ts";
import { endContainedHooks } from "./outgoing/pre-commit.ts";
import type { Tracked } from "./run/attempt/track.ts";
import type { Resources } from "./services.ts";
import { closeRuns, openAttempts, transition } from "./transition.ts";
import { removeContainers } from "./workplace/container.ts";
import { endOrphanInContainer, runKey } from "./workplace/workplace.ts";

/** Git that is left to finish cleans up after itself; git that is killed may not. */
const GIT_PATIENCE_MS = 5_000;

const INTERRUPTED = { state: "interrupted", failure_reason: "interrupted" } as const;

/**
 * Undoes a crash: ends what the last daemon left running and re-queues its tasks. Processes go
 * first and each task is one transaction, so it can itself be cut short and run again.
 */
export async function recover(resources: Resources, gitMarker?: string): Promise<void> {
  const { store, log } = resources;
  const tasks = [...store.tasks.inState("running"), ...store.tasks.inState("awaiting_input")];
  await Promise.all([
    ...tasks.map((task) => discardContainers(resources, task)),
    ...store.runs.markedInSettledTasks().map((run) => endInContainer(resources, run)),
    endContainedHooks(resources),
  ]);
  await Promise.all([
    gitMarker && endOrphans([{ marker: gitMarker }], { outwaitMs: GIT_PATIENCE_MS }),
    endOrphans(tasks.flatMap((task) => openAttempts(store, task.id)).map(traceOf)),
    sweep(store, store.runs.markedInSettledTasks()),
  ]);
  // Its processes are gone with the rest, and the archive that it was part of never happened.
  closeRuns(store, store.runs.openTeardowns(), INTERRUPTED);
  await recallLoans(resources);
  for (const task of tasks) {
    requeue(store, task);
    log.info("re-queued a task that the last daemon left running", { task: task.id });
  }
}

/** The attempts cut short start again, and spend no retry. */
export function requeue(store: Store, task: TaskRecord): void {
  store.transaction(() => {
    closeRuns(store, openAttempts(store, task.id), INTERRUPTED);
    transition(store, task, "queued");
  });
}

/** Ends whatever these finished runs left running. */
export async function sweep(store: Store, runs: RunRecord[]): Promise<void> {
  if (runs.length === 0) return;
  await endLeftovers(runs.map((run) => run.marker!));
  store.runs.unmark(runs);
}

/** What the task's open runs did in a container is unknown, so they start again in a new one. */
export async function discardContainers(resources: Resources, task: TaskRecord): Promise<void> {
  const ids = new Set(resources.store.runs.open(task.id).flatMap((run) => run.container_id ?? []));
  if (ids.size > 0) await removeContainers(resources, task, [...ids]);
}

/** A cancel or a teardown may have been under way, and the host may not see into the container. */
async function endInContainer(resources: Resources, run: RunRecord): Promise<void> {
  if (!run.container_id || (run.state !== "running" && run.failure_reason !== "canceled")) return;
  const task = resources.store.tasks.get(run.task_id)!;
  await endOrphanInContainer(resources, task, { key: runKey(run.id), marker: run.marker! });
}

export function traceOf(run: Tracked): Trace {
  const { marker, pid, process_identity: identity, spawned_at: spawnedAt } = run;
  return { marker: marker!, pid, identity, spawnedAt };
}
