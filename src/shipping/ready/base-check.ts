import { messageOf } from "../../base/errors.ts";
import { KeyedLock } from "../../base/lock.ts";
import { paths } from "../../config/dirs.ts";
import type { BaseVerdict } from "../../engine/checks/project-check.ts";
import type { CheckCommands } from "../../engine/checks/project.ts";
import { worktreeVariables } from "../../engine/run/attempt/environment.ts";
import { type Job, runTimedScript } from "../../engine/run/attempt/job.ts";
import type { Site } from "../../engine/run/site.ts";
import { runKey, workplaceOf } from "../../engine/workplace/workplace.ts";
import type { Repo } from "../../git/git.ts";
import { addScratch } from "../../git/landing/blend.ts";
import { removeWorktree } from "../../git/worktree.ts";
import { newMarker } from "../../process/marker.ts";
import { endLeftovers } from "../../process/orphans.ts";
import { scratchPath } from "../land/scratch.ts";
import { furnish } from "./furnish.ts";
import { portFor } from "./ports.ts";
import { couldNotRun, tryCommands } from "./trial.ts";

/** By scratch worktree, which the members of a group would share. */
const inUse = new KeyedLock<string>();

/** Sets up and checks the commit that the task started from, in a worktree made for that. */
export function checkBase(site: Site, job: Job, commands: CheckCommands): Promise<BaseVerdict> {
  const { services, services: { git, store, repoLock, dirs }, task, project } = site;
  const [repo, scratch] = [git.at(project.path), git.at(scratchPath(services, task.id))];
  const say = (text: string) =>
    job.transcript.outputLines("check", "stdout", [{ text, partial: false }]);
  const remove = () =>
    repoLock.run(
      project.id,
      () => removeWorktree(repo, { path: scratch.path, root: paths(dirs).landings, force: true }),
    );
  return inUse.run(scratch.path, async () => {
    say(`Trying the same on ${task.base_branch}, without the task's changes.`);
    try {
      await repoLock.run(
        project.id,
        () => addScratch(repo, scratch.path, task.base_sha!, job.signal),
      );
      await furnish(repo, scratch, job.signal);
      portFor(store, scratch.path);
      return await checkIn(scratch, site, job, commands);
    } catch (error) {
      say(messageOf(error));
      return "cannot_run";
    } finally {
      await remove().catch((error) => say(messageOf(error)));
      store.ports.release(scratch.path);
    }
  });
}

async function checkIn(scratch: Repo, site: Site, job: Job, commands: CheckCommands) {
  const { services, task, project } = site;
  const { signal } = job;
  await using workplace = await workplaceOf(services, task, { signal, directory: scratch.path });
  const where = { path: scratch.path, branch: task.branch_name, base: task.base_branch };
  const there = {
    ...job,
    cwd: scratch.path,
    env: { ...job.env, ...worktreeVariables(services.store, project, where) },
    marker: newMarker(job.marker),
    place: workplace.place(runKey(job.runId)),
  };
  const { teardown, timeoutMs } = commands;
  const trial = await tryCommands(
    scratch,
    commands,
    (...run) => runTimedScript(there, ...run, timeoutMs),
  );
  // What a setup started has to be stopped after a cancel too.
  const unstoppable = { ...there, signal: new AbortController().signal };
  if (teardown) await runTimedScript(unstoppable, "teardown", teardown, timeoutMs);
  await endLeftovers([there.marker]);
  if (couldNotRun(trial) || (trial.setup && !commands.setup?.guessed)) return "cannot_run";
  return trial.check ? "fails" : "passes";
}
