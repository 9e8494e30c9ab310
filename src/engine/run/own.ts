// A task's runs that are no step of any workflow: setup, teardown, hook, landing and resolver.
import { executeIn, type Job, openingIn, type Report } from "../../runs/execute.ts";
import { runScript, scriptReport } from "../../runs/script.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { DEFAULT_SHELL } from "../../workflow/platform.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";
import type { Runner } from "../../workspaces/ready/ready.ts";
import type { Services } from "../services.ts";
import { runVariables, storable } from "./record.ts";

/** What users see in place of a step's id, which cannot start with an underscore. */
export const RUN_IDS = {
  setup: "__setup",
  teardown: "__teardown",
  hook: "__hook",
  landing: "__land",
  resolver: "__resolve",
  repair: "__repair",
  revision: "__revise",
  sync: "__sync",
} as const;

/** Where such a run is listed, and what ends it. */
export interface Occasion {
  services: Services;
  task: TaskRecord;
  signal: AbortSignal;
  /** The `step_index` of the step or round that it belongs to, and the name of that. */
  index: number;
  name?: string;
}

type Kind = keyof typeof RUN_IDS;

export function addOwnRun(
  { services, task, index, name }: Occasion,
  kind: Kind,
  values: Partial<RunRecord>,
): RunRecord {
  const { store } = services;
  const step_id = RUN_IDS[kind];
  const attempt = store.runs.nextAttempt(task.id, index, step_id);
  const isOpen = values.state === "running";
  return store.runs.insert(storable({ services, task }, {
    ...{ kind, task_id: task.id, step_index: index, step_id, attempt, step_name: name ?? step_id },
    ...values.agent ? { step_type: "agent" } : { step_type: "command", shell: DEFAULT_SHELL },
    ...isOpen
      ? { transcript: `${task.id}/${index}-${step_id}-${attempt}.jsonl` }
      : { started_at: Date.now(), finished_at: Date.now() },
    ...values,
  }));
}

/** Stores a run and executes it in `workplace`. Throws if it is ended from outside. */
export async function executeOwn(
  occasion: Occasion,
  workplace: Workplace,
  { kind, ...values }: Partial<RunRecord> & { kind: Kind },
  body: (job: Job) => Promise<Report>,
): Promise<RunRecord> {
  const { services, task, signal } = occasion;
  signal.throwIfAborted();
  const run = addOwnRun(occasion, kind, { ...values, ...openingIn(workplace) });
  const variables = runVariables(task, run, task.workflow);
  const finished = await executeIn(services, workplace, run, { signal, variables }, body);
  signal.throwIfAborted();
  return finished;
}

/** Runs the project's setup and teardown, each as a run. */
export function projectRunner(occasion: Occasion, workplace: Workplace): Runner {
  return async (name, script, timeoutMs) => {
    const values = { kind: name, rendered_run: script, timeout_ms: Math.ceil(timeoutMs) };
    const body = (job: Job) =>
      runScript(job, workplace, { name, script, timeoutMs }).then(scriptReport);
    const { state, failure_detail } = await executeOwn(occasion, workplace, values, body);
    return state === "succeeded" ? undefined : failure_detail ?? "It was cut short.";
  };
}
