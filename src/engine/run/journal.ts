import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";

interface Key {
  index: number;
  iteration: number;
}

/** A task's runs, read once for an admission and written through to the store. */
export class Journal {
  readonly #runs = new Map<number, RunRecord>();
  /** The ids of each step's runs, and of those at each place, so that no question reads them all. */
  readonly #ofStep = new Map<string, number[]>();
  readonly #atPlace = new Map<string, number[]>();
  /** By place. Rewound runs count for nothing else, but keep their numbers. */
  readonly #lastAttempts = new Map<string, number>();
  #lastId = 0;

  constructor(private readonly store: Store, private readonly taskId: number) {
    for (const run of store.runs.ofTask(taskId)) this.#enter(run);
  }

  /** In the order they began. */
  get runs(): readonly RunRecord[] {
    return [...this.#runs.values()];
  }

  get lastId(): number {
    return this.#lastId;
  }

  of(stepId: string, key: Key): RunRecord[] {
    return (this.#atPlace.get(placeOf(stepId, key)) ?? []).map((id) => this.#runs.get(id)!);
  }

  /** Of each step, the last run that `counts`. */
  latest(counts: (run: RunRecord) => boolean): RunRecord[] {
    return [...this.#ofStep.values()].flatMap((ids) => {
      const id = ids.findLast((id) => counts(this.#runs.get(id)!));
      return id ? this.#runs.get(id)! : [];
    });
  }

  nextAttempt(stepId: string, key: Key): number {
    return (this.#lastAttempts.get(placeOf(stepId, key)) ?? 0) + 1;
  }

  add(values: Partial<RunRecord>): RunRecord {
    const now = Date.now();
    const finished_at = values.state === "running" ? null : now;
    const run = this.store.runs.insert({
      ...values,
      task_id: this.taskId,
      started_at: now,
      finished_at,
    });
    this.#enter(run);
    return run;
  }

  /** Takes in a change that has been stored. */
  keep(run: RunRecord): void {
    if (this.#runs.has(run.id)) this.#runs.set(run.id, run);
  }

  #enter(run: RunRecord): void {
    const { id, step_id, step_index: index, iteration, attempt } = run;
    const place = placeOf(step_id, { index, iteration });
    this.#lastAttempts.set(place, Math.max(attempt, this.#lastAttempts.get(place) ?? 0));
    if (run.rewound) return;
    this.#runs.set(this.#lastId = id, run);
    this.#ofStep.getOrInsert(step_id, []).push(id);
    this.#atPlace.getOrInsert(place, []).push(id);
  }
}

function placeOf(stepId: string, { index, iteration }: Key): string {
  return `${index} ${iteration} ${stepId}`;
}
