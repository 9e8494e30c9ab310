import { messageOf } from "../../base/errors.ts";
import { KeyedLock } from "../../base/lock.ts";
import { newMarker } from "../../process/marker.ts";
import { endLeftovers } from "../../process/orphans.ts";
import type { Job } from "../../runs/execute.ts";
import { runScript, say } from "../../runs/script.ts";
import type { Workspace } from "../../store/workspaces.ts";
import { addUntrackedParts } from "../../workspaces/ready/ready.ts";
import { checkOutScratch, removeScratch, scratchBeside } from "../../workspaces/scratch.ts";
import type { Site } from "../run/site.ts";
import { taskWorkplace } from "../tasks/container.ts";
import type { CheckCommands } from "./project.ts";
import { couldNotRun, tryCommands } from "./trial.ts";
import { PodLost } from "../../process/cluster/errors.ts";

/** What came of the project's setup and check on the commit that a task started from. */
export type BaseVerdict = "passes" | "fails" | "cannot_run";

/** By scratch worktree, which the members of a group would share. */
const inUse = new KeyedLock<string>();

/** Sets up and checks the commit that the task started from, in a worktree made for that. */
export function checkBase(site: Site, job: Job, commands: CheckCommands): Promise<BaseVerdict> {
  const { services, task } = site;
  const scratch = scratchBeside(services, task.workspace);
  const tell = (text: string) => say(job, "check", text);
  return inUse.run(scratch.path, async () => {
    tell(`Trying the same on ${scratch.base_branch}, without the task's changes.`);
    try {
      await checkOutScratch(services, scratch, task.workspace.base_sha!, job.signal);
      return await checkIn(scratch, site, { ...job, marker: newMarker(job.marker) }, commands);
    } catch (error) {
      // It says nothing about the base, and the attempt is made again.
      if (error instanceof PodLost) throw error;
      tell(messageOf(error));
      return "cannot_run";
    } finally {
      await removeScratch(services, scratch).catch((error) => tell(messageOf(error)));
    }
  });
}

async function checkIn(
  scratch: Workspace,
  { services, task }: Site,
  job: Job,
  commands: CheckCommands,
) {
  const { signal } = job;
  const { teardown, timeoutMs } = commands;
  const worktree = services.git.at(scratch.path);
  await addUntrackedParts(services, scratch, worktree, signal);
  await using workplace = await taskWorkplace(services, task, { signal }, scratch);
  const trial = await tryCommands(
    worktree,
    commands,
    (name, script) => runScript(job, workplace, { name, script, timeoutMs }),
  );
  if (teardown) {
    // What a setup started has to be stopped after a cancel too.
    const unstoppable = { ...job, signal: new AbortController().signal };
    await runScript(unstoppable, workplace, { name: "teardown", script: teardown, timeoutMs });
  }
  await endLeftovers([job.marker]);
  if (couldNotRun(trial) || (trial.setup && !commands.setup?.guessed)) return "cannot_run";
  return trial.check ? "fails" : "passes";
}
