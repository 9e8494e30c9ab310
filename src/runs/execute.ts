import { envFileSecrets } from "../workspaces/environment/env-files.ts";
import { secretsIn } from "../process/transcript/secrets.ts";
import { keepResult, maskedRun, maskOf } from "./masking.ts";
import { SandboxError } from "../process/sandbox/sandbox.ts";
import { Agents } from "../agents/agents.ts";
import { headBytes, KIB } from "../base/text.ts";
import { ContainerError } from "../process/container/runtime.ts";
import { newMarker } from "../process/marker.ts";
import { isOutOfFiles } from "../process/open-files.ts";
import { Transcript } from "../process/transcript/transcript.ts";
import { type RunRecord, turnId } from "../store/runs.ts";
import type { Limit } from "../task/reasons.ts";
import type { Workplace } from "../workspaces/place/workplace.ts";
import { guardHooks } from "../workspaces/shared-hooks.ts";
import type { WorkspaceServices } from "../workspaces/workspace.ts";
import { Clock, Expiry, Halt } from "./clock.ts";
import { heartbeat } from "./heartbeat.ts";
import { type LiveRun, LiveRuns } from "./live.ts";
import { StepMcp } from "./mcp/endpoints.ts";
import { TemporaryFiles } from "./mcp/temporary-files.ts";
import { Quotas } from "./quotas.ts";
import { finishRun, saveRun, track } from "./record.ts";
import { PodLost } from "../process/cluster/errors.ts";

export const SUMMARY_BYTES = 4 * KIB;

/** What executing a run takes. */
export interface RunServices extends WorkspaceServices {
  agents: Agents;
  live: LiveRuns;
  quotas: Quotas;
  mcp: StepMcp;
  temporaryFiles: TemporaryFiles;
}

/** A run under way, as its body sees it. */
export interface Job {
  services: RunServices;
  /** As it was opened. */
  run: RunRecord;
  live: LiveRun;
  /** For its processes, over those of their workspace. */
  variables: Record<string, string>;
  marker: string;
  transcript: Transcript;
  /** Aborts when the run is to end, and on a fault in its transcript. */
  signal: AbortSignal;
  /** Stores facts ahead of the run's end, so that a crash cannot lose them. */
  save(facts: Partial<RunRecord>): void;
  onSpawn(pid: number): void;
}

export type Verdict =
  | { kind: "succeeded" }
  | { kind: "failed"; reason: Failure; detail: string; output?: string }
  /** Cut short by the job's signal, whose reason says why. */
  | { kind: "ended"; output?: string }
  /** A cap, a quota or the like stopped the agent, which is no fault of the work. */
  | {
    kind: "limited";
    reason: Limit | "agent_unavailable" | "agent_unauthenticated";
    detail: string;
  };

type Failure = NonNullable<RunRecord["failure_reason"]>;

export interface Report {
  verdict: Verdict;
  facts?: Partial<RunRecord>;
}

export interface Execution {
  /** Aborts with a `Halt` or an `Expiry`. */
  signal: AbortSignal;
  variables: Record<string, string>;
  /** Goes ahead of the detail of a failure. */
  failurePrefix?: string;
  /** Hears of each change to the stored run. */
  onChange?(run: RunRecord): void;
  /** Its writes commit with the run's end, unless a cancel has ended that on the record already. */
  onEnd?(run: RunRecord): void;
}

/** What a run begins with. The marker commits before any process starts, so a crash loses none. */
export function opening(): Partial<RunRecord> {
  return { state: "running", marker: newMarker(), started_at: Date.now() };
}

export function openingIn({ container, workspace }: Workplace): Partial<RunRecord> {
  return { ...opening(), container_id: container?.id, work_dir: workspace.path };
}

/** Does the work of a run that has been stored, and stores how it ended. */
export async function execute(
  services: RunServices,
  run: RunRecord,
  { signal, variables, failurePrefix = "", onChange, onEnd }: Execution,
  body: (job: Job) => Promise<Report>,
): Promise<RunRecord> {
  const { store, log } = services;
  using cleanup = new DisposableStack();
  const transcript = openTranscript(services, run);
  cleanup.defer(() => transcript.close());
  if (transcript.fault && isOutOfFiles(transcript.fault.message)) {
    throw new Error(transcript.fault.message);
  }
  const { mask } = transcript;
  mask.add(secretsIn(variables));
  const { task_id, step_id, attempt } = run;
  if (task_id !== null) {
    transcript.record("step_started", { task_id, step_id, attempt, ...who(run) });
  }

  const live = cleanup.use(services.live.add(run, mask));
  const { verdict, facts } = await guardingHooks(body, {
    ...{ services, run, variables, transcript, marker: run.marker! },
    live,
    signal: cleanup.use(new Clock(signal, transcript.signal)).signal,
    save(facts) {
      const saved = saveRun(store, run, maskedRun(mask, facts));
      onChange?.(saved);
      services.live.changed(run);
    },
    onSpawn(pid) {
      live.files = undefined;
      cleanup.use(track(store, run, pid, log));
      cleanup.use(heartbeat(services.dirs));
    },
  });

  const ending = () => endingOf(verdict, signal.reason, transcript, failurePrefix);
  if (task_id !== null) transcript.record("step_finished", outcomeOf({ ...facts, ...ending() }));
  transcript.close();
  // Judged again, since writing that last record or closing the file may itself have failed.
  const end = maskedRun(mask, ending());
  const result_summary = facts?.result_summary || summary(run.agent && end.failure_detail || "");
  keepResult(services, run, mask, facts?.result ?? "");
  const finished = finishRun(store, run, end, maskedRun(mask, { ...facts, result_summary }), onEnd);
  onChange?.(finished);
  return finished;
}

