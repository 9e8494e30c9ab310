import { executeIn, type Job, openingIn, type Report, summary } from "../../runs/execute.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { StepContext } from "../../template/context.ts";
import { TemplateError } from "../../template/error.ts";
import type { WorkStep } from "../../workflow/model.ts";
import { renderCheck, renderProtected, verified } from "../checks/verify.ts";
import { amend } from "../transition.ts";
import { templateContext } from "./context.ts";
import { record, runVariables, transcriptOfStep } from "./record.ts";
import { previousFailure } from "./retries.ts";
import type { Site } from "./site.ts";

/** The part of an attempt that differs between an agent and a command. */
export interface Body {
  /** The resolved settings, for the record. */
  settings: Partial<RunRecord>;
  /** Shared with the check. */
  env?: Record<string, string>;
  /** A person has done the work, so no path is protected from it, and the check is due. */
  isByHand?: boolean;
  /** Its writes commit with the attempt's end. */
  onEnd?(run: RunRecord): void;
  /** Renders the templates; throws `TemplateError`. */
  prepare(context: StepContext, failure?: RunRecord): Plan;
}

interface Plan {
  inputs: Partial<RunRecord>;
  perform(job: Job): Promise<Report>;
}

/** One attempt at an agent or command step: its body, then its check, on the record. */
export function attempt(step: WorkStep, site: Site, body: Body): Promise<RunRecord> {
  const { services, workplace, journal, task, workflow, signal } = site;
  const plan = planAttempt(step, site, body);
  const run = openRun(step, site, { ...body.settings, ...plan.inputs });
  return executeIn(services, workplace, run, {
    signal,
    variables: { ...runVariables(task, run, workflow.name), ...body.env },
    failurePrefix: `Step "${step.id}" failed. `,
    onChange: (changed) => journal.keep(changed),
    onEnd: body.onEnd,
  }, plan.perform);
}

/** Renders everything first, so that a mistake in the check costs no agent run. */
function planAttempt(step: WorkStep, site: Site, body: Body): Plan {
  const failure = previousFailure(step, site);
  const context = templateContext(step, site, failure);
  let template = step.type === "agent" ? "prompt" : "run";
  try {
    const { inputs, perform } = body.prepare(context, failure);
    template = "check";
    const check = renderCheck(step, site, context);
    template = "protect";
    const { isByHand } = body;
    const globs = isByHand ? [] : renderProtected(step, site, context);
    return {
      inputs: {
        ...inputs,
        ...check && { rendered_check: check.display, check_timeout_ms: Math.ceil(check.timeoutMs) },
      },
      perform: (job) => verified({ step, check, globs, isByHand }, site, job, () => perform(job)),
    };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return unrenderable(`Its "${template}" did not render: ${error.message}`);
  }
}

function unrenderable(detail: string): Plan {
  const verdict = { kind: "failed", reason: "template_error", detail, output: detail } as const;
  return {
    inputs: {},
    perform({ transcript }) {
      transcript.record("error", { error: detail });
      return Promise.resolve({ verdict, facts: { result_summary: summary(detail) } });
    },
  };
}

function openRun(step: WorkStep, site: Site, values: Partial<RunRecord>): RunRecord {
  const { store } = site.services;
  return store.transaction(() => {
    const edited = site.task.edited_step === step.id &&
      store.tasks.get(site.task.id)?.edited_step === step.id;
    if (edited) amend(store, site.task, { edited_step: null });
    return record(step, site, {
      ...values,
      ...openingIn(site.workplace),
      transcript: transcriptOfStep(step, site),
      [step.type === "agent" ? "prompt_override" : "run_override"]: edited,
    });
  });
}
