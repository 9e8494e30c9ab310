import * as z from "zod";
import { delay } from "../../base/timer.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireProject, requireTask } from "../../engine/lookup.ts";
import type { Caller } from "../../runs/credential.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { hasStarted, isSettled, needsPerson, type TaskState } from "../../task/states.ts";
import { describeSchema, readArguments } from "./arguments.ts";
import { textResult, ToolError } from "./result.ts";
import type { Call, Tool } from "./tool.ts";
import { successorsOf } from "../../engine/dependencies/links.ts";
import { taskOf } from "../../engine/tasks/limits.ts";

const DEFAULT_SECONDS = 300;
const LONGEST_SECONDS = 1800;

const Arguments = z.strictObject({
  task_id: z.preprocess(
    (id) => typeof id === "string" && /^\d+$/.test(id) ? Number(id) : id,
    z.int({ error: "must be a task's id" }).min(1),
  ),
  timeout_seconds: z.number({ error: "must be a number, 0 or more" }).min(0).optional()
    .describe(`Default ${DEFAULT_SECONDS}; at most ${LONGEST_SECONDS} are waited`),
});

type Standing = Pick<TaskRecord, "state" | "block_reason">;

export const waitTool: Tool = {
  listing: {
    name: "task_wait",
    description: "Wait until a task is done, aborted, archived, blocked, awaiting_input or " +
      "awaiting_gate. A timeout is not an error: call again to go on waiting.",
    inputSchema: { ...describeSchema(Arguments), required: ["task_id"] },
    annotations: { readOnlyHint: true },
  },
  async call(given, call) {
    const { task_id, timeout_seconds = DEFAULT_SECONDS } = readArguments(Arguments, given);
    const began = performance.now();
    const ms = Math.min(timeout_seconds, LONGEST_SECONDS) * 1000;
    const { standing: { state, block_reason }, timedOut } = await watch(task_id, ms, call);
    const structuredContent = {
      task_id,
      state,
      woke: wakes(state),
      timed_out: timedOut,
      ...state === "blocked" && { block_reason },
      waited_seconds: Math.round(performance.now() - began) / 1000,
    };
    return { ...textResult(JSON.stringify(structuredContent)), structuredContent };
  },
};

function wakes(state: TaskState): boolean {
  return isSettled(state) || (needsPerson(state) && state !== "paused");
}

async function watch(id: number, ms: number, { daemon, principal, signal, report }: Call) {
  const step = principal.kind === "agent" ? principal.credential : undefined;
  const { engine } = daemon;
  const { store } = engine;
  const woken = new AbortController();
  let reached: Standing | undefined;
  using _subscription = store.events.subscribe((event) => {
    if (event.type === "project.deleted" && !store.tasks.get(id)) woken.abort();
    if (event.task_id !== id || reached) return;
    report(event.type);
    if (event.type !== "task.state_changed" || !wakes(event.payload.to)) return;
    // Taken from the event, as the task may have moved on by the time that this call resumes.
    reached = { state: event.payload.to, block_reason: store.tasks.get(id)?.block_reason ?? null };
    woken.abort();
  });
  const task = requireTask(store, id);
  if (wakes(task.state)) return { standing: task, timedOut: false };
  if (step) assertNoDeadlock(engine, step.caller, task);

  using _waiting = step?.caller.waiting();
  const over = AbortSignal.any([woken.signal, signal, step?.closed ?? daemon.drained]);
  await delay(ms, over);
  return { standing: reached ?? requireTask(store, id), timedOut: !over.aborted };
}

/** A waiting step keeps its slot, which may be the very one that the task is queued for. */
function assertNoDeadlock(
  { store, scheduler: { slots } }: Engine,
  caller: Caller,
  target: TaskRecord,
): void {
  if (target.state !== "queued" || target.id === caller.run.task_id) return;
  const own = taskOf(store, caller);
  const root = own && store.tasks.rootOf(own);
  if (root && successorsOf(store, root).some(({ id }) => id === target.id) && !hasStarted(target)) {
    throw new ToolError("would_deadlock", `task ${target.id} starts only after task ${root}`, {
      details: { caller_task_id: String(own.id), target_task_id: String(target.id) },
      hint: "Finish this step without waiting; the task starts when yours is done.",
    });
  }
  const holders = store.tasks.slotHolders();
  const inProject = holders.filter((task) => task.project_id === target.project_id).length;
  const projectCap = requireProject(store, target.project_id).max_parallel_tasks ?? Infinity;
  const globalFull = slots.poolOf(target.id) === "local" && slots.isLocalFull();
  if (!globalFull && inProject < projectCap) return;
  const cap = globalFull ? "max_parallel_tasks" : "its project's max_parallel_tasks";
  const message =
    `task ${target.id} is queued, ${cap} is reached, and a waiting step keeps its slot`;
  throw new ToolError("would_deadlock", message, {
    details: { caller_task_id: String(caller.run.task_id), target_task_id: String(target.id) },
    hint: "Finish this step without waiting; the task starts when a slot is free.",
  });
}
