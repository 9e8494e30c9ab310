import { assertSandboxedLike } from "../tasks/sandbox.ts";
import { invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { Caller } from "../../runs/credential.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { beginWork, nextRound } from "../../task/extra-work.ts";
import { literalTemplate } from "../../template/step.ts";
import { applyFields } from "../../workflow/fields.ts";
import type { Defaults, Selection, Step, Workflow } from "../../workflow/model.ts";
import { DEFAULT_AGENT, extraWorkDefaults } from "../../workflow/selection.ts";
import { writeSnapshot } from "../../workflow/snapshot.ts";
import type { Engine } from "../engine.ts";
import { requireProject } from "../lookup.ts";
import { repairStep } from "../run/repair.ts";
import { assertBelowCaps } from "../run/spending.ts";
import { assertContainedLike, governingWorkflows, vetContainer } from "../tasks/container.ts";
import type { Alongside, Started } from "../tasks/create.ts";
import { assertCapInReach, limitsAfter } from "../tasks/limits.ts";
import { overlay, overridesOf, selectionIn } from "../tasks/overrides.ts";
import { planWorkflow, vetAgents } from "../tasks/plan.ts";
import { currentWorkflow, FOLLOW_UP } from "../tasks/position.ts";
import { act, taskFor, withTreeLock } from "./allowed.ts";

// The actions that queue extra work in a task's worktree, for the interpreter to run.

type FollowUpRequest = Body<"task_follow_up">;

export async function repair(
  engine: Engine,
  id: number,
  request: Body<"task_repair">,
  caller?: Caller,
) {
  const { store } = engine;
  const blocked = taskFor(store, id, "repair");
  if (!request.prompt.trim()) throw invalid("prompt must not be blank");
  assertBelowCaps({ services: engine, task: blocked });
  const selection = selectionIn(request);
  const workflow = oneStep(repairStep(selection), defaultsOf(engine, blocked));
  const { restricted } = blocked;
  await vetContainer(engine, workflow, blocked);
  const warnings = await vetAgents(engine, workflow, { ...overridesOf(blocked), restricted });

  const task = taskFor(store, id, "repair");
  const work = beginWork(task, {
    kind: "repair",
    instructions: request.prompt,
    selection,
    floor: store.runs.lastId(),
    block_reason: task.block_reason!,
    block_detail: task.block_detail ?? "",
  });
  const limits = limitsAfter(store, task, {}, caller);
  return { task: act(store, task, "queued", { ...work, ...limits }), warnings };
}

export function followUp(
  engine: Engine,
  id: number,
  request: FollowUpRequest,
  { alongside, caller }: { alongside?: Alongside; caller?: Caller } = {},
): Promise<Started> {
  const { store } = engine;
  return withTreeLock(engine, id, async () => {
    const finished = taskFor(store, id, "follow_up");
    const { workflow, snapshot, selection, warnings } = planRound(engine, finished, request);
    const fields = applyFields(workflow.fields, { ...finished.fields, ...request.fields });
    assertCapInReach(engine, finished, request);
    const limits = limitsAfter(store, finished, request, caller);
    const restricted = limits.restricted === true;
    assertContainedLike(caller, await vetContainer(engine, workflow, finished));
    assertSandboxedLike(engine, caller, [...governingWorkflows(engine, finished), workflow]);
    warnings.push(...await vetAgents(engine, workflow, { ...selection, restricted }));

    const returnTo = finished.state === "done" ? "done" : "aborted";
    const round = { round: nextRound(finished), snapshot, cursor: 0, fields, selection };
    return store.transaction(() => {
      const task = act(store, finished, request.paused ? "paused" : "queued", {
        ...limits,
        ...beginWork(finished, { kind: "follow_up", ...round, returnTo }),
        lane_progress: null,
        edited_step: null,
      });
      alongside?.(id);
      return { task, warnings };
    });
  });
}

/** The change that gives a task whose workflow has ended a follow-up prompt. */
export function beginPromptRound(
  engine: Engine,
  task: TaskRecord,
  prompt: string,
  asked: Selection,
) {
  const { snapshot, selection } = planRound(engine, task, { prompt, ...asked });
  const round = { round: nextRound(task), snapshot, cursor: 0, fields: task.fields, selection };
  return beginWork(task, { kind: "follow_up", ...round, returnTo: "done" });
}

function planRound(engine: Engine, task: TaskRecord, request: FollowUpRequest) {
  const { prompt = "", run = "", workflow: name = "" } = request;
  if ([prompt, run, name].filter((text) => text.trim()).length !== 1) {
    throw invalid("a follow-up takes exactly one of prompt, run and workflow");
  }
  const asked = selectionIn(request);
  if (name.trim()) {
    const project = requireProject(engine.store, task.project_id);
    const plan = planWorkflow(engine, name.trim(), project, task);
    const agent = plan.workflow.defaults.agent ?? DEFAULT_AGENT;
    return { ...plan, selection: overlay(overridesOf(task), asked, agent) };
  }
  const step: Step = prompt.trim()
    ? {
      id: FOLLOW_UP,
      type: "agent",
      prompt: literalTemplate(prompt),
      ...asked,
      max_retries: 0,
      project_check: true,
    }
    : { id: FOLLOW_UP, type: "command", run: literalTemplate(run), max_retries: 0 };
  const workflow = oneStep(step, defaultsOf(engine, task));
  const warnings: string[] = [];
  return { workflow, snapshot: writeSnapshot(workflow), selection: overridesOf(task), warnings };
}

function oneStep(step: Step, defaults: Defaults): Workflow {
  return { name: FOLLOW_UP, fields: [], defaults, steps: [step] };
}

/** Extra work keeps the workflow's agent, timeouts and permission mode. */
function defaultsOf({ store }: Engine, task: TaskRecord): Defaults {
  const { workflow } = currentWorkflow(store, task);
  return workflow ? extraWorkDefaults(workflow) : {};
}
