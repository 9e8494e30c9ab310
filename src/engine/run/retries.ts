import { statOf } from "../../disk/lookup.ts";
import { assertPresent } from "../../git/status.ts";
import { Halt } from "../../runs/clock.ts";
import type { RunRecord } from "../../store/runs.ts";
import { type BlockReason, isAllowable } from "../../task/reasons.ts";
import type { Step } from "../../workflow/model.ts";
import { ADVANCE, type Block, block, type Outcome } from "./outcome.ts";
import type { Site } from "./site.ts";

interface RetryPolicy {
  maxRetries: number;
  backoffMs: number;
  allowFailure: boolean;
  /** How often the project's check may send the agent back, apart from `maxRetries`. */
  maxReturns?: number;
}

const RETURNS_FOR_CHECK = 2;

/** Which runs still count. A person's retry forgives failures; it does not undo a success. */
interface Floors {
  retry: number;
  stale: number;
}

/** What a step's runs have settled, if anything: undefined means that an attempt is due. */
function standing(
  runs: readonly RunRecord[],
  floors: Floors,
  policy: RetryPolicy,
): typeof ADVANCE | Block | undefined {
  const standingRuns = runs.filter((run) => run.id > floors.stale);
  const latest = standingRuns.at(-1);
  if (latest?.state === "succeeded" || latest?.state === "approved") return ADVANCE;
  if (latest?.state === "skipped" && latest.id > floors.retry) return ADVANCE;
  const failures = standingRuns.filter((run) => run.id > floors.retry && isFailedAttempt(run));
  const last = failures.at(-1);
  if (!last || hasRetryLeft(failures, policy)) return undefined;
  if (policy.allowFailure && isAllowable(last.failure_reason)) return ADVANCE;
  return block(last.failure_reason as BlockReason, last.failure_detail ?? "");
}

function hasRetryLeft(failures: RunRecord[], { maxRetries, maxReturns }: RetryPolicy): boolean {
  const returns = maxReturns === undefined ? 0 : failures.filter(isReturn).length;
  return returns <= (maxReturns ?? 0) && failures.length - returns <= maxRetries;
}

function isReturn({ checked_by, failure_reason }: RunRecord): boolean {
  return failure_reason === "protected_changed" ||
    (failure_reason === "check_failed" && checked_by === "project");
}

/** Whether the task blocks if the project's check fails the attempt that is under way. */
export function isLastRoundOfChecks(step: Step, site: Site): boolean {
  const floor = Math.max(site.task.retry_floor, site.staleUpTo);
  const returns = site.journal.of(step.id, site).filter((run) => run.id > floor && isReturn(run));
  return returns.length >= (policyOf(step, site).maxReturns ?? 0);
}

export function standingOf(step: Step, site: Site): ReturnType<typeof standing> {
  const floors = { retry: site.task.retry_floor, stale: site.staleUpTo };
  return standing(site.journal.of(step.id, site), floors, policyOf(step, site));
}

export function policyOf(step: Step, { workflow: { defaults } }: Site): RetryPolicy {
  if (step.type === "agent" || step.type === "command") {
    const maxRetries = step.max_retries ?? defaults.max_retries ?? 1;
    return {
      maxRetries,
      ...step.type === "agent" && step.project_check &&
        { maxReturns: Math.max(RETURNS_FOR_CHECK, maxRetries) },
      backoffMs: step.retry_backoff ?? defaults.retry_backoff ?? 0,
      allowFailure: step.allow_failure ?? false,
    };
  }
  // Merging again gives the same conflict, so a fan-out retries only if it says so itself.
  const own = step.type === "fan_out" ? step : undefined;
  return {
    maxRetries: own?.max_retries ?? 0,
    backoffMs: own?.retry_backoff ?? defaults.retry_backoff ?? 0,
    allowFailure: false,
  };
}

/** The failure that the next attempt should hear about, whether or not a person has retried. */
export function previousFailure(step: Step, site: Site): RunRecord | undefined {
  const last = site.journal.of(step.id, site)
    .findLast((run) => run.state === "succeeded" || isFailedAttempt(run));
  return last?.state === "failed" && site.kind !== "repair" ? last : undefined;
}

function isFailedAttempt(run: RunRecord): boolean {
  return run.state === "failed" && run.failure_reason !== "condition_error";
}

/**
 * Makes attempts until the journal settles the step. `tryOnce` closes one run, and returns an
 * outcome only to leave before the budget has had its say.
 */
export async function withRetries(
  step: Step,
  site: Site,
  tryOnce: () => Promise<Outcome | undefined>,
): Promise<Outcome> {
  const { backoffMs } = policyOf(step, site);
  for (let attempts = 0;; attempts++) {
    const settled = standingOf(step, site);
    if (settled) return settled;
    if (attempts > 0 && backoffMs > 0) {
      return { kind: "delay", reason: "retry_backoff", until: Math.ceil(Date.now() + backoffMs) };
    }
    if (site.services.live.draining) throw new Halt("interrupted");
    // Asked without awaiting first, so that a group's members begin in their declared order.
    if (!statOf(site.worktree.path)?.isDirectory) await assertPresent(site.worktree);
    const early = await tryOnce();
    site.signal.throwIfAborted();
    if (early) return early;
  }
}
