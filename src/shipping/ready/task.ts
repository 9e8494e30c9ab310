import { entryAt } from "../../disk/lookup.ts";
import { projectBase } from "../../engine/checks/project.ts";
import type { Engine } from "../../engine/engine.ts";
import { requireProject } from "../../engine/lookup.ts";
import { sweep } from "../../engine/recovery.ts";
import { execute, siteAt } from "../../engine/run/interpreter.ts";
import { Journal } from "../../engine/run/journal.ts";
import { type Block, block } from "../../engine/run/outcome.ts";
import type { Site } from "../../engine/run/site.ts";
import { currentWorkflow } from "../../engine/tasks/position.ts";
import { workplaceOf } from "../../engine/workplace/workplace.ts";
import { asByproduct, recordLastSetup } from "../../git/byproducts.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { asksForProjectCheck } from "../../workflow/selection.ts";
import { isFromFork, leaveBare } from "./fork.ts";
import { runProjectStep } from "./project-step.ts";
import { makeReady, tearDown } from "./ready.ts";
import { guessedSetupFile } from "./stage.ts";
import { setupFor } from "./trial.ts";

// A task's setup and teardown are runs in its journal, made where its steps are.

export async function prepareTask(site: Site): Promise<Block | undefined> {
  if (isFromFork(site.services.store, site.task)) return void leaveBare(site);
  const base = projectBase(site.services.store, site.task);
  const failure = await makeReady(
    site.services,
    { ...site, base },
    (...run) => runProjectStep(site, ...run),
  );
  return failure === undefined ? await runGuessedSetup(site) : block("setup_failed", failure);
}

/** Only for a workflow that will run the guessed check. A guess that fails stops nothing. */
async function runGuessedSetup(site: Site): Promise<undefined> {
  const { commands, workflow, worktree } = site;
  if (!commands || !asksForProjectCheck(workflow) || !await worktree.exists()) return;
  const setup = await setupFor(worktree, commands);
  const succeeded = await guessedSetupFile(worktree);
  if (!setup?.guessed || await entryAt(succeeded)) return;
  await recordLastSetup(worktree);
  const run = () => runProjectStep(site, "setup", setup.script, commands.timeoutMs);
  if (!await asByproduct(worktree, run)) await Deno.writeTextFile(succeeded, "");
}

export function tearDownTask(engine: Engine, task: TaskRecord) {
  const { store, git, scheduler } = engine;
  if (isFromFork(store, task)) return Promise.resolve(undefined);
  const project = requireProject(store, task.project_id);
  const worktree = git.at(task.worktree_path!);
  return scheduler.attend(
    task.id,
    (signal) =>
      tearDown(
        engine,
        { project, base: projectBase(store, task), worktree, signal },
        async (...run) => {
          const workflow = currentWorkflow(store, task).workflow ??
            { name: task.workflow, fields: [], defaults: {}, steps: [] };
          const workplace = await workplaceOf(engine, task, { signal });
          const journal = new Journal(store, task.id);
          const admission = {
            services: engine,
            project,
            workflow,
            worktree,
            workplace,
            journal,
            execute,
          };
          // Past every step and round, so that it is listed last.
          const index = task.outline.length + task.follow_up_rounds;
          const site = {
            ...siteAt(admission, task, signal),
            index,
            position: workflow.steps.length,
          };
          try {
            return await runProjectStep(site, ...run);
          } finally {
            await sweep(store, store.runs.marked(task.id));
          }
        },
      ),
  );
}
