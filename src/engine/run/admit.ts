import { maskOf } from "../../runs/masking.ts";
import { SandboxError } from "../../process/sandbox/sandbox.ts";
import { messageOf, VincentError } from "../../base/errors.ts";
import { HOST } from "../../base/host.ts";
import { delay } from "../../base/timer.ts";
import { RepositoryError } from "../../git/errors.ts";
import { ContainerError } from "../../process/container/runtime.ts";
import { isOutOfFiles } from "../../process/open-files.ts";
import { Halt } from "../../runs/clock.ts";
import { closeRuns } from "../../runs/record.ts";
import { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { endWork, openRound, openWork, type Revision } from "../../task/extra-work.ts";
import { holdsSlot } from "../../task/states.ts";
import { formatFindings } from "../../workflow/finding.ts";
import type { Workflow } from "../../workflow/model.ts";
import { supportsHost } from "../../workflow/platform.ts";
import { agentSteps } from "../../workflow/selection.ts";
import { finishRestoring } from "../../workspaces/checkpoints.ts";
import { makeWorkspace, rebuildIfMissing } from "../../workspaces/make.ts";
import { prepareWorkplace } from "../../workspaces/place/workplace.ts";
import { projectCommands } from "../checks/project.ts";
import { refreshChecked } from "../checks/result.ts";
import { requeue, waitForCluster, waitForFiles } from "../recovery.ts";
import type { Services } from "../services.ts";
import { blockDetail, onFullDisk } from "../tasks/advice.ts";
import { containerOf, taskWorkplace } from "../tasks/container.ts";
import { currentWorkflow, withoutRound } from "../tasks/position.ts";
import { planRevision } from "../tasks/revision-plan.ts";
import { ACT_ON_MESSAGE, beginPromptRound, beginRevision } from "../tasks/rounds.ts";
import { type TaskChange, transition } from "../transition.ts";
import { executeStep, interpret, siteAt } from "./interpreter.ts";
import { Journal } from "./journal.ts";
import { type Block, block, type Outcome } from "./outcome.ts";
import { runRepair } from "./repair.ts";
import { runRevision } from "./revision.ts";
import { prepareTask } from "./setup.ts";
import type { Admission } from "./site.ts";
import { startAfterPredecessors } from "../dependencies/start.ts";
import { checkSynced, mergeForSync } from "./sync.ts";

const RECOMMIT_MS = 1_000;

/** Runs a task that has just become `running`, and moves it on. It never throws. */
export async function runAdmission(services: Services, task: TaskRecord, signal: AbortSignal) {
  const { store, log } = services;
  const fail = (error: unknown) => {
    if (!signal.aborted && isOutOfFiles(error)) return waitForFiles(store, task);
    const wait = !signal.aborted && waitForCluster(store, task, error);
    if (wait) return wait;
    const expected = [Halt, RepositoryError, ContainerError, SandboxError];
    if (!expected.some((known) => error instanceof known)) {
      log.error("task failed unexpectedly", { task: task.id, error: Deno.inspect(error) });
    }
    // Whatever was under way when the admission was ended, git included, failed for that reason.
    return signal.aborted || error instanceof Halt ? undefined : blockFor(error);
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

async function work(
  services: Services,
  admitted: TaskRecord,
  signal: AbortSignal,
): Promise<Outcome> {
  const { store, git } = services;
  const { workflow, errors } = currentWorkflow(store, admitted);
  if (!workflow) return block("invalid_snapshot", formatFindings(errors));
  if (!supportsHost(workflow, HOST.os)) {
    return block("platform_unsupported", `The workflow runs only on ${workflow.platforms}.`);
  }

  const task = await withWorktree(services, admitted, signal);
  const workplace = await taskWorkplace(services, task, { signal, waits: false });
  // Hooks commonly run the project's code, and our merges and commits are made on the host.
  const worktree = (workplace.container ? git.withoutHooks() : git).at(task.workspace.path);
  const [repair, revision] = [openWork(task, "repair"), openWork(task, "revision")];
  const found = await commandsFor(services, task, workflow);
  if (found instanceof VincentError && !repair) return block("setup_failed", found.message);
  const commands = found instanceof VincentError ? undefined : found;
  const preparation = { services, workflow, worktree, workplace, commands };
  const sync = repair ? undefined : openWork(task, "sync");
  // Ahead of the setup, which has to be run on what is merged in.
  const unmerged = sync && await mergeForSync(sync, { ...preparation, task, signal });
  if (unmerged) return unmerged;
  // A repair does without a ready worktree, since it may be there to fix the setup.
  const unready = !repair && await prepareTask(preparation, task, signal);
  if (unready) return unready;

  const admission: Admission = {
    ...preparation,
    kind: (repair ?? revision ?? sync)?.kind ?? "step",
    project: store.projects.get(task.project_id)!,
    journal: new Journal(store, task.id),
    execute: executeStep,
  };
  const site = siteAt(admission, task, signal);
  const steps = () => interpret(admission, task.id, signal);
  if (repair) return await runRepair(repair, site);
  if (sync) return await checkSynced(sync, site, steps);
  return await (revision ? runRevision(revision, site, steps) : steps());
}

async function withWorktree(services: Services, task: TaskRecord, signal: AbortSignal) {
  const { store } = services;
  await rebuildIfMissing(services, task.workspace);
  await finishRestoring(services, task.workspace);
  const workspace = store.workspaces.get(task.workspace.id)!;
  if (workspace.state === "made") return { ...task, workspace };
  await prepareWorkplace(services, workspace, containerOf(services, task), signal);
  await makeWorkspace(services, workspace, {
    signal,
    fetch: task.parent_task_id === null,
    pull: task.pull_head,
    ...task.predecessors.length > 0 && { startOn: startAfterPredecessors(services, task, signal) },
    wasUsed: () => store.runs.ofTask(task.id).some((run) => run.state !== "skipped"),
  });
  return store.tasks.get(task.id)!;
}

/** Gives the fault in the project file, if it has one. */
async function commandsFor(services: Services, task: TaskRecord, workflow: Workflow) {
  if (agentSteps(workflow).length === 0 && !openWork(task, "repair")) return undefined;
  return await projectCommands(services, task, "agent").catch((error) => {
    if (error instanceof VincentError) return error;
    throw error;
  });
}

function blockFor(error: unknown): Block {
  if (error instanceof ContainerError || error instanceof SandboxError) {
    return block(error.reason, error.message);
  }
  return error instanceof RepositoryError
    ? block(error.reason, `${error.message}\n${error.hint}`.trim())
    : block("internal_error", messageOf(error));
}

/** Commits how the admission ended; with no outcome, the daemon is stopping. */
function conclude(services: Services, taskId: number, outcome: Outcome | undefined): void {
  const { store, dirs } = services;
  const task = store.tasks.get(taskId);
  // A cancel has taken the task out of this admission's hands.
  if (!task || !holdsSlot(task.state)) return;
  if (!outcome) return requeue(store, task);
  if (outcome.kind === "block") {
    // It can quote git, a hook or a template's values.
    outcome.detail = maskOf(services, { task_id: taskId }).text(outcome.detail);
  }
  store.transaction(() => {
    if (outcome.kind === "delay") {
      const wait = { queued_reason: outcome.reason, admit_not_before: outcome.until };
      return transition(store, task, "queued", { ...wait, queued_detail: outcome.detail });
    }
    if (outcome.kind === "park") {
      const change = outcome.commit?.() ?? {};
      return outcome.state === "awaiting_gate"
        ? comeToRest(store, task, outcome.state, change)
        : transition(store, task, outcome.state, change);
    }
    if (outcome.kind === "block") {
      const cause = { failure_reason: outcome.reason, failure_detail: outcome.detail };
      // A gate under revision stays open.
      const runs = store.runs.open(task.id).filter((run) => run.step_type !== "manual");
      closeRuns(store, runs, { state: "failed", ...cause });
    }
    const repair = openWork(task, "repair");
    if (repair?.thenRetry && outcome.kind === "advance") {
      const retry_floor = store.runs.lastId();
      return transition(store, task, "queued", { retry_floor, ...endWork(task) });
    }
    if (repair) {
      const { block_reason, block_detail } = repair;
      return transition(store, task, "blocked", { block_reason, block_detail, ...endWork(task) });
    }
    if (outcome.kind !== "block") {
      const to = openRound(task)?.returnTo ?? "done";
      return comeToRest(store, task, to, withoutRound(store, task));
    }
    const cause = store.reserve.isNeeded() ? onFullDisk(dirs.data, outcome.detail) : outcome.detail;
    const block_detail = blockDetail(store, task, outcome.reason, cause);
    transition(store, task, "blocked", { block_reason: outcome.reason, block_detail });
  });
}

/** A message that came too late for the last agent is first acted on, as if it had come now. */
function comeToRest(
  store: Store,
  task: TaskRecord,
  returnTo: Revision["returnTo"],
  change: TaskChange,
): TaskRecord {
  if (store.messages.waiting({ task_id: task.id }).length === 0) {
    return transition(store, task, returnTo, change);
  }
  const rested = { ...task, ...change };
  const round = returnTo === "awaiting_gate"
    ? beginRevision(rested, planRevision(store, rested, ACT_ON_MESSAGE, {}), {
      returnTo,
      comments: [],
    })
    : beginPromptRound(store, rested, ACT_ON_MESSAGE, { returnTo });
  return transition(store, task, "queued", { ...change, ...round });
}
