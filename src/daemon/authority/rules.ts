import { chatRef } from "../../base/chat-id.ts";
import { excessOver } from "../../workflow/sandbox.ts";
import { sandboxSettings } from "../../engine/tasks/sandbox.ts";
import { VincentError } from "../../base/errors.ts";
import { assertMayCoordinate } from "../../chats/delegation/refusals.ts";
import type { OperationName } from "../../contract/routes.ts";
import type { Engine } from "../../engine/engine.ts";
import { heldByCap } from "../../engine/run/spending.ts";
import { governingWorkflows, isWhollyContained } from "../../engine/tasks/container.ts";
import { currentStep } from "../../engine/tasks/position.ts";
import type { Caller } from "../../runs/credential.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { isSettled } from "../../task/states.ts";
import { allSteps } from "../../workflow/walk.ts";
import { callerOf, levelOf, mayCall, type Principal } from "./principal.ts";
import { taskOf } from "../../engine/tasks/limits.ts";

// What a principal is refused, whether it asks over HTTP or MCP.

const HINT = "Leave it to the user, and say so in your answer.";

const DELEGATION = /^(subagent|inbox)_/;

/** Each of these sets an agent or a command going. */
const STARTS_WORK: readonly OperationName[] = [
  "task_create",
  "task_retry",
  "task_repair",
  "task_follow_up",
  "task_sync",
  "trigger_poll",
];

/** A request that has passed its operation's schemas. */
interface Asked {
  params: { id?: number | string };
  /** Its query and body together. */
  values: Record<string, unknown>;
}

/** Refuses an operation that the contract does not offer to the principal. */
export function assertOffered({ store }: Engine, principal: Principal, name: OperationName): void {
  const run = callerOf(principal)?.run;
  if (run && DELEGATION.test(name)) {
    assertMayCoordinate(store, { chatId: run.chat_id ?? undefined, inTask: run.task_id !== null });
  }
  if (mayCall(principal, name)) return;
  const who = levelOf(principal) === "restricted" ? "a restricted agent" : "an agent";
  throw new VincentError("person_required", `${who} cannot do this (${name})`, { hint: HINT });
}

/** A landing is a person's decision, whenever it is made, and so is a change to what judges work. */
export function assertLeftToPerson(principal: Principal, values: Asked["values"]): void {
  const deed = values.land
    ? "have a task land"
    : values.check_override !== undefined && "edit a check";
  if (principal.kind === "person" || !deed) return;
  throw new VincentError("person_required", `an agent cannot ${deed}`, { hint: HINT });
}

/**
 * Refuses the calls by which an agent would pass a gate, a pause or a cost cap, destroy work, or have
 * its own code run with more rights than it has.
 */
export function assertUnobjectionable(
  engine: Engine,
  caller: Caller,
  name: OperationName,
  asked: Asked,
) {
  const { store } = engine;
  const id = Number(asked.params.id);
  const task = name.startsWith("task_") && id ? store.tasks.get(id) : undefined;
  const reason = generalObjection(store, caller, name, asked) ||
    (task && taskObjection(engine, caller, name, task, asked.values));
  if (!reason) return;
  throw new VincentError("person_required", `an agent cannot do this: ${reason}`, {
    details: task && { state: task.state },
    hint: HINT,
  });
}

function generalObjection(
  store: Store,
  { run }: Caller,
  name: OperationName,
  { params, values }: Asked,
) {
  if (name === "chat_archive" || name === "chat_cancel") {
    const isOwn = store.subagents.get(Number(params.id))?.coordinator === `chat:${run.chat_id}`;
    if (!isOwn) return `chat ${chatRef(Number(params.id))} is not a subagent of yours`;
  }
  if (name === "subagent_run" && values.coordinator !== `chat:${run.chat_id}`) {
    return "its subagents report to its own chat";
  }
  if (name.endsWith("_archive") && values.force === true) return "force discards uncommitted work";
  if (!STARTS_WORK.includes(name) && !isEdit(name, values)) return undefined;
  if (run.chat_id !== null && store.subagents.get(run.chat_id)) return "a subagent starts no work";
  const command = ["run", "run_override", "check"].find((key) => values[key]);
  return command && `a command given as "${command}" would run with the user's rights`;
}

function taskObjection(
  engine: Engine,
  caller: Caller,
  name: OperationName,
  task: TaskRecord,
  values: Asked["values"],
) {
  const { store } = engine;
  if (isEdit(name, values)) {
    const creator = taskOf(store, caller);
    if (!creator || task.created_by_task_id !== creator.id) return `task ${task.id} is not yours`;
  } else if (!STARTS_WORK.includes(name)) return undefined;
  if (task.auto_land) return `task ${task.id} lands with no review`;
  if (caller.contained && !isWhollyContained(engine, task)) {
    return `task ${task.id} runs on the host`;
  }
  const sandbox = sandboxSettings(engine, governingWorkflows(engine, task));
  const excess = excessOver(caller.sandbox, sandbox);
  if (excess) return `the agent of task ${task.id} would ${excess}`;
  if (Number(values.max_task_cost_usd) > (task.max_task_cost_usd ?? Infinity)) {
    return `it would raise the cost cap of task ${task.id}`;
  }
  if (name !== "task_retry") return overCap(engine, [task]);
  if (task.pause_requested) return `task ${task.id} has been asked to pause`;
  const lanes = store.tasks.descendants(task.id).filter((lane) => !isSettled(lane.state));
  return gatedLane(store, task, values.drop_lanes) ??
    overCap(engine, [task, ...lanes.map((lane) => store.tasks.get(lane.id)!)]);
}

function isEdit(name: OperationName, values: Asked["values"]): boolean {
  return name === "task_patch" && Object.keys(values).some((key) => key !== "priority");
}

/** Its parent would go on as if the gate had been passed. */
function gatedLane(store: Store, task: TaskRecord, dropped: unknown): string | undefined {
  const step = Array.isArray(dropped) && currentStep(store, task);
  if (!step || step.type !== "fan_out") return undefined;
  const gated = step.lanes?.find(({ id, steps = [] }) =>
    dropped.includes(id) && allSteps(steps).some(({ step }) => step.type === "manual")
  );
  return gated && `lane "${gated.id}" has a gate, which dropping it would skip`;
}

/** It is for a person to say whether such a task goes on, even to steps that cost nothing. */
function overCap(services: Engine, tasks: TaskRecord[]): string | undefined {
  const spent = tasks.find((task) => heldByCap({ services, task })?.kind === "block");
  return spent && `task ${spent.id} has reached a cost cap`;
}
