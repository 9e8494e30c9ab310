import { ContainerError } from "../../../process/container/runtime.ts";
import { newMarker } from "../../../process/marker.ts";
import type { Transcript } from "../../../process/transcript/transcript.ts";
import type { RunRecord } from "../../../store/runs.ts";
import { TemplateError } from "../../../template/error.ts";
import type { WorkStep } from "../../../workflow/model.ts";
import { amend } from "../../transition.ts";
import { runKey } from "../../workplace/workplace.ts";
import { templateContext } from "../context.ts";
import { Expiry, Halt } from "../outcome.ts";
import { openTranscript, record, summary, transcriptPath } from "../record.ts";
import type { Site } from "../site.ts";
import { previousFailure } from "./budget.ts";
import { Clock } from "./clock.ts";
import { stepEnvironment } from "./environment.ts";
import { type Body, type Job, type Report, timeoutOf, type Verdict } from "./job.ts";
import { track } from "./track.ts";
import { renderCheck, renderProtected, verified } from "./verify.ts";

interface Plan {
  inputs: Partial<RunRecord>;
  perform(job: Job): Promise<Report>;
}

/** One attempt at an agent or command step: its body, then its check, on the record. */
export async function attempt(step: WorkStep, site: Site, body: Body): Promise<Verdict> {
  const { journal, services: { store, log } } = site;
  const plan = planAttempt(step, site, body);
  const run = openRun(step, site, { ...body.settings, ...plan.inputs });
  const transcript = openTranscript(run, site);
  using cleanup = new DisposableStack();
  cleanup.defer(() => transcript.close());
  const clock = cleanup.use(new Clock(site.signal, transcript.signal));
  const job: Job = {
    runId: run.id,
    stepId: run.step_id,
    cwd: site.worktree.path,
    env: stepEnvironment(run, site, body.env),
    marker: run.marker!,
    place: site.workplace.place(runKey(run.id)),
    transcript,
    clock,
    signal: clock.signal,
    onSpawn: (pid) => void cleanup.use(track(store.runs, run.id, pid, log)),
    checkpoint: (facts) => void journal.update(run, facts),
  };

  transcript.record("step_started", started(run));
  const { verdict, facts } = await plan.perform(job);
  const outage = verdict.kind === "failed" ? await outageAt(step, site) : undefined;
  const close = () => outage ?? closing(step, verdict, site, clock, transcript);
  transcript.record("step_finished", finished({ ...facts, ...close() }));
  transcript.close();
  // Judged again, since writing that last record or closing the file may itself have failed.
  const closed = close();
  facts.result_summary ||= summary(step.type === "agent" && closed.failure_detail || "");
  journal.finish(run, closed, facts, closed.state === "succeeded" ? body.onSuccess : undefined);
  if (outage) throw new ContainerError(outage.failure_detail);
  return verdict;
}

/** A container that has died fails every attempt, which `allow_failure` would then wave through. */
async function outageAt(step: WorkStep, { workplace, signal }: Site) {
  const cause = await workplace.outage?.(signal);
  if (!cause || signal.aborted) return undefined;
  const failure_detail = `Step "${step.id}" lost its container: ${cause}\n` +
    "If it has stopped or been removed, a retry makes a new one.";
  return { state: "failed", failure_reason: "container_unavailable", failure_detail } as const;
}

/** Renders everything first, so that a mistake in the check costs no agent run. */
function planAttempt(step: WorkStep, site: Site, body: Body): Plan {
  const failure = previousFailure(step, site);
  const context = templateContext(step, site, failure);
  let template = step.type === "agent" ? "prompt" : "run";
  try {
    const { inputs, start } = body.prepare(context, failure);
    template = "check";
    const check = renderCheck(step, site, context);
    template = "protect";
    const globs = renderProtected(step, site, context);
    return {
      inputs: {
        ...inputs,
        timeout_ms: Math.ceil(body.timeoutMs),
        ...check && { rendered_check: check.display, check_timeout_ms: Math.ceil(check.timeoutMs) },
      },
      perform: (job) =>
        verified({ step, check, globs }, site, job, async () => {
          using timeout = job.clock.limit(body.timeoutMs, timeoutOf("The attempt", body.timeoutMs));
          return await start(job, timeout);
        }),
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

/** The marker commits before any process starts, so a crash leaves none unaccounted for. */
function openRun(step: WorkStep, site: Site, values: Partial<RunRecord>): RunRecord {
  const { store } = site.services;
  return store.transaction(() => {
    const edited = site.task.edited_step === step.id &&
      store.tasks.get(site.task.id)?.edited_step === step.id;
    if (edited) amend(store, site.task, { edited_step: null });
    return record(step, site, {
      ...values,
      state: "running",
      marker: newMarker(),
      container_id: site.workplace.container?.id,
      work_dir: site.worktree.path,
      transcript_path: transcriptPath(step, site),
      [step.type === "agent" ? "prompt_override" : "run_override"]: edited,
    });
  });
}

/** How the run ends. What the daemon did to a process outranks what the process then reported. */
function closing(
  step: WorkStep,
  verdict: Verdict,
  site: Site,
  clock: Clock,
  { fault }: Transcript,
): Partial<RunRecord> {
  const failed = (reason: RunRecord["failure_reason"], detail: string) => ({
    state: "failed" as const,
    failure_reason: reason,
    failure_detail: `Step "${step.id}" failed. ${detail}`,
    failure_output: "output" in verdict ? verdict.output : undefined,
  });
  if (verdict.kind === "succeeded" && !fault) return { state: "succeeded" };
  const halt = site.signal.reason;
  if (halt instanceof Halt) return { state: "interrupted", failure_reason: halt.reason };
  if (fault) return failed(fault.reason, fault.message);
  const expiry = clock.signal.reason;
  if (expiry instanceof Expiry) return failed(expiry.reason, expiry.detail);
  if (verdict.kind === "limited") return { state: "interrupted", failure_reason: "usage_limit" };
  if (verdict.kind === "failed") return failed(verdict.reason, verdict.detail);
  throw new Error(`step ${step.id} was ended for no known reason`);
}

function started({ task_id, step_id, attempt, agent, model, effort }: RunRecord) {
  const selection = agent && { agent, model: model ?? "", effort: effort ?? "" };
  return { task_id, step_id, attempt, ...selection };
}

function finished(run: Partial<RunRecord>) {
  return {
    state: run.state!,
    failure_reason: run.failure_reason ?? undefined,
    exit_code: run.exit_code ?? undefined,
    check_exit_code: run.check_exit_code ?? undefined,
  };
}
