import { summary } from "../../runs/execute.ts";
import { evaluateGuard } from "../../workflow/control.ts";
import type { Step } from "../../workflow/model.ts";
import { templateContext } from "./context.ts";
import { ADVANCE, type Block, block, type Outcome } from "./outcome.ts";
import { record } from "./record.ts";
import { standingOf } from "./retries.ts";
import type { Site } from "./site.ts";

type Entry = { kind: "run"; site: Site } | typeof ADVANCE | Block;

/** Passes over a step that the journal says is finished or whose guard is false; else runs it. */
export async function visit(step: Step, site: Site): Promise<Outcome> {
  const entry = enter(step, site);
  return entry.kind === "run" ? await site.execute(step, entry.site) : entry;
}

/** Decides whether a step that has been reached is to run. */
export function enter(step: Step, site: Site): Entry {
  site.signal.throwIfAborted();
  // These are their guards, and decide afresh every time.
  if (step.type === "condition" || step.type === "break") return { kind: "run", site };
  if (step.type !== "fan_out") {
    const settled = standingOf(step, site);
    if (settled?.kind === "advance") return settled;
  } else if (site.journal.of(step.id, site).some((run) => run.transcript_path)) {
    // Its lanes exist, so it is past its guard; git, not the journal, says when it is finished.
    return { kind: "run", site };
  }
  if (step.if === undefined) return { kind: "run", site };
  const verdict = judge(step.if, step, site);
  if (verdict.kind === "block") return verdict;
  if (verdict.pass) return { kind: "run", site: verdict.site };
  record(step, verdict.site, { state: "skipped", skip_reason: "condition" });
  return ADVANCE;
}

/** Evaluates a guard. One that gives no verdict is recorded as a failed run, and blocks. */
export function judge(
  source: string,
  step: Step,
  site: Site,
  subject = `The "if" of step "${step.id}"`,
): { kind: "verdict"; pass: boolean; site: Site } | Block {
  const guard = evaluateGuard(source, templateContext(step, site));
  const judged = { ...site, guard: guard.rendered };
  if (guard.ok) return { kind: "verdict", pass: guard.pass, site: judged };
  return refuse(step, judged, block("condition_error", `${subject} failed: ${guard.message}`));
}

/** Records that a step could not even begin. */
export function refuse(step: Step, site: Site, refusal: Block, items?: string): Block {
  record(step, site, {
    state: "failed",
    failure_reason: refusal.reason,
    failure_detail: refusal.detail,
    result_summary: summary(refusal.detail),
    ...items && { rendered_for_each: items },
  });
  return refusal;
}
