import { fieldsOf } from "../run/context.ts";
import { RUN_IDS } from "../run/own.ts";
import { overlay, overridesOf, selectionOfRun } from "./overrides.ts";
import { currentWorkflow, isAgentStep, runIndex } from "./position.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openRound, type Revision } from "../../task/extra-work.ts";
import { literalTemplate } from "../../template/step.ts";
import type { AgentStep, Selection, Workflow } from "../../workflow/model.ts";
import {
  agentSteps,
  DEFAULT_AGENT,
  extraWorkDefaults,
  resolveSelection,
} from "../../workflow/selection.ts";
import { readSnapshot } from "../../workflow/snapshot.ts";

/** The workflow of a revision: one step, modelled on the latest agent step that ran. */
export function planRevision(
  store: Store,
  task: TaskRecord,
  prompt: string,
  asked: Selection,
): { workflow: Workflow; fields: TaskRecord["fields"]; loop?: Revision["loop"] } {
  const runs = store.runs.standing(task.id).filter(isAgentStep).reverse();
  const model = latestKnownStep(store, task, runs);
  const current = currentWorkflow(store, task).workflow;
  const source = model?.workflow ?? current;
  const { agent, model: chosenModel, effort, ...defaults } = source
    ? extraWorkDefaults(source, model?.step)
    : {};
  // A round may have a container of its own, whichever workflow the model step is from.
  defaults.container = current?.defaults.container;
  const former = runs[0]
    ? selectionOfRun(runs[0])
    : inherited({ agent, model: chosenModel, effort }, overridesOf(task));
  const step: AgentStep = {
    ...model && termsOf(model.step),
    ...overlay(former, asked, DEFAULT_AGENT),
    id: RUN_IDS.revision,
    type: "agent",
    session: "continue",
    project_check: true,
    prompt: literalTemplate(prompt),
  };
  const workflow = { name: source?.name ?? task.workflow, fields: [], defaults, steps: [step] };
  return { workflow, fields: model?.fields ?? fieldsOf(task), loop: model && loopOf(model.run) };
}

/** Passes over follow-ups that were a bare prompt, and resolvers, as they have no terms to lend. */
function latestKnownStep(store: Store, task: TaskRecord, newestFirst: RunRecord[]) {
  const own = { snapshot: store.tasks.snapshot(task.id), fields: task.fields };
  const open = openRound(task);
  const rounds = [open && { ...open, step_index: runIndex(task) }, task.extra_work.lastWorkflow];
  for (const run of newestFirst) {
    const source = run.step_index < task.outline.length
      ? own
      : rounds.find((round) => round?.step_index === run.step_index);
    const workflow = source && readSnapshot(source.snapshot).workflow;
    const found = workflow &&
      agentSteps(workflow).find(({ step, place, within }) =>
        step.id === run.step_id && place !== "merge" && within.length === 0
      );
    if (found) return { run, step: found.step, workflow, fields: source.fields };
  }
}

/** How a step is run and judged, without what it was to do or whether it was to run at all. */
function termsOf(step: AgentStep): Partial<AgentStep> {
  const { check, check_timeout, max_retries, retry_backoff, timeout } = step;
  const { permission_mode, on_input, input_timeout, fallback } = step;
  const attempts = { check, check_timeout, max_retries, retry_backoff, timeout };
  return { ...attempts, permission_mode, on_input, input_timeout, fallback };
}

/** What an agent step that chose nothing would get. */
function inherited(defaults: Selection, task: Selection): Selection {
  const { agent, model, effort } = resolveSelection({}, defaults, task, []);
  return { agent: agent.value, model: model.value || undefined, effort: effort.value || undefined };
}

function loopOf({ iteration, loop_item, loop_total }: RunRecord): Revision["loop"] {
  if (iteration === 0) return undefined;
  const IsLast = iteration === loop_total;
  return { Index: iteration, Item: loop_item ?? "", IsFirst: iteration === 1, IsLast };
}
