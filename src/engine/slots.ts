import { KUBERNETES } from "../process/cluster/kubectl.ts";
import type { TaskRecord } from "../store/task-record.ts";
import type { Resources } from "./services.ts";
import { containerOf } from "./tasks/container.ts";

/** This machine and the cluster each have their own slots. */
type Pool = "local" | "cluster";

/** Which tasks hold a slot, and which is next to get one. */
export class Slots {
  /** By task. Working it out can take parsing a workflow, and a queue can be long. */
  readonly #pools = new Map<number, Pool>();

  constructor(private readonly resources: Resources) {}

  /** For when a task's workflow may have changed or, with no id, the settings. */
  forget(taskId?: number): void {
    if (taskId === undefined) this.#pools.clear();
    else this.#pools.delete(taskId);
  }

  poolOf(taskId: number): Pool {
    if (!this.resources.config().kubernetes.context) return "local";
    if (!this.#pools.has(taskId)) this.#pools.set(taskId, this.#lookUp(taskId));
    return this.#pools.get(taskId)!;
  }

  holders(pool: Pool) {
    return this.resources.store.tasks.slotHolders().filter(({ id }) => this.poolOf(id) === pool);
  }

  isLocalFull(): boolean {
    return this.holders("local").length >= this.resources.config().max_parallel_tasks;
  }

  /** Unless one pool is full and the other not, it looks only at the head of each project's queue. */
  next(now: number, busy: readonly number[]): TaskRecord | undefined {
    const { store: { tasks, projects }, config } = this.resources;
    const { context, max_parallel } = config().kubernetes;
    const hasLocalRoom = !this.isLocalFull();
    const free = context ? max_parallel - this.holders("cluster").length : 0;
    if (!hasLocalRoom && free <= 0) return undefined;
    // One that waits for the cluster keeps its slot there, or the whole queue would ask for pods.
    const waiting = (context ? tasks.onHold() : [])
      .filter(({ queued_reason }) => queued_reason === "cluster_busy").map(({ id }) => id);
    const fits = (id: number) =>
      this.poolOf(id) === "local"
        ? hasLocalRoom
        : free > (waiting.includes(id) ? 0 : waiting.length);
    const headOf = (projectId: number) => {
      const head = tasks.nextInQueue(projectId, now, busy);
      if (!head || fits(head.id)) return head;
      const id = tasks.queue(projectId, now, busy).find(fits);
      return id === undefined ? undefined : tasks.get(id);
    };
    const holders = tasks.slotHolders();
    return projects.list()
      .filter(({ id, max_parallel_tasks: cap }) =>
        cap === null || holders.filter((task) => task.project_id === id).length < cap
      )
      .flatMap(({ id }) => headOf(id) ?? [])
      .sort((a, b) => b.priority - a.priority || a.id - b.id)[0];
  }

  #lookUp(taskId: number): Pool {
    try {
      const settings = containerOf(this.resources, this.resources.store.tasks.get(taskId)!);
      return settings?.runtime === KUBERNETES ? "cluster" : "local";
    } catch {
      // Its admission says what is wrong.
      return "local";
    }
  }
}
