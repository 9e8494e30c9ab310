import { runTimedScript, type ScriptResult } from "../../engine/run/attempt/job.ts";
import { runKey, type Workplace, workplaceOf } from "../../engine/workplace/workplace.ts";
import { endLeftovers } from "../../process/orphans.ts";
import { HOST_PLACE } from "../../process/place.ts";
import type { Landing } from "./landing.ts";

interface Command {
  name: "setup" | "check" | "teardown";
  script: string;
  timeout?: number;
}

/**
 * What a landing's own site has: only what is given a workplace by `workplaceFor` can start, so a
 * containerised task's code never reaches the host. Its environment is the run's own variables.
 */
export const NOWHERE: Workplace = {
  place: () => ({
    ...HOST_PLACE,
    command: () => ({ kind: "unstartable", missing: false, message: "No place to run was chosen" }),
  }),
  environment: (own) => own,
  async [Symbol.asyncDispose]() {},
};

/** The host, or a container around the scratch worktree that lasts until disposal. */
export function workplaceFor({ site }: Landing, signal: AbortSignal): Promise<Workplace> {
  return workplaceOf(site.services, site.task, { signal, directory: site.worktree.path });
}

/** Runs one of the project's commands in the scratch worktree. */
export async function runCommand(
  { job, site }: Landing,
  workplace: Workplace,
  { name, script, timeout = site.services.config().defaults.command_timeout }: Command,
  signal: AbortSignal,
): Promise<ScriptResult> {
  job.checkpoint({ container_id: workplace.container?.id ?? null });
  const placed = {
    place: workplace.place(runKey(job.runId)),
    env: workplace.environment(job.env),
  };
  const result = await runTimedScript({ ...job, ...placed, signal }, name, script, timeout);
  if (name === "check") job.checkpoint({ rendered_check: script, check_exit_code: result.code });
  return result;
}

/** Runs the teardown that the claim owes. A daemon that is stopping leaves it to the next. */
export async function tearDown(landing: Landing, workplace: Workplace): Promise<void> {
  const { stopping, job } = landing;
  const { teardown } = landing.claim();
  const fault = teardown && !stopping.aborted &&
    (await runCommand(landing, workplace, { name: "teardown", ...teardown }, stopping)).failure;
  if (stopping.aborted) return;
  if (fault) landing.say(`The teardown failed, which does not stop a landing. ${fault}`);
  await endLeftovers([job.marker]);
  landing.note({ teardown: undefined });
}
