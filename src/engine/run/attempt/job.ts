import { formatDuration } from "../../../base/duration.ts";
import { lastLines, tailBytes } from "../../../base/text.ts";
import type { Phase } from "../../../contract/records.ts";
import { type CommandResult, runCommand } from "../../../process/command.ts";
import type { Place } from "../../../process/place.ts";
import { exitCode } from "../../../process/supervise.ts";
import type { Transcript } from "../../../process/transcript/transcript.ts";
import type { RunRecord } from "../../../store/runs.ts";
import type { LandReason } from "../../../task/landing.ts";
import type { AttemptFailure } from "../../../task/reasons.ts";
import type { StepContext } from "../../../template/step.ts";
import type { Shell } from "../../../workflow/model.ts";
import { type Block, Expiry, type Hold } from "../outcome.ts";
import { SUMMARY_BYTES } from "../record.ts";
import { Clock, type Countdown } from "./clock.ts";

/** What an attempt gives to its body and its check. */
export interface Job {
  runId: number;
  stepId: string;
  cwd: string;
  env: Record<string, string>;
  marker: string;
  place: Place;
  transcript: Transcript;
  clock: Clock;
  signal: AbortSignal;
  onSpawn(pid: number): void;
  /** Stores facts ahead of the attempt's end, so that a crash cannot lose them. */
  checkpoint(facts: Partial<RunRecord>): void;
}

export type Verdict =
  | { kind: "succeeded" }
  | { kind: "failed"; reason: AttemptFailure | LandReason; detail: string; output?: string }
  /** Cut short by the job's signal, whose reason says why. */
  | { kind: "ended"; output?: string }
  /** The agent's quota is spent, which is no fault of the work. */
  | { kind: "limited"; outcome: Hold | Block };

export interface Report {
  verdict: Verdict;
  facts: Partial<RunRecord>;
}

/** The part of an attempt that differs between an agent and a command. */
export interface Body {
  timeoutMs: number;
  /** The resolved settings, for the record. */
  settings: Partial<RunRecord>;
  /** Shared with the check. */
  env?: Record<string, string>;
  /** Its writes commit with the close of a run that succeeded. */
  onSuccess?(): void;
  /** Renders the templates; throws `TemplateError`. */
  prepare(context: StepContext, failure?: RunRecord): {
    inputs: Partial<RunRecord>;
    start(job: Job, timeout: Countdown): Promise<Report>;
  };
}

type ScriptJob =
  & Pick<Job, "cwd" | "env" | "marker" | "transcript" | "signal" | "onSpawn">
  & Partial<Pick<Job, "place">>;

interface Script {
  script: string;
  display: string;
  shell?: Shell;
  stopsAtFailure?: boolean;
}

export function timeoutOf(what: string, ms: number): Expiry {
  return new Expiry("timeout", `${what} ran past its timeout of ${formatDuration(ms)}.`);
}

/** Runs a command or a check, and judges it by its exit code. */
export async function runScript(job: ScriptJob, phase: Phase, script: Script) {
  const result = await runCommand({ ...job, ...script, phase });
  const code = exitCode(result.exit, job.place);
  return { ...result, code, verdict: judgeExit(phase, result) };
}

export interface ScriptResult {
  code: ReturnType<typeof exitCode>;
  output: string;
  /** Why it failed, if it did. */
  failure?: string;
}

/** Runs a script that is no step's, under its own time limit. */
export async function runTimedScript(
  job: ScriptJob,
  name: "setup" | "check" | "teardown",
  script: string,
  ms: number,
): Promise<ScriptResult> {
  const expiry = timeoutOf(`The ${name}`, ms);
  using clock = new Clock(job.signal);
  clock.limit(ms, expiry);
  const { verdict, code, combined: output } = await runScript(
    { ...job, signal: clock.signal },
    name === "check" ? "check" : "run",
    { script, display: script, stopsAtFailure: name !== "teardown" },
  );
  if (verdict.kind === "succeeded") return { code, output };
  if (verdict.kind === "failed") return { code, output, failure: verdict.detail };
  const cause = clock.signal.reason === expiry ? expiry.detail : job.transcript.fault?.message;
  return { code, output, failure: cause ?? "It was ended." };
}

function judgeExit(phase: Phase, { exit, combined: output }: CommandResult): Verdict {
  if (exit.kind === "ended") return { kind: "ended", output };
  if (exit.kind === "unstartable") {
    const reason = exit.missing ? "shell_unavailable" : "internal_error";
    return { kind: "failed", reason, detail: exit.message };
  }
  if (exit.code === 0) return { kind: "succeeded" };
  const isCheck = phase === "check";
  const cause = `The ${isCheck ? "check" : "command"} exited with code ${exit.code}`;
  const ending = tailBytes(lastLines(output, 20), SUMMARY_BYTES);
  const detail = ending.trim() ? `${cause}:\n${ending}` : `${cause} and printed nothing.`;
  return { kind: "failed", reason: isCheck ? "check_failed" : "nonzero_exit", detail, output };
}
