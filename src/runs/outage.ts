// Waiting for an agent's service that is overloaded or out of reach.
import { formatDuration, MINUTE_MS } from "../base/duration.ts";
import { delay } from "../base/timer.ts";
import type { Job } from "./execute.ts";

/** An hour in all. */
export const OUTAGE_PAUSES_MS = [
  ...[10_000, 20_000, 30_000],
  ...[1, 2, 4, 7, 15, 30].map((minutes) => minutes * MINUTE_MS),
];

export const GAVE_UP = "It was retried for an hour.";

/** Says so in the run's status, which `onStatus` hears of. It returns early if the run is ended. */
export async function waitOutOutage(job: Job, ms: number, onStatus: () => void): Promise<void> {
  const say = (status_message: string | null) => {
    job.save({ status_message });
    onStatus();
  };
  const waiting = `the agent's service is unavailable; trying again in ${formatDuration(ms)}`;
  job.transcript.record("error", { error: waiting });
  say(waiting);
  await delay(ms, job.signal);
  if (!job.signal.aborted) say(null);
}
