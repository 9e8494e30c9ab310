import { maskedRun } from "../../../runs/masking.ts";
import { RepositoryError } from "../../../git/errors.ts";
import { revealWork } from "../../../git/sparse.ts";
import { openTranscript, summary } from "../../../runs/execute.ts";
import { finishRun } from "../../../runs/record.ts";
import type { RunRecord } from "../../../store/runs.ts";
import { projectBase } from "../../checks/project.ts";
import { ADVANCE, type Block, block, type Delay, type Outcome } from "../../run/outcome.ts";
import { withRetries } from "../../run/retries.ts";
import type { Site } from "../../run/site.ts";
import { type FanOut, isFinished } from "./lanes.ts";
import { commitLeftovers } from "./leftovers.ts";
import { mergeLane, settleOpenMerge } from "./merge.ts";
import { atRound, hasRoundBegun, openRoundRun, progressOf } from "./round.ts";
import { survey } from "./survey.ts";

/** Ends the current round by merging the finished lanes, if that is due. */
export async function joinLanes(fan: FanOut, entry: Site): Promise<Outcome> {
  const site = atRound(fan, entry);
  if (!await isJoinDue(fan, site)) return ADVANCE;
  return await withRetries(fan.step, site, () => attemptJoin(fan, site));
}

async function isJoinDue(fan: FanOut, site: Site): Promise<boolean> {
  // A step with no lanes still leaves one run.
  if (fan.lanes.length === 0 && site.iteration === 0) return true;
  // Only an eager round outlasts a wake that brings nothing to merge.
  const isOver = !fan.eager || fan.lanes.every(isFinished);
  if (isOver && hasRoundBegun(fan, site)) return true;
  const { conflict, resolving } = progressOf(site);
  if (conflict || resolving) return true;
  const { failures, unmerged } = await survey(fan.lanes, site);
  return failures.length + unmerged.length > 0;
}

/** Gives an outcome only when the retry budget is not to decide. */
async function attemptJoin(fan: FanOut, site: Site): Promise<Outcome | undefined> {
  const run = openRoundRun(fan, site);
  const transcript = openTranscript(site.services, run);
  const finish = (end: Partial<RunRecord>, text: string) => {
    transcript.record("join_finished", {
      state: end.state!,
      reason: end.failure_reason ?? undefined,
    });
    const ending = maskedRun(transcript.mask, { ...end, result_summary: summary(text) });
    site.journal.keep(finishRun(site.services.store, run, ending));
  };
  try {
    transcript.record("join_started", {
      lanes: fan.lanes.filter(({ child }) => child).map(({ lane }) => lane.id),
      step_id: fan.step.id,
      round: run.iteration,
      schedule: fan.eager ? "eager" : "barrier",
    });
    const result = await mergeAll(fan, site).catch(asBlock);
    if (result.kind === "delay") return result;
    if (result.kind === "merged") return void finish({ state: "succeeded" }, result.report);
    const { reason, detail } = result;
    finish({ state: "failed", failure_reason: reason, failure_detail: detail }, detail);
    return reason === "merge_conflict" || reason === "lane_failed" ? undefined : result;
  } finally {
    transcript.close();
  }
}

async function mergeAll(
  fan: FanOut,
  site: Site,
): Promise<{ kind: "merged"; report: string } | Block | Delay> {
  const unresolved = await settleOpenMerge(fan, site);
  if (unresolved) return unresolved;
  const { failures, unmerged } = await survey(fan.lanes, site);
  if (failures.length > 0) return block("lane_failed", failures.join("\n"));
  const leftovers = await commitLeftovers(unmerged, site);
  if ("kind" in leftovers) return leftovers;
  for (const child of unmerged) {
    site.signal.throwIfAborted();
    const setback = await mergeLane(child, fan.step, site);
    if (setback) return setback;
  }
  await revealWork(site.worktree, projectBase(site.services.store, site.task));
  // Of the whole step so far, so that it reads the same however many attempts the merging took.
  const merged = fan.lanes.filter(isFinished).map(({ lane }) => lane.id).join(", ");
  const headline = merged ? `merged ${merged}` : "nothing to merge";
  return { kind: "merged", report: [headline, ...leftovers].join("\n") };
}

function asBlock(error: unknown): Block {
  if (!(error instanceof RepositoryError)) throw error;
  return block(error.reason, `${error.message}\n${error.hint}`.trim());
}
