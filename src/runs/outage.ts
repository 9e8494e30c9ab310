// Waiting for an agent's service that is overloaded or out of reach.
import { formatDuration, MINUTE_MS } from "../base/duration.ts";
import { after } from "../base/timer.ts";
import type { Workplace } from "../workspaces/place/workplace.ts";
import { runAgent, type Session } from "./agent.ts";
import type { Job, Report } from "./execute.ts";

/** An hour in all. */
export const OUTAGE_PAUSES_MS = [
  ...[10_000, 20_000, 30_000],
  ...[1, 2, 4, 7, 15, 30].map((minutes) => minutes * MINUTE_MS),
];

export const GAVE_UP = "It was tried again and again for an hour.";

const CARRY_ON = "An outage of your service cut you short. Carry on with the message below, and " +
  "do not repeat what you have already done.";

/**
 * As `runAgent`, for a run that has no queue to go back to, and so waits out an outage itself.
 * `onStatus` is called when its `status_message` has changed.
 */
export async function runAgentThroughOutages(
  job: Job,
  workplace: Workplace,
  session: Session,
  onStatus?: () => void,
): Promise<Report> {
  const say = (status_message: string | null) => {
    job.save({ status_message });
    onStatus?.();
  };
  for (let next = session, outages = 0;; outages++) {
    const report = await runAgent(job, workplace, next);
    const { verdict, facts } = report;
    if (verdict.kind !== "limited" || verdict.reason !== "service_unavailable") return report;
    const pauseMs = OUTAGE_PAUSES_MS[outages];
    if (!pauseMs) {
      return { facts, verdict: { ...verdict, detail: `${verdict.detail}\n${GAVE_UP}` } };
    }
    const waiting = `the agent's service is unavailable; trying again in ${
      formatDuration(pauseMs)
    }`;
    job.transcript.record("error", { error: waiting });
    say(waiting);
    await pause(pauseMs, job.signal);
    if (job.signal.aborted) return { verdict: { kind: "ended" }, facts };
    say(null);
    // Some CLIs save a session only with its first answer.
    const resume = facts?.output_tokens && facts.session_id;
    const { agents, environments } = job.services;
    if (resume && await agents.canResume(session.agent, environments.callerOf(job.run))) {
      next = { ...session, resume, prompt: `${CARRY_ON}\n\n${session.prompt}` };
    }
  }
}

async function pause(ms: number, signal: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<unknown>();
  using _timer = after(ms, () => resolve(undefined));
  signal.addEventListener("abort", resolve);
  if (!signal.aborted) await promise;
  signal.removeEventListener("abort", resolve);
}
