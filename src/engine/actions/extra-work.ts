import { addFiles } from "../../runs/messages/record.ts";
import { freshIf } from "../sessions/sessions.ts";
import { defaultsOf, oneStep, orLatestAgent, promptWorkflow } from "../tasks/rounds.ts";
import { assertSandboxedLike } from "../tasks/sandbox.ts";
import { invalid } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import type { Caller } from "../../runs/credential.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { beginWork, nextRound, type Repair } from "../../task/extra-work.ts";
import { literalTemplate } from "../../template/step.ts";
import { applyFields } from "../../workflow/fields.ts";
import { DEFAULT_AGENT } from "../../workflow/selection.ts";
import { writeSnapshot } from "../../workflow/snapshot.ts";
import type { Engine } from "../engine.ts";
import { requireProject } from "../lookup.ts";
import { withLandingFailure } from "../run/briefing.ts";
import { repairStep } from "../run/repair.ts";
import { assertBelowCaps } from "../run/spending.ts";
import { assertContainedLike, governingWorkflows, vetContainer } from "../tasks/container.ts";
import type { Alongside, Started } from "../tasks/create.ts";
import { assertCapInReach, limitsAfter } from "../tasks/limits.ts";
import { overlay, overridesOf, selectionIn } from "../tasks/overrides.ts";
import { planWorkflow, vetAgents } from "../tasks/plan.ts";
import { FOLLOW_UP } from "../tasks/position.ts";
import { act, taskFor, withTreeLock } from "./allowed.ts";

// The actions that queue extra work in a task's worktree, for the interpreter to run.

type FollowUpRequest = Body<"task_follow_up">;

interface Circumstances {
  alongside?: Alongside;
  caller?: Caller;
}

export async function repair(
  engine: Engine,
  id: number,
  request: Body<"task_repair">,
  { caller, alongside, thenRetry }: Circumstances & Pick<Repair, "thenRetry"> = {},
) {
  const { store } = engine;
  const blocked = taskFor(store, id, "repair");
  if (!request.prompt.trim()) throw invalid("prompt must not be blank");
  assertBelowCaps({ services: engine, task: blocked });
  const selection = orLatestAgent(store, blocked, selectionIn(request));
  const workflow = oneStep(repairStep(selection), defaultsOf(store, blocked));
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
    thenRetry,
  });
  const limits = limitsAfter(store, task, {}, caller);
  return store.transaction(() => {
    const change = { ...work, ...limits, ...freshIf(store, request.fresh) };
    const queued = act(store, task, "queued", change);
    alongside?.(id);
    return { task: queued, warnings };
  });
}

export function followUp(
  engine: Engine,
  id: number,
  request: FollowUpRequest,
  { alongside, caller }: Circumstances = {},
): Promise<Started> {
  const { store } = engine;
  return withTreeLock(engine, id, async () => {
    const finished = taskFor(store, id, "follow_up");
    const { workflow, snapshot, selection, warnings } = planRound(engine, finished, request);
    const fields = applyFields(workflow.fields, { ...finished.fields, ...request.fields });
    assertCapInReach(engine, finished, request);
    const limits = limitsAfter(store, finished, request, caller);
    const restricted = limits.restricted === true;
    assertContainedLike(caller, workflow, await vetContainer(engine, workflow, finished));
    assertSandboxedLike(engine, caller, [...governingWorkflows(engine, finished), workflow]);
    warnings.push(...await vetAgents(engine, workflow, { ...selection, restricted }));

    const returnTo = finished.state === "done" ? "done" : "aborted";
    const round = { round: nextRound(finished), snapshot, cursor: 0, fields, selection };
    return store.transaction(() => {
      const task = act(store, finished, request.paused ? "paused" : "queued", {
        ...limits,
        ...freshIf(store, request.fresh),
        ...beginWork(finished, { kind: "follow_up", ...round, returnTo }),
        lane_progress: null,
        edited_step: null,
      });
      alongside?.(id);
      addFiles(engine, { task_id: id }, request.files);
      return { task, warnings };
    });
  });
}

function planRound(engine: Engine, task: TaskRecord, request: FollowUpRequest) {
  const { prompt = "", run = "", workflow: name = "" } = request;
  if ([prompt, run, name].filter((text) => text.trim()).length !== 1) {
    throw invalid("a follow-up takes exactly one of prompt, run and workflow");
  }
  if (run.trim() && request.files?.length) throw invalid("files are for an agent, not a command");
  const asked = selectionIn(request);
  if (name.trim()) {
    const project = requireProject(engine.store, task.project_id);
    const plan = planWorkflow(engine, name.trim(), project, { task });
    const agent = plan.workflow.defaults.agent ?? DEFAULT_AGENT;
    return { ...plan, selection: overlay(overridesOf(task), asked, agent) };
  }
  const { store } = engine;
  const workflow = prompt.trim()
    ? promptWorkflow(
      store,
      task,
      withLandingFailure(prompt, task),
      orLatestAgent(store, task, asked),
    )
    : oneStep(
      { id: FOLLOW_UP, type: "command", run: literalTemplate(run), max_retries: 0 },
      defaultsOf(store, task),
    );
  const warnings: string[] = [];
  return { workflow, snapshot: writeSnapshot(workflow), selection: overridesOf(task), warnings };
}
