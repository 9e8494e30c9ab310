import { VincentError } from "../../../base/errors.ts";
import type { Client } from "../../../client/client.ts";
import { taskOf } from "../../../client/events.ts";
import type { DurableEvent } from "../../../contract/events.ts";
import type { TaskDetail, TaskRow } from "../../../contract/tasks/tasks.ts";
import { currentStepName, newestRun, totals } from "../../../display/task/facts.ts";
import { needsPerson, TASK_STATES } from "../../../task/states.ts";
import { type List, Listing, PAGE } from "./listing.ts";
import { firstLine } from "../../../base/text.ts";

/** Reading one task costs about as much as listing this many. */
const ROWS_PER_READ = 10;
const READS_AT_ONCE = 8;

/** The active tasks or the archived ones, listed once and then read singly as they change. */
export class TaskSet {
  byId = new Map<number, TaskRow>();
  readonly #stale = new Set<number>();
  #isListed = false;
  #hasBaseMoved = false;
  #rest?: Listing;
  #updating = Promise.resolve();

  constructor(readonly client: Client, readonly archived: boolean) {}

  /** Only the newest tasks, and those that need a person, have been listed so far. */
  get isPartial(): boolean {
    return this.#rest !== undefined;
  }

  /** Their cost and a loop's pass move on without an event. */
  get running(): number[] {
    return this.byId.values().filter(({ state }) => state === "running").map(({ id }) => id)
      .toArray();
  }

  hear(event: DurableEvent): void {
    if (event.type === "project.updated" || event.type === "project.deleted") this.forget();
    this.#hasBaseMoved ||= event.type === "task.landed" && !this.archived;
    const id = taskOf(event);
    if (id) this.forget([id]);
  }

  /** Makes the next update read these tasks again, or with none named, all. */
  forget(ids?: Iterable<number>): void {
    if (!ids) this.#isListed = false;
    for (const id of ids ?? []) {
      this.#stale.add(id);
      this.#rest?.changed.add(id);
    }
  }

  /** One at a time, so that an older answer never replaces a newer. */
  update(signal?: AbortSignal): Promise<void> {
    const next = () => this.#update(signal);
    return this.#updating = this.#updating.then(next, next);
  }

  async #update(signal?: AbortSignal): Promise<void> {
    try {
      if (this.#rest?.hasEnded) await this.complete();
      if (this.#hasBaseMoved) this.#measureAll(signal);
      for (const id of this.running) this.#stale.add(id);
      const isFew = this.#stale.size <= Math.max(PAGE, this.byId.size) / ROWS_PER_READ;
      await (this.#isListed && (isFew || this.#rest)
        ? this.#readStale(signal)
        : this.#list(signal));
    } catch (error) {
      this.forget();
      throw error;
    }
  }

  /** Any listing has the daemon look at how far behind each task is. Events bring what it finds. */
  #measureAll(signal?: AbortSignal): void {
    this.#hasBaseMoved = false;
    this.client.call("task_list", { query: { limit: 1 }, signal })
      .catch(() => this.#hasBaseMoved = true);
  }

  /** Waits until it is no longer partial. */
  async complete(): Promise<void> {
    const rest = this.#rest;
    if (!rest) return;
    this.#rest = undefined;
    this.#hold(await rest.tasks);
    this.forget(rest.mayHaveGaps ? undefined : rest.changed);
  }

  async #list(signal?: AbortSignal): Promise<void> {
    const scope = { archived: this.archived ? "true" : "false", include_children: true } as const;
    const list: List = (query) =>
      this.client.call("task_list", { query: { ...scope, limit: PAGE, ...query }, signal });
    this.#isListed = true;
    this.#rest = undefined;
    this.#stale.clear();
    const newest = await list({});
    if (newest.length < PAGE) return this.#hold(newest);
    const urgent = this.archived ? [] : TASK_STATES.filter(needsPerson);
    const waiting = await Promise.all(urgent.map((state) => list({ state })));
    this.#hold([...this.byId.values(), ...newest, ...waiting.flat()]);
    this.#rest = new Listing(list, newest);
    this.forget([...this.#stale]);
  }

  #hold(tasks: TaskRow[]): void {
    this.byId = new Map(tasks.map((task) => [task.id, task]));
  }

  async #readStale(signal?: AbortSignal): Promise<void> {
    // A task's row shows its lanes' cost. The loop also meets the ids that it adds.
    for (const id of this.#stale) {
      const parent = this.byId.get(id)?.parent_task_id;
      if (parent) this.#stale.add(parent);
    }
    const ids = [...this.#stale];
    this.#stale.clear();
    while (ids.length > 0) {
      await Promise.all(ids.splice(0, READS_AT_ONCE).map((id) => this.#read(id, signal)));
    }
  }

  async #read(id: number, signal?: AbortSignal): Promise<void> {
    const query = { measure: true };
    const task = await this.client.call("task_get", { id, query, signal }).catch((error) => {
      if (!(error instanceof VincentError && error.code === "not_found")) throw error;
    });
    if (task && (task.state === "archived") === this.archived) this.byId.set(id, toRow(task));
    else this.byId.delete(id);
  }
}

function toRow(detail: TaskDetail): TaskRow {
  const { steps = [], workflow_snapshot: _, workflow_steps: __, ...task } = detail;
  return {
    ...task,
    ...totals(steps),
    agent: task.session?.agent ?? null,
    result_line: firstLine(task.final_message),
    step_name: currentStepName(detail),
    status_message: newestRun(detail)?.status_message ?? null,
  };
}
