import { assertOnBranch } from "../../git/status.ts";
import type { Step } from "../../workflow/model.ts";
import { runAgentStep } from "../steps/agent.ts";
import { runCommandStep } from "../steps/command.ts";
import { runBreak, runCondition } from "../steps/condition.ts";
import { runFanOut } from "../steps/fan-out/fan-out.ts";
import { runLoop } from "../steps/loop.ts";
import { runManual } from "../steps/manual.ts";
import { runParallel } from "../steps/parallel.ts";
import { cursorOf, moveCursor, runIndex } from "../tasks/position.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { visit } from "./guard.ts";
import { ADVANCE, block, type Outcome } from "./outcome.ts";
import type { Admission, Site } from "./site.ts";

/** Walks the workflow from the task's cursor until it ends (`advance`) or cannot go on. */
export async function interpret(
  admission: Admission,
  taskId: number,
  signal: AbortSignal,
): Promise<Outcome> {
  const { services: { store }, workflow: { steps }, worktree } = admission;
  for (let task = store.tasks.get(taskId)!;;) {
    const position = cursorOf(task);
    const step = steps[position];
    if (!step) {
      await assertOnBranch(worktree, task.workspace.branch);
      return ADVANCE;
    }
    if (task.pause_requested) return { kind: "park", state: "paused" };
    const outcome = await visit(step, siteAt(admission, task, signal));
    if (outcome.kind !== "advance" && outcome.kind !== "stop") return outcome;
    signal.throwIfAborted();
    const next = outcome.kind === "stop" ? steps.length : position + 1;
    task = moveCursor(store, store.tasks.get(taskId)!, next);
  }
}

/** The site of the task's current step. */
export function siteAt(admission: Admission, task: TaskRecord, signal: AbortSignal): Site {
  const at = { position: cursorOf(task), index: runIndex(task), iteration: 0, staleUpTo: 0 };
  return { ...admission, ...at, task, signal };
}

export async function executeStep(step: Step, site: Site): Promise<Outcome> {
  switch (step.type) {
    case "agent":
      return await runAgentStep(step, site);
    case "command":
      return await runCommandStep(step, site);
    case "manual":
      return await runManual(step, site);
    case "parallel":
      return await runParallel(step, site);
    case "loop":
      return await runLoop(step, site);
    case "fan_out":
      return await runFanOut(step, site);
    case "condition":
      return runCondition(step, site);
    case "break":
      return runBreak(step, site);
    case "include":
      return block("invalid_snapshot", `Step "${step.id}" is an include that was never expanded.`);
  }
}