async function guardingHooks(body: (job: Job) => Promise<Report>, job: Job): Promise<Report> {
  const { services, run: { task_id, chat_id } } = job;
  const { workspaces } = services.store;
  const places = task_id === null ? workspaces.ofChat(chat_id!) : [workspaces.ofTask(task_id)!];
  await using guards = new AsyncDisposableStack();
  for (const { project_id } of places) guards.use(await guardHooks(services, project_id));
  return await body(job);
}

/**
 * As `execute`, for a body that runs in `workplace`. A container that has died fails every run, which
 * must not pass for the work's own failure, so that throws `ContainerError`. A `SandboxError` or
 * `PodLost` too is thrown once the run is on record.
 */
export async function executeIn(
  services: RunServices,
  workplace: Workplace,
  run: RunRecord,
  execution: Execution,
  body: (job: Job) => Promise<Report>,
): Promise<RunRecord> {
  const reason = "container_unavailable";
  const finished = await execute(services, run, execution, async (job) => {
    const report = await body(job).catch(unplaced);
    const cause = report.verdict.kind === "failed" && await workplace.outage?.(job.signal);
    if (!cause || job.signal.aborted) return report;
    const detail = `It lost its container: ${cause}\n` +
      "If that has stopped or been removed, a retry makes a new one.";
    return { ...report, verdict: { kind: "failed", reason, detail } };
  });
  if (finished.failure_reason === "pod_lost") throw new PodLost(finished.failure_detail!);
  if (finished.failure_reason === reason) throw new ContainerError(finished.failure_detail!);
  if (finished.failure_reason === "sandbox_unavailable") {
    throw new SandboxError(finished.failure_detail!);
  }
  return finished;
}

function unplaced(error: unknown): Report {
  if (error instanceof PodLost) {
    return { verdict: { kind: "limited", reason: "pod_lost", detail: error.message } };
  }
  if (!(error instanceof SandboxError || error instanceof ContainerError)) throw error;
  return { verdict: { kind: "failed", reason: error.reason, detail: error.message } };
}

/** Where and how a job's next program starts. */
export function launchIn(job: Job, workplace: Workplace) {
  const { container, workspace } = workplace;
  if (container && container.id !== job.run.container_id) job.save({ container_id: container.id });
  // A setup, or the agent itself, may have written a `.env` file since the run began.
  job.transcript.mask.add(envFileSecrets(job.services.store, workspace));
  job.transcript.mask.add(secretsIn(workplace.pod?.variables ?? {}));
  const place = workplace.place(
    processKey(job.run),
    (text) => job.services.live.onStatus?.(job.run, text),
  );
  return {
    cwd: workspace.path,
    env: workplace.environment(job.variables),
    marker: job.marker,
    place,
  };
}

/** Names a run's processes in a container. */
export function processKey(run: RunRecord): string {
  return run.kind === "turn" ? `chat-${turnId(run)}` : `step-${run.id}`;
}

export function openTranscript(services: RunServices, run: RunRecord): Transcript {
  return Transcript.open(run.transcript_path!, {
    maxBytes: services.config().transcript_max_bytes,
    live: services.live.output.sink(run),
    mask: maskOf(services, run),
  });
}

export function summary(text: string): string {
  return headBytes(text, SUMMARY_BYTES);
}

/** What the daemon did to a process outranks what the process then reported. */
function endingOf(
  verdict: Verdict,
  stop: unknown,
  { fault }: Transcript,
  prefix: string,
): Partial<RunRecord> {
  const failed = (failure_reason: Failure, detail: string) => ({
    state: "failed" as const,
    failure_reason,
    failure_detail: prefix + detail,
    failure_output: "output" in verdict ? verdict.output : undefined,
  });
  if (verdict.kind === "succeeded" && !fault) return { state: "succeeded" };
  if (stop instanceof Halt) return { state: "interrupted", failure_reason: stop.reason };
  if (fault) return failed(fault.reason, fault.message);
  if (stop instanceof Expiry) return failed(stop.reason, stop.detail);
  if (verdict.kind === "failed") return failed(verdict.reason, verdict.detail);
  if (verdict.kind !== "limited") throw new Error("a run was ended for no known reason");
  return { state: "interrupted", failure_reason: verdict.reason, failure_detail: verdict.detail };
}

function who({ agent, model, effort }: RunRecord) {
  return agent ? { agent, model: model ?? "", effort: effort ?? "" } : {};
}

function outcomeOf(run: Partial<RunRecord>) {
  return {
    state: run.state!,
    failure_reason: run.failure_reason ?? undefined,
    exit_code: run.exit_code ?? undefined,
    check_exit_code: run.check_exit_code ?? undefined,
  };
}
