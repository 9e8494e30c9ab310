import type { TranscriptRecord } from "../../contract/records.ts";
import type { StepRun, TaskDetail } from "../../contract/tasks/tasks.ts";
import type { HoldReason } from "../../task/reasons.ts";
import { holdsSlot, type RunState } from "../../task/states.ts";
import { costWords, inStateColour, joined, localTime, roughly } from "../format.ts";
import { reasonWords, statePhrase } from "../states.ts";
import { paint, type Text } from "../text.ts";
import { newestRun } from "./facts.ts";
import { PHASE_WORDS } from "./landing.ts";
import { transcriptLines, whyItFailed } from "./transcript-text.ts";
import { waitLine } from "./waits.ts";

/** The heading and the outcome of a run say what these would. */
const TOLD_OTHERWISE: TranscriptRecord["type"][] = [
  "vincent.step_started",
  "vincent.step_finished",
  "agent.run_header",
  "agent.result",
];

export function recordLines(record: TranscriptRecord): Text[] {
  if (record.type === "agent.result" && record.is_error) return transcriptLines(record);
  return TOLD_OTHERWISE.includes(record.type) ? [] : transcriptLines(record);
}

/**
 * An edit of what decides whether the attempt passes. A command's is noted on one attempt `among`
 * the task's, but holds for the later ones too, such as a loop's next passes.
 */
export function editWords(run: StepRun, among: readonly StepRun[] = [run]): string {
  const isEdited = among.some(({ run_override, id, step_id, step_index }) =>
    run_override && id <= run.id && step_id === run.step_id && step_index === run.step_index
  );
  const parts = joined(" and ", isEdited && "command", run.check_override && "check");
  return parts && `edited ${parts}`;
}

export function runHeading(run: StepRun): Text {
  const facts = joined(
    " · ",
    run.agent ? joined(" ", run.agent, run.model) : run.step_type === "manual" ? "gate" : "",
    run.loop_total > 0 && `pass ${run.iteration} of ${run.loop_total}`,
    run.loop_item,
    run.attempt > 1 && `attempt ${run.attempt}`,
    editWords(run),
  );
  return [paint.cyan("● "), paint.bold(run.step_id), facts && paint.dim(`  ${facts}`)];
}

export const MARKS: Partial<Record<RunState, string>> = {
  succeeded: "✓",
  approved: "✓",
  failed: "✗",
  rejected: "✗",
};

export function runOutcome(run: StepRun): Text {
  const why = whyItFailed(run);
  const verdict = joined(
    ": ",
    `${MARKS[run.state] ?? "–"} ${run.state}`,
    run.failure_reason !== run.state && why,
  );
  const ms = Date.parse(run.finished_at ?? run.started_at) - Date.parse(run.started_at);
  // Times are recorded in whole seconds, so a single one may have been an instant.
  const spent = joined(" · ", ms > 1_000 && roughly(ms), run.cost_usd && costWords(run));
  return [inStateColour(run.state, verdict), spent && paint.dim(`  ${spent}`)];
}

export function holdLine(reason: HoldReason | null, until: string, detail?: string): Text {
  const line = `${reasonWords(reason)}; trying again at ${localTime(until)}`;
  return paint.yellow(detail ? `${line}. ${detail}` : line);
}

/** What is going on while nothing is printed. */
export function activity(task: TaskDetail, now: number): Text {
  if (task.landing) return paint.dim(`  … ${PHASE_WORDS[task.landing.phase]}`);
  if (task.waits_for.length > 0 && !holdsSlot(task.state)) {
    return paint.dim(`  … ${waitLine(task)}`);
  }
  const run = newestRun(task);
  if (run?.state !== "running") return paint.dim(`  … ${statePhrase(task.state)}`);
  const seconds = Math.max(1, Math.floor((now - Date.parse(run.started_at)) / 1000));
  return paint.dim(`  … working for ${roughly(seconds * 1000)}`);
}
