import type { RunRecord } from "../../../store/runs.ts";
import type { LaneProgress } from "../../../store/task-record.ts";
import { record, transcriptOfStep } from "../../run/record.ts";
import type { Site } from "../../run/site.ts";
import { amend } from "../../transition.ts";
import type { FanOut } from "./lanes.ts";

/** The site of the current round, whose number is how many have succeeded before it. */
export function atRound({ step }: FanOut, site: Site): Site {
  const finished = site.journal.runs.filter((run) =>
    run.step_index === site.index && run.step_id === step.id && run.state === "succeeded"
  );
  return { ...site, iteration: finished.length };
}

/** A run without a transcript is a refusal, which begins nothing. */
export function hasRoundBegun(fan: FanOut, site: Site): boolean {
  return site.journal.of(fan.step.id, atRound(fan, site)).some((run) => run.transcript_path);
}

/** The current round's open run, begun now if it has none. */
export function openRoundRun(fan: FanOut, entry: Site): RunRecord {
  const { step, items } = fan;
  const site = atRound(fan, entry);
  return site.journal.of(step.id, site).find((run) => run.state === "running") ??
    record(step, site, {
      state: "running",
      transcript: transcriptOfStep(step, site),
      rendered_for_each: items && JSON.stringify(items),
    });
}

/** Read from the store, since it changes within an admission. */
export function progressOf({ services, task }: Site): LaneProgress {
  return services.store.tasks.get(task.id)?.lane_progress ?? {};
}

export function noteProgress(site: Site, change: LaneProgress): void {
  amend(site.services.store, site.task, { lane_progress: { ...progressOf(site), ...change } });
}
