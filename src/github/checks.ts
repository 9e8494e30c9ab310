import { CheckRun } from "../contract/github/github.ts";
import { nonEmpty } from "./items.ts";
import type { Standing } from "./remote.ts";

type State = CheckRun["state"];

interface Reported {
  name?: string;
  url?: string;
  started_at?: string;
  completed_at?: string;
}

const FAILED: State[] = ["failure", "timed_out", "cancelled", "action_required"];
const RUNNING: State[] = ["queued", "in_progress"];
const WAITING = ["queued", "waiting", "requested", "pending"];
const Conclusion = CheckRun.shape.state.exclude(["queued", "in_progress"]).catch("failure");
const ACTIONS_RUN = /^https:\/\/(?:www\.)?github\.com\/[^?#]*?\/actions\/runs\/(\d{1,15})(?!\w)/i;

export const hasFailed = (run: CheckRun) => FAILED.includes(run.state);
export const isRunning = (run: CheckRun) => RUNNING.includes(run.state);

export function fromCheckRun(
  { name = "", status = "", conclusion, ...rest }:
    & Reported
    & Partial<
      Record<"status" | "conclusion", string>
    >,
): CheckRun {
  const state = conclusion ? Conclusion.parse(conclusion.toLowerCase()) : unconcluded(status);
  const run_id = Number(ACTIONS_RUN.exec(rest.url ?? "")?.[1]);
  return { name, state, ...nonEmpty({ ...rest, run_id }) };
}

function unconcluded(status: string): State {
  if (status.toLowerCase() === "completed") return "neutral";
  return WAITING.includes(status.toLowerCase()) ? "queued" : "in_progress";
}

export function fromStatus({ name = "", state = "", ...rest }: Reported & { state?: string }) {
  const settled: Record<string, State> = {
    success: "success",
    failure: "failure",
    error: "failure",
  };
  return { name, state: settled[state.toLowerCase()] ?? "in_progress", ...nonEmpty(rest) };
}

/** The named runs: those running, those failed, then the rest. */
export function arrange(runs: CheckRun[]): CheckRun[] {
  const rank = (run: CheckRun) => isRunning(run) ? 0 : hasFailed(run) ? 1 : 2;
  return runs.filter((run) => run.name)
    .sort((a, b) => rank(a) - rank(b) || Number(a.name > b.name) - Number(a.name < b.name));
}

export function rollUp(standing: Standing): "" | "failure" | "in_progress" | "success" {
  const { runs } = standing;
  if (runs.some(hasFailed)) return "failure";
  if (runs.some(isRunning) || awaitsUnseenCheck(standing)) return "in_progress";
  return runs.length > 0 ? "success" : "";
}

/** GitHub says that some check has not passed, and it is none of those that can be read. */
export function awaitsUnseenCheck({ incomplete, mergeState, runs }: Standing): boolean {
  return !!incomplete && mergeState === "unstable" &&
    !runs.some((run) => hasFailed(run) || isRunning(run));
}
