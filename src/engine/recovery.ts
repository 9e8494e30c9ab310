import { noteShortage, SHORTAGE_MS } from "../process/open-files.ts";
import { closeRuns, INTERRUPTED } from "../runs/record.ts";
import type { Unchecked } from "../runs/recovery.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { type Block, block, type Delay } from "./run/outcome.ts";
import type { Resources } from "./services.ts";
import { openAttempts, transition } from "./transition.ts";
import { ClusterBusy, MAX_LOST_PODS, PodLost } from "../process/cluster/errors.ts";
import { oneLine } from "../display/text.ts";

const ASK_CLUSTER_MS = 10_000;

/** Undoes a crash, once `recoverRuns` has ended its processes. It can be cut short and done again. */
export function recoverTasks({ store, log }: Resources, unchecked?: Unchecked): void {
  for (
    const task of [...store.tasks.inState("running"), ...store.tasks.inState("awaiting_input")]
  ) {
    if (unchecked?.runs.some(({ task_id }) => task_id === task.id)) {
      holdBack(store, task, unchecked.cause);
      continue;
    }
    requeue(store, task);
    log.info("re-queued a task that the last daemon left running", { task: task.id });
  }
}

/** Starting it again could put two programs to work in one worktree. */
function holdBack(store: Store, task: TaskRecord, cause: string): void {
  const block_detail =
    `The last daemon stopped abruptly, and a program of this task may still be running.\n` +
    `${cause}\nEnd that program if it is, then: vincent task retry ${task.id}`;
  store.transaction(() => {
    closeRuns(store, openAttempts(store, task.id), INTERRUPTED);
    transition(store, task, "blocked", { block_reason: "internal_error", block_detail });
  });
}

/** For an admission that ran out of open files, which is no fault of its task and spends no retry. */
export function waitForFiles(store: Store, task: TaskRecord): Delay {
  noteShortage();
  closeRuns(store, openAttempts(store, task.id), INTERRUPTED);
  return { kind: "delay", reason: "open_file_limit", until: Date.now() + SHORTAGE_MS };
}

/** Neither a full cluster nor a lost pod is the task's fault, so neither spends a retry. */
export function waitForCluster(
  store: Store,
  task: TaskRecord,
  error: unknown,
): Delay | Block | undefined {
  if (!(error instanceof ClusterBusy || error instanceof PodLost)) return undefined;
  closeRuns(store, openAttempts(store, task.id), INTERRUPTED);
  const detail = oneLine(error.message);
  if (error instanceof ClusterBusy) {
    return { kind: "delay", reason: "cluster_busy", until: Date.now() + ASK_CLUSTER_MS, detail };
  }
  // The members of a group lose one pod together.
  const lost = store.runs.ofTask(task.id)
    .filter(({ id, failure_reason }) => id > task.retry_floor && failure_reason === "pod_lost");
  const count = new Set(lost.map((run) => run.container_id)).size;
  if (count <= MAX_LOST_PODS) {
    return { kind: "delay", reason: "pod_lost", until: Date.now(), detail };
  }
  return block(
    "container_unavailable",
    `It has lost ${count} pods. ${detail}\n` +
      "If they run out of memory or disk, ask for more in kubernetes.pod_template.",
  );
}

/** The attempts cut short start again, and spend no retry. */
export function requeue(store: Store, task: TaskRecord): void {
  store.transaction(() => {
    closeRuns(store, openAttempts(store, task.id), INTERRUPTED);
    transition(store, task, "queued");
  });
}
