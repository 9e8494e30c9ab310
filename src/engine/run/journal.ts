import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";

interface Key {
  index: number;
  iteration: number;
}

/** A task's runs, read once for an admission and written through to the store. */
export class Journal {
  readonly #runs: RunRecord[];
  /** They count for nothing, but keep their numbers. */
  readonly #rewound: RunRecord[];

  constructor(private readonly store: Store, private readonly taskId: number) {
    const all = store.runs.ofTask(taskId);
    this.#runs = all.filter(({ rewound }) => !rewound);
    this.#rewound = all.filter(({ rewound }) => rewound);
  }

  /** In the order they began. */
  get runs(): readonly RunRecord[] {
    return this.#runs;
  }

  get lastId(): number {
    return this.#runs.at(-1)?.id ?? 0;
  }

  of(stepId: string, key: Key): RunRecord[] {
    return runsOf(this.#runs, stepId, key);
  }

  nextAttempt(stepId: string, key: Key): number {
    const last = (runs: RunRecord[]) => runsOf(runs, stepId, key).at(-1)?.attempt ?? 0;
    return Math.max(last(this.#runs), last(this.#rewound)) + 1;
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
    this.#runs.push(run);
    return run;
  }

  /** Takes in a change that has been stored. */
  keep(run: RunRecord): void {
    this.#runs[this.#runs.findLastIndex(({ id }) => id === run.id)] = run;
  }
}

function runsOf(runs: RunRecord[], stepId: string, { index, iteration }: Key): RunRecord[] {
  return runs.filter((run) =>
    run.step_index === index && run.iteration === iteration && run.step_id === stepId
  );
}
