import { maskedRun, maskOf } from "../../runs/masking.ts";
import { headBytes, KIB } from "../../base/text.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openRound } from "../../task/extra-work.ts";
import type { Step } from "../../workflow/model.ts";
import type { Site } from "./site.ts";

const INPUT_BYTES = 64 * KIB;
const INPUTS = [
  "rendered_prompt",
  "rendered_run",
  "rendered_check",
  "rendered_if",
  "rendered_for_each",
] as const;

/** Adds the step's next run to the journal, unless the admission has been ended. */
export function record(step: Step, site: Site, values: Partial<RunRecord>): RunRecord {
  site.signal.throwIfAborted();
  const top = site.workflow.steps[site.position] ?? step;
  return site.journal.add(storable(site, {
    kind: site.kind,
    step_index: site.index,
    step_id: step.id,
    step_name: site.task.outline[site.index]?.name ?? top.name ?? top.id,
    step_type: step.type,
    iteration: site.iteration,
    attempt: site.journal.nextAttempt(step.id, site),
    loop_total: site.loop?.total,
    loop_item: site.loop?.item,
    rendered_for_each: site.loop?.items,
    rendered_if: site.guard,
    ...values,
  }));
}

/** Masks a new run's texts, and then bounds its inputs. */
export function storable(
  { services, task }: Pick<Site, "services" | "task">,
  values: Partial<RunRecord>,
): Partial<RunRecord> {
  const run = maskedRun(maskOf(services, { task_id: task.id }), values);
  for (const input of INPUTS) {
    const whole = run[input];
    if (!whole) continue;
    run[input] = headBytes(whole, INPUT_BYTES);
    run.input_truncated ||= run[input].length < whole.length;
  }
  return run;
}

/** Where the transcript of the step's next run goes. */
export function transcriptOfStep(step: Step, site: Site): string {
  const { task, index, iteration, kind } = site;
  const ownsIndex = kind === "step" && !openRound(task) &&
    site.workflow.steps[site.position]?.id === step.id;
  const name = iteration > 0 ? [`i${iteration}`, step.id] : ownsIndex ? [] : [step.id];
  return `${task.id}/${[index, ...name, site.journal.nextAttempt(step.id, site)].join("-")}.jsonl`;
}

/** What a task's run tells its processes, besides what their workspace does. */
export function runVariables(task: TaskRecord, run: RunRecord, workflow: string) {
  return {
    ...taskVariables(task, workflow),
    VINCENT_STEP_ID: run.step_id,
    VINCENT_STEP_ATTEMPT: String(run.attempt),
  };
}

export function taskVariables({ id, title }: TaskRecord, workflow: string) {
  return { VINCENT_TASK_ID: String(id), VINCENT_TASK_TITLE: title, VINCENT_WORKFLOW: workflow };
}
