import { KIB } from "../../base/text.ts";
import type { Repair } from "../../task/extra-work.ts";
import { lastTranscriptLines } from "../../process/transcript/reader.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { BlockReason } from "../../task/reasons.ts";
import { literalTemplate } from "../../template/step.ts";
import type { AgentStep, Selection } from "../../workflow/model.ts";
import { extraWorkDefaults } from "../../workflow/selection.ts";
import { currentWorkflow, cursorOf, runIndex } from "../tasks/position.ts";
import { describeTask, facts, section } from "./briefing.ts";
import type { Outcome } from "./outcome.ts";
import { RUN_IDS } from "./own.ts";
import type { Site } from "./site.ts";

const BRIEF = `A workflow step of the task below is blocked. Fix the files in this worktree so \
that the step can pass, following the instructions at the end. Do not retry, skip or approve the \
step yourself: a person will judge the result. Finish with a short account of what you changed.`;

export function repairStep(selection: Selection, prompt = ""): AgentStep {
  const text = literalTemplate(prompt);
  const terms = { session: "continue", max_retries: 0, ...selection } as const;
  return { id: RUN_IDS.repair, type: "agent", prompt: text, ...terms };
}

/** One agent run beside the blocked step. Whatever comes of it, the task then blocks as before. */
export async function runRepair(repair: Repair, site: Site): Promise<Outcome> {
  const prompt = [
    BRIEF,
    section("task", describeTask(site)),
    section(
      "blocked-step",
      await describeBlock(site.services.store, site.task, repair.block_reason),
    ),
    section("repair-instructions", repair.instructions),
  ].join("\n\n");
  const step = repairStep(repair.selection, `${prompt}\n`);
  const defaults = extraWorkDefaults(site.workflow, site.workflow.steps[site.position]);
  const workflow = { ...site.workflow, defaults };
  return await site.execute(step, { ...site, workflow, staleUpTo: repair.floor });
}

/** The step at which a task is blocked, and how it failed. */
export async function describeBlock(store: Store, task: TaskRecord, reason: BlockReason) {
  const steps = currentWorkflow(store, task).workflow?.steps ?? [];
  const position = cursorOf(task);
  const runs = store.runs.standing(task.id).filter((run) =>
    run.step_index === runIndex(task) && run.kind !== "repair"
  );
  // In a group, the member that failed need not be the one that began last.
  const isLatestOfStep = (run: RunRecord) =>
    runs.findLast((r) => r.step_id === run.step_id) === run;
  const run = runs.findLast((run) => run.state === "failed" && isLatestOfStep(run)) ?? runs.at(-1);
  const path = run?.transcript_path;
  const tail = path && await lastTranscriptLines(path, 200, 512 * KIB);
  return facts({
    position: `${Math.min(position + 1, steps.length)} of ${steps.length}`,
    id: run?.step_id ?? steps[position]?.id,
    type: run?.step_type ?? steps[position]?.type,
    "block reason": reason,
    "failure reason": run?.failure_reason,
    cause: run?.failure_detail,
    "exit code": run?.exit_code,
    "check exit code": run?.check_exit_code,
    prompt: run?.rendered_prompt,
    command: run?.rendered_run,
    check: run?.rendered_check,
    summary: run?.result_summary,
    transcript: path,
    "last 200 transcript lines": tail && `\n${tail}`,
  });
}
