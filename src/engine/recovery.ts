import { closeRuns, INTERRUPTED } from "../runs/record.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import type { Resources } from "./services.ts";
import { openAttempts, transition } from "./transition.ts";

/** Undoes a crash, once `recoverRuns` has ended its processes. It can be cut short and done again. */
export function recoverTasks({ store, log }: Resources): void {
  for (
    const task of [...store.tasks.inState("running"), ...store.tasks.inState("awaiting_input")]
  ) {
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
