// A task's setup and teardown.
import { join } from "node:path";
import { PROJECT_FILE } from "../../config/project-file.ts";
import { entryAt, statOf } from "../../disk/lookup.ts";
import { asByproduct, recordLastSetup } from "../../git/byproducts.ts";
import { againIfPodLost } from "../../process/cluster/errors.ts";
import { sweep } from "../../runs/recovery.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { nextRound } from "../../task/extra-work.ts";
import { asksForProjectCheck } from "../../workflow/selection.ts";
import { INCLUDE_FILE } from "../../workspaces/ready/included.ts";
import { reservePorts } from "../../workspaces/ready/ports.ts";
import { makeReady, type Runner, tearDown } from "../../workspaces/ready/ready.ts";
import { forgetSetup, guessedSetupFile } from "../../workspaces/ready/stage.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { projectBase, projectCommands } from "../checks/project.ts";
import { setupFor } from "../checks/trial.ts";
import type { Services } from "../services.ts";
import { taskWorkplace } from "../tasks/container.ts";
import { currentWorkflow, cursorOf, indexOfRound, runIndex } from "../tasks/position.ts";
import { type Block, block } from "./outcome.ts";
import { addOwnRun, type Occasion, projectRunner } from "./own.ts";
import type { Admission } from "./site.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";

/**
 * A setup such as `npm ci` runs the branch's own scripts. On a fork's pull request those are a
 * stranger's, and would run beside the copied secrets in a task that was only meant to read.
 */
const FORK_NOTE =
  "The branch is a fork's, so it gets no submodules, included files, setup or teardown.";

type Preparation = Pick<Admission, "services" | "workflow" | "worktree" | "workplace" | "commands">;

/** Before the steps of every admission. A block keeps them from running. */
export async function prepareTask(
  preparation: Preparation,
  task: TaskRecord,
  signal: AbortSignal,
): Promise<Block | undefined> {
  const { services, workflow, worktree, workplace } = preparation;
  const step = workflow.steps[cursorOf(task)];
  const occasion = { services, task, signal, index: runIndex(task), name: step?.name ?? step?.id };
  if (services.store.tasks.isFromFork(task)) return void leaveBare(occasion);
  const run = projectRunner(occasion, workplace);
  const subject = { workspace: task.workspace, base: projectBase(services.store, task), worktree };
  const tell = (result_summary: string) =>
    void addOwnRun(occasion, "setup", { state: "skipped", result_summary });
  const failure = await makeReady(services, { ...subject, signal, tell }, run);
  if (failure !== undefined) return block("setup_failed", failure);
  await runGuessedSetup(preparation, run);
}

/**
 * Where a task's programs run, for work outside an admission. A pod that is new has none of what
 * the setup installed. `run` runs that, and a failure is left for the work itself to meet.
 */
export async function readyWorkplace(
  services: Services,
  task: TaskRecord,
  options: { signal: AbortSignal; create?: boolean; waits?: boolean },
  runIn = (workplace: Workplace): Runner =>
    projectRunner({ services, task, signal: options.signal, index: runIndex(task) }, workplace),
): Promise<Workplace> {
  const { store, git } = services;
  const workplace = await taskWorkplace(services, task, options);
  const { workflow } = currentWorkflow(store, task);
  if (!workplace.pod || !workflow || store.tasks.isFromFork(task)) return workplace;
  const { workspace } = task;
  const worktree = git.withoutHooks().at(workspace.path);
  const subject = { workspace, base: projectBase(store, task), worktree, signal: options.signal };
  if (await makeReady(services, subject, runIn(workplace)) !== undefined) return workplace;
  const commands = await projectCommands(services, task, "agent").catch(() => undefined);
  await runGuessedSetup({ services, workflow, worktree, workplace, commands }, runIn(workplace));
  return workplace;
}

/** Only for a workflow that will run the guessed check. A guess that fails stops nothing. */
async function runGuessedSetup({ commands, workflow, worktree }: Preparation, run: Runner) {
  if (!commands || !asksForProjectCheck(workflow) || !await worktree.exists()) return;
  const setup = await setupFor(worktree, commands);
  const succeeded = await guessedSetupFile(worktree);
  if (!setup?.guessed || await entryAt(succeeded)) return;
  await recordLastSetup(worktree);
  const failure = await asByproduct(worktree, () => run("setup", setup.script, commands.timeoutMs));
  if (!failure) await Deno.writeTextFile(succeeded, "");
}

/** Gives the worktree only its ports, and says so once if the project asks for more. */
function leaveBare(occasion: Occasion): void {
  const { services, services: { store }, task } = occasion;
  reservePorts(store, task.workspace);
  const asks = [PROJECT_FILE, INCLUDE_FILE, ".gitmodules"]
    .some((name) => statOf(join(repoOf(services, task.workspace).path, name)));
  if (!asks || store.runs.ofTask(task.id).some(({ kind }) => kind === "setup")) return;
  addOwnRun(occasion, "setup", { state: "skipped", result_summary: FORK_NOTE });
}

/** Before the worktree is removed. Undefined if there was nothing to run. */
export async function tearDownTask(services: Services, task: TaskRecord, signal: AbortSignal) {
  const { store, git } = services;
  const { workspace } = task;
  if (!madePath(workspace) || store.tasks.isFromFork(task)) return undefined;
  const subject = { workspace, base: projectBase(store, task), worktree: git.at(workspace.path) };
  // Past every step and round, so that it is listed last.
  const index = indexOfRound(task, nextRound(task));
  const runIn = (workplace: Workplace) =>
    projectRunner({ services, task, signal, index, name: "teardown" }, workplace);
  const attempt: Runner = async (...command) => {
    let workplace = await taskWorkplace(services, task, { signal });
    // A pod that is made for the teardown lacks what the setup installs.
    if (workplace.pod && workplace.container?.id !== workspace.container?.pod?.name) {
      workplace = await readyWorkplace(services, task, { signal }, runIn);
      await forgetSetup(subject.worktree);
    }
    return await runIn(workplace)(...command).finally(() =>
      sweep(store, store.runs.marked({ task_id: task.id }))
    );
  };
  const run: Runner = (...command) => againIfPodLost(() => attempt(...command), signal);
  return await tearDown(services, { ...subject, signal }, run);
}
