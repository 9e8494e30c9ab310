import { assertOnBranch } from "../../git/status.ts";
import { summary } from "../../runs/execute.ts";
import { TemplateError } from "../../template/error.ts";
import { renderText } from "../../template/step.ts";
import type { ManualStep } from "../../workflow/model.ts";
import { templateContext } from "../run/context.ts";
import type { Outcome } from "../run/outcome.ts";
import { record } from "../run/record.ts";
import type { Site } from "../run/site.ts";

/** Opens a gate. Its run stays open until a person approves, rejects or skips it. */
export async function runManual(step: ManualStep, site: Site): Promise<Outcome> {
  await assertOnBranch(site.worktree, site.task.workspace.branch);
  const result_summary = summary(instructions(step, site));
  return {
    kind: "park",
    state: "awaiting_gate",
    commit: () => void record(step, site, { state: "running", result_summary }),
  };
}

function instructions(step: ManualStep, site: Site): string {
  try {
    return renderText(step.instructions, templateContext(step, site));
  } catch (error) {
    // A person can read a raw template, and the gate matters more than its wording.
    if (error instanceof TemplateError) return step.instructions;
    throw error;
  }
}
