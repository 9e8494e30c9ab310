import { filesSeenBy } from "../../runs/checkpoints.ts";
import { sandboxOfChecks } from "../../runs/sandbox.ts";
import { Expiry } from "../../runs/clock.ts";
import type { Job, Report } from "../../runs/execute.ts";
import { runScript } from "../../runs/script.ts";
import type { StepContext } from "../../template/context.ts";
import { renderCommand } from "../../template/step.ts";
import { expandItems } from "../../workflow/control.ts";
import type { Shell, WorkStep } from "../../workflow/model.ts";
import { DEFAULT_SHELL } from "../../workflow/platform.ts";
import type { Site } from "../run/site.ts";
import { originOfStepCheck } from "./edits.ts";
import { runProjectCheck } from "./project-check.ts";
import { describeCommand } from "./project.ts";
import { enforceProtection } from "./protect.ts";
import { noteVerdict } from "./result.ts";
import { setupAdvice } from "./trial.ts";

// What stands between an attempt's word and its success: protected paths, the step's check, and
// the project's.

export interface StepCheck {
  script: string;
  display: string;
  shell?: Shell;
  timeoutMs: number;
}

/** Throws `TemplateError`. */
export function renderCheck(
  step: WorkStep,
  site: Site,
  context: StepContext,
): StepCheck | undefined {
  if (!step.check) return undefined;
  const shell = step.type === "command" ? step.shell : undefined;
  const timeoutMs = step.check_timeout ?? site.services.config().defaults.command_timeout;
  return { ...renderCommand(step.check, context, shell ?? DEFAULT_SHELL), shell, timeoutMs };
}

/** Throws `TemplateError`. */
export function renderProtected(step: WorkStep, site: Site, context: StepContext): string[] {
  if (step.type !== "agent") return [];
  // A resolver has to edit whatever conflicts.
  const ofProject = site.conflicts ? [] : site.commands?.protect ?? [];
  return [...ofProject, ...expandItems(step.protect ?? [], context)];
}

interface Judges {
  step: WorkStep;
  check?: StepCheck;
  globs: string[];
  isByHand?: boolean;
}

/** Does an attempt's `work`, and gives its report with the verdict of whatever then judges it. */
export async function verified(
  { step, check, globs, isByHand }: Judges,
  site: Site,
  job: Job,
  work: () => Promise<Report>,
): Promise<Report> {
  const commands = step.type === "agent" && step.project_check ? site.commands : undefined;
  const tree_before = commands || globs.length > 0 ? await treeBefore(step, site, job) : undefined;
  if (tree_before) job.save({ tree_before });
  // Work is not begun if its check could not run.
  if (check) await sandboxOfChecks(job, site.workplace);
  let report = await work();
  const add = (more?: Report) => {
    if (more) report = { verdict: more.verdict, facts: { ...report.facts, ...more.facts } };
  };
  const goesOn = () => report.verdict.kind === "succeeded";
  if (tree_before || check) job.save(report.facts ?? {});

  // A failed attempt's changes are put back too, or the next would start from them.
  const breach = tree_before && await enforceProtection(site, tree_before, globs);
  if (breach && goesOn()) add({ verdict: breach });
  if (check && goesOn()) add(await runStepCheck(step, site, job, check));
  const hasRun = commands && "script" in commands.check &&
    commands.check.script === check?.display.trim();
  if (step.type === "agent" && commands && !hasRun && goesOn()) {
    add(await runProjectCheck(step, site, job, commands, isByHand));
  }
  return report;
}

/** What an attempt that was cut short has changed is still to be answered for. */
async function treeBefore(step: WorkStep, site: Site, job: Job): Promise<string> {
  const previous = site.journal.of(step.id, site).at(-2);
  const unjudged = previous?.state === "interrupted" && previous.tree_before;
  return unjudged || await filesSeenBy(job, site.worktree);
}

async function runStepCheck(step: WorkStep, site: Site, job: Job, check: StepCheck) {
  const { verdict, code, output } = await runScript(job, site.workplace, {
    ...check,
    name: "check",
  });
  const facts = { check_exit_code: code };
  if (verdict.kind === "ended" && !(job.signal.reason instanceof Expiry)) return { verdict, facts };
  const label = describeCommand({
    script: check.display,
    origin: originOfStepCheck(site.task, step.id),
  });
  await noteVerdict(site.services, site.task.id, label, verdict.kind === "succeeded");
  const wasSetUp = site.journal.runs.some((run) => run.kind === "setup");
  if (verdict.kind === "failed" && !wasSetUp) verdict.detail += setupAdvice({ code, output });
  return { verdict, facts: { ...facts, checked_by: "step" as const } };
}
