// Letting a person run a program where a task's steps run.
import { conflict } from "../../base/errors.ts";
import type { Body } from "../../contract/operations.ts";
import { assertPresent } from "../../git/status.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import { newMarker } from "../../process/marker.ts";
import type { Entrance } from "../../process/place.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { holderOf } from "../../task/holds.ts";
import { holdsSlot } from "../../task/states.ts";
import { rebuildIfMissing } from "../../workspaces/make.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";
import { reservePorts } from "../../workspaces/ready/ports.ts";
import type { Engine } from "../engine.ts";
import { askingGit, requireTask } from "../lookup.ts";
import { taskVariables } from "../run/record.ts";
import { taskWorkplace } from "../tasks/container.ts";
import { currentStep, stoppedIn } from "../tasks/position.ts";
import { noWorktree } from "../tasks/work-product.ts";
import { withTreeLock } from "./allowed.ts";
import { readyWorkplace } from "../run/setup.ts";

/** Says how to start the program. The task is not held, and the program is no run of it. */
export function entranceTo(
  engine: Engine,
  id: number,
  { argv, tty = false }: Body<"task_exec">,
): Promise<Entrance> {
  const { store } = engine;
  return withTreeLock(engine, id, async () => {
    const task = requireTask(store, id);
    if (!madePath(task.workspace)) throw noWorktree(task);
    const workplace = await askingGit(conflict, () => openWorkplace(engine, task)).catch(
      (cause) => {
        if (!(cause instanceof ContainerError)) throw cause;
        throw conflict(cause.message, { details: { reason: cause.reason }, cause });
      },
    );
    reservePorts(store, task.workspace);
    const own = { ...taskVariables(task, task.workflow), ...stepVariables(store, task) };
    const [cwd, env] = [task.workspace.path, workplace.environment(own)];
    const place = workplace.place(`exec-${crypto.randomUUID()}`);
    return await place.entrance({ argv, tty, cwd, env, marker: newMarker() });
  });
}

/** Brings back a worktree or container that is gone, unless that could cut into work under way. */
async function openWorkplace(engine: Engine, task: TaskRecord): Promise<Workplace> {
  const { git, scheduler } = engine;
  const open = async (create: boolean, signal?: AbortSignal) => {
    if (create) await rebuildIfMissing(engine, task.workspace);
    await assertPresent(git.at(task.workspace.path));
    if (!signal) return await taskWorkplace(engine, task, { create, waits: false });
    return await readyWorkplace(engine, task, { create, signal, waits: false });
  };
  if (holdsSlot(task.state) || holderOf(task)) return await open(false);
  return await scheduler.occupy(task.id, (signal) => open(true, signal));
}

/** The `env` of the step at which the task stands, so that its failure can be repeated. */
function stepVariables(store: Store, task: TaskRecord): Record<string, string> | undefined {
  const top = currentStep(store, task);
  const failed = stoppedIn(store, task)?.step_id;
  const step = top && "steps" in top ? top.steps.find(({ id }) => id === failed) : top;
  return step?.type === "command" ? step.env : undefined;
}
