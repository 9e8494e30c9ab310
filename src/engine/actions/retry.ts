import { atField, invalid } from "../../base/errors.ts";
import { didYouMean } from "../../base/suggest.ts";
import type { Body } from "../../contract/operations.ts";
import type { Caller } from "../../runs/credential.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { holderOf } from "../../task/holds.ts";
import { isSettled } from "../../task/states.ts";
import type { Engine } from "../engine.ts";
import { requireTask } from "../lookup.ts";
import { isCostLimit } from "../run/spending.ts";
import { freshIf } from "../sessions/sessions.ts";
import type { Alongside } from "../tasks/create.ts";
import { assertCapInReach, limitsAfter } from "../tasks/limits.ts";
import { overridesOf } from "../tasks/overrides.ts";
import { vetAgents } from "../tasks/plan.ts";
import { currentLanes, currentStep, currentWorkflow, runIndex } from "../tasks/position.ts";
import { amend } from "../transition.ts";
import { act, taskFor, withTreeLock } from "./allowed.ts";
import { changeBranch, planEdit } from "./edit.ts";
import { abortTree } from "./flow.ts";

type Request = Body<"task_retry">;

interface Circumstances {
  alongside?: Alongside;
  /** The agent that asks. */
  caller?: Caller;
}

/** Gives the task, and how many of its blocked descendants were retried with it. */
export function retry(engine: Engine, id: number, request: Request, how: Circumstances = {}) {
  // One at a time, or a retry that is about to be refused could still rename the branch.
  return withTreeLock(engine, id, () => retryTree(engine, id, request, how));
}

async function retryTree(engine: Engine, id: number, request: Request, how: Circumstances) {
  const { store } = engine;
  // Everything that can refuse comes before the branch changes, which no transaction can undo.
  const check = () => {
    const task = taskFor(store, id, "retry", request.decision);
    if (task.state === "awaiting_children") assertOnlyCascades(request);
    assertCapInReach(engine, task, request);
    return { task, edit: planEdit(store, task, request), drop: planDrop(store, task, request) };
  };
  await vetRetry(engine, check().task, request);
  const branch = request.branch_override?.trim();
  if (branch) {
    const { task } = check();
    await atField("branch_override", () => changeBranch(engine, task, branch));
  }

  const { task, edit, drop } = check();
  return store.transaction(() => {
    edit?.();
    drop?.();
    const lanes = store.tasks.descendants(id).filter((lane) => !isSettled(lane.state));
    if (request.restricted || request.max_task_cost_usd || how.caller) {
      for (const each of [task, ...lanes].map((each) => requireTask(store, each.id))) {
        amend(store, each, limitsAfter(store, each, request, how.caller));
      }
    }
    const blocked = lanes.filter((lane) =>
      lane.state === "blocked" && !holderOf(requireTask(store, lane.id))
    );
    const retried = task.state === "blocked"
      ? readmit(store, task, request)
      : amend(store, task, { pause_requested: false });
    for (const lane of blocked.sort((a, b) => a.id - b.id)) {
      readmit(store, requireTask(store, lane.id), request);
    }
    how.alongside?.(id);
    return { task: retried, descendants: blocked.length };
  });
}

export function readmit(store: Store, task: TaskRecord, { paused, fresh }: Request = {}) {
  if (task.block_reason === "worktree_missing") {
    store.workspaces.update(task.workspace.id, { state: "lost" }, { state: "made" });
  }
  return act(store, task, paused ? "paused" : "queued", {
    ...freshIf(store, fresh),
    ...!onlyResumes(store, task) && { retry_floor: store.runs.lastId() },
  });
}

/**
 * A cap stopped a loop that would have gone on. Forgiving its allowed failures would run them again,
 * and after them members that have succeeded and been paid for.
 */
function onlyResumes(store: Store, task: TaskRecord): boolean {
  const loop = isCostLimit(task.block_reason) ? currentStep(store, task) : undefined;
  if (loop?.type !== "loop") return false;
  const run = store.runs.latestInLoop(task.id, runIndex(task));
  const member = loop.steps.find(({ id }) => id === run?.step_id);
  return run?.state === "succeeded" ||
    (!!member && "allow_failure" in member && !!member.allow_failure);
}

function assertOnlyCascades(request: Request): void {
  const keys = [
    "prompt_override",
    "run_override",
    "check_override",
    "branch_override",
    "paused",
  ] as const;
  const given = keys.find((key) => request[key]);
  if (!given) return;
  throw invalid(`${given} does not apply to a task that awaits its lanes`, {
    hint: "Retry the blocked lane itself.",
  });
}

async function vetRetry(engine: Engine, task: TaskRecord, { restricted = false }: Request) {
  if (!restricted && task.block_reason !== "input_unsupported") return;
  const { workflow } = currentWorkflow(engine.store, task);
  if (workflow) await vetAgents(engine, workflow, { ...overridesOf(task), restricted });
}

/** Gives up lanes of the current fan-out. One that is still at work is cancelled. */
function planDrop(store: Store, task: TaskRecord, { drop_lanes: ids = [] }: Request) {
  if (ids.length === 0) return undefined;
  const step = currentStep(store, task);
  if (step?.type !== "fan_out") {
    throw invalid(`drop_lanes: task ${task.id} is not at a fan_out step`, { field: "drop_lanes" });
  }
  const known = step.lanes?.map((lane) => lane.id) ?? [];
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined) {
    throw invalid(`step "${step.id}" has no lane "${unknown}"${didYouMean(unknown, known)}`, {
      field: "drop_lanes",
    });
  }
  return () => {
    const dropped = [...new Set([...task.lane_progress?.dropped ?? [], ...ids])];
    amend(store, task, { lane_progress: { ...task.lane_progress, dropped } });
    for (const child of currentLanes(store, task)) {
      if (ids.includes(child.lane_id!) && !isSettled(child.state)) abortTree(store, child);
    }
  };
}
