import { messageOf, VincentError } from "../../base/errors.ts";
import { HOST } from "../../base/host.ts";
import { delay } from "../../base/timer.ts";
import { RepositoryError } from "../../git/errors.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { holdsSlot } from "../../task/states.ts";
import { formatFindings } from "../../workflow/finding.ts";
import type { Workflow } from "../../workflow/model.ts";
import { supportsHost } from "../../workflow/platform.ts";
import { agentSteps } from "../../workflow/selection.ts";
import { projectCommands } from "../checks/project.ts";
import { refreshChecked } from "../checks/result.ts";
import { requeue } from "../recovery.ts";
import type { Services } from "../services.ts";
import { blockDetail, onFullDisk } from "../tasks/advice.ts";
import { currentWorkflow, withoutRound } from "../tasks/position.ts";
import { closeRuns, transition } from "../transition.ts";
import { prepareWorkplace, workplaceOf } from "../workplace/workplace.ts";
import { execute, interpret, siteAt } from "./interpreter.ts";
import { Journal } from "./journal.ts";
import { type Block, block, Halt, type Outcome } from "./outcome.ts";
import { runRepair } from "./repair.ts";
import { provideWorktree } from "./worktree.ts";

const RECOMMIT_MS = 1_000;

/** Runs a task that has just become `running`, and moves it on. It never throws. */
export async function runAdmission(services: Services, task: TaskRecord, signal: AbortSignal) {
  const { store, log } = services;
  const fail = (error: unknown) => {
    if (![Halt, RepositoryError, ContainerError].some((known) => error instanceof known)) {
      log.error("task failed unexpectedly", { task: task.id, error: Deno.inspect(error) });
    }
    // Whatever was under way when the admission was ended, git included, failed for that reason.
    return signal.aborted ? undefined : blockFor(error);
  };
  let outcome = await work(services, task, signal).catch(fail);
  await refreshChecked(services, task.id);
  for (let logged = false;;) {
    try {
      const commit = () => conclude(services, task.id, outcome);
      // A park adds to the journal as it commits, so it cannot be tried twice.
      return outcome?.kind === "park" ? commit() : store.reserve.spendOn(commit);
    } catch (error) {
      if (outcome?.kind === "park") {
        outcome = fail(error);
        continue;
      }
      // Not even a block can be stored, so the task keeps its slot until one can.
      if (!logged) log.error("cannot store a state", { task: task.id, error: messageOf(error) });
      logged = true;
      if (signal.aborted) return;
      await delay(RECOMMIT_MS);
    }
  }
}

async function work(services: Services, task: TaskRecord, signal: AbortSignal): Promise<Outcome> {
  const { store, git } = services;
  const { workflow, errors } = currentWorkflow(store, task);
  if (!workflow) return block("invalid_snapshot", formatFindings(errors));
  if (!supportsHost(workflow, HOST.os)) {
    return block("platform_unsupported", `The workflow runs only on ${workflow.platforms}.`);
  }

  const project = store.projects.get(task.project_id)!;
  if (task.worktree_path === null || task.worktree_claimed) {
    await prepareWorkplace(services, task, signal);
  }
  const { path } = await provideWorktree(services, task, project, signal);
  const workplace = await workplaceOf(services, task, { signal });
  // Hooks commonly run the project's code, and our merges and commits are made on the host.
  const worktree = (workplace.container ? git.withoutHooks() : git).at(path);
  const journal = new Journal(store, task.id);
  const commands = await commandsFor(services, task, workflow);
  if (commands instanceof VincentError && !task.repair) {
    return block("setup_failed", commands.message);
  }
  const admission = {
    services,
    project,
    workflow,
    worktree,
    workplace,
    journal,
    execute,
    commands: commands instanceof VincentError ? undefined : commands,
  };
  const site = siteAt(admission, task, signal);
  // A repair does without a ready worktree, since it may be there to mend the setup.
  if (task.repair) return await runRepair(task.repair, site);
  const { prepare, runRevision } = services.hooks;
  const steps = () => interpret(admission, task.id, signal);
  return await prepare(site) ??
    await (task.follow_up?.revision ? runRevision(site, steps) : steps());
}

/** Gives the fault in the project file, if it has one. */
async function commandsFor(services: Services, task: TaskRecord, workflow: Workflow) {
  if (agentSteps(workflow).length === 0 && !task.repair) return undefined;
  return await projectCommands(services, task, "agent").catch((error) => {
    if (error instanceof VincentError) return error;
    throw error;
  });
}

function blockFor(error: unknown): Block {
  if (error instanceof ContainerError) return block(error.reason, error.message);
  return error instanceof RepositoryError
    ? block(error.reason, `${error.message}\n${error.hint}`.trim())
    : block("internal_error", messageOf(error));
}

/** Commits how the admission ended; with no outcome, the daemon is stopping. */
function conclude({ store, dirs }: Services, taskId: number, outcome: Outcome | undefined): void {
  const task = store.tasks.get(taskId);
  // A cancel has taken the task out of this admission's hands.
  if (!task || !holdsSlot(task.state)) return;
  if (!outcome) return requeue(store, task);
  store.transaction(() => {
    if (outcome.kind === "hold") {
      const hold = { queued_reason: outcome.reason, admit_not_before: outcome.until };
      return transition(store, task, "queued", hold);
    }
    if (outcome.kind === "park") {
      return transition(store, task, outcome.state, outcome.commit?.() ?? {});
    }
    if (outcome.kind === "block") {
      const cause = { failure_reason: outcome.reason, failure_detail: outcome.detail };
      // A gate under revision stays open.
      const runs = store.runs.open(task.id).filter((run) => run.step_type !== "manual");
      closeRuns(store, runs, { state: "failed", ...cause });
    }
    if (task.repair) {
      const { block_reason, block_detail } = task.repair;
      return transition(store, task, "blocked", { block_reason, block_detail, repair: null });
    }
    if (outcome.kind !== "block") {
      const to = task.follow_up?.returnTo ?? "done";
      return transition(store, task, to, withoutRound(store, task));
    }
    const cause = store.reserve.isNeeded() ? onFullDisk(dirs.data, outcome.detail) : outcome.detail;
    const block_detail = blockDetail(store, task, outcome.reason, cause);
    transition(store, task, "blocked", { block_reason: outcome.reason, block_detail });
  });
}
