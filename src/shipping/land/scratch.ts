// A landing's scratch worktree, and the project's commands in it.
import { messageOf } from "../../base/errors.ts";
import { entryAt } from "../../disk/lookup.ts";
import { taskWorkplace } from "../../engine/tasks/container.ts";
import { endLeftovers } from "../../process/orphans.ts";
import { runScript } from "../../runs/script.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";
import { checkOutScratch, removeScratch } from "../../workspaces/scratch.ts";
import type { Landing } from "./landing.ts";

/** Leaves it holding `commit` and nothing else. It is made when first needed. */
export function scratchAt({ services, workspace, signal }: Landing, commit: string): Promise<void> {
  return checkOutScratch(services, workspace, commit, signal);
}

/** The host, or a container around the scratch worktree that lasts until disposal. */
export function workplaceFor({ services, task, workspace }: Landing, signal: AbortSignal) {
  return taskWorkplace(services, task, { signal }, workspace);
}

/** Runs the teardown that the claim owes. A daemon that is stopping leaves it to the next. */
export async function tearDownScratch(landing: Landing, workplace: Workplace): Promise<void> {
  const { stopping, job, services } = landing;
  const { teardown } = landing.claim();
  if (teardown && !stopping.aborted) {
    const { script, timeout: timeoutMs = services.config().defaults.command_timeout } = teardown;
    const command = { name: "teardown", script, timeoutMs } as const;
    const { failure } = await runScript({ ...job, signal: stopping }, workplace, command);
    if (failure && !stopping.aborted) {
      landing.say(`The teardown failed, which does not stop a landing. ${failure}`);
    }
  }
  if (stopping.aborted) return;
  await endLeftovers([job.marker]);
  landing.note({ teardown: undefined });
}

/** Runs a teardown that is still owed first. A daemon that is stopping leaves both to the next. */
export async function clearScratch(landing: Landing): Promise<void> {
  const { services, workspace, stopping, say } = landing;
  if (stopping.aborted || !await entryAt(workspace.path)) return;
  try {
    if (landing.claim().teardown) {
      await using workplace = await workplaceFor(landing, stopping);
      await tearDownScratch(landing, workplace);
      if (stopping.aborted) return;
    }
    await removeScratch(services, workspace);
  } catch (error) {
    say(`Cannot remove ${workspace.path}: ${messageOf(error)}`);
  }
}
