import { checkSandbox } from "./sandbox.ts";
import { lastLines, tailBytes } from "../base/text.ts";
import type { Phase } from "../contract/records.ts";
import { type CommandResult, runCommand } from "../process/command.ts";
import { exitCode } from "../process/supervise.ts";
import type { Shell } from "../workflow/model.ts";
import type { Workplace } from "../workspaces/place/workplace.ts";
import { Clock, timeoutOf } from "./clock.ts";
import { type Job, launchIn, type Report, SUMMARY_BYTES, type Verdict } from "./execute.ts";

export interface Script {
  /** An `attempt` is a command step's own. */
  name: "attempt" | "check" | "setup" | "teardown";
  script: string;
  /** As the transcript shows it, if that differs. */
  display?: string;
  severalLines?: boolean;
  shell?: Shell;
  timeoutMs: number;
}

export interface ScriptResult {
  verdict: Verdict;
  code: number | null;
  /** With its secrets. */
  stdout: string;
  /** Both streams, masked. */
  output: string;
  /** Why it did not succeed, if it did not. */
  failure?: string;
}

/** The others go by how many lines they have. A teardown is to do all that it can. */
const STOPS_AT_FAILURE: Partial<Record<Script["name"], boolean>> = {
  check: true,
  setup: true,
  teardown: false,
};

/** Runs a shell script under its own time limit, and judges it by its exit code. */
export async function runScript(
  job: Job,
  workplace: Workplace,
  { name, timeoutMs, script, display = script, ...rest }: Script,
): Promise<ScriptResult> {
  const { transcript, onSpawn } = job;
  const phase = name === "check" ? "check" : "run";
  const launch = launchIn(job, workplace);
  await using stack = new AsyncDisposableStack();
  if (name === "check") {
    launch.place = await checkSandbox(job, workplace, launch, stack) ?? launch.place;
  }
  using clock = new Clock(job.signal);
  const expiry = timeoutOf(`The ${name}`, timeoutMs);
  const limit = clock.limit(timeoutMs, expiry);
  const result = await runCommand({
    ...{ ...launch, ...rest, script, display, phase, transcript, onSpawn, limit },
    stopsAtFailure: STOPS_AT_FAILURE[name],
    signal: clock.signal,
  });
  const { exit, stdout, combined: output } = result;
  const verdict: Verdict = exit.kind === "ended" && clock.signal.reason === expiry
    ? { kind: "failed", reason: "timeout", detail: expiry.detail, output }
    : judgeExit(phase, result);
  const failure = verdict.kind === "failed"
    ? verdict.detail
    : verdict.kind === "succeeded"
    ? undefined
    : transcript.fault?.message ?? "It was ended.";
  return { verdict, code: exitCode(exit, launch.place), stdout, output, failure };
}

/** For a run that is one script. */
export function scriptReport({ verdict, code, stdout, output }: ScriptResult): Report {
  const result_summary = tailBytes(output, SUMMARY_BYTES);
  return { verdict, facts: { exit_code: code, result: stdout, result_summary } };
}

/** Adds vincent's own words to a run's transcript, as if a script had printed them. */
export function say({ transcript }: Job, phase: Phase, text: string): void {
  transcript.outputLines(
    phase,
    "stdout",
    transcript.mask.text(text).split("\n").map((text) => ({ text, partial: false })),
  );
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
