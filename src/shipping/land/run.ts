import { maskOf } from "../../runs/masking.ts";
import { addOwnRun } from "../../engine/run/own.ts";
import { runVariables } from "../../engine/run/record.ts";
import type { Services } from "../../engine/services.ts";
import { indexOfRound } from "../../engine/tasks/position.ts";
import { Halt } from "../../runs/clock.ts";
import { execute, opening, type Report, summary } from "../../runs/execute.ts";
import { sweep } from "../../runs/recovery.ts";
import { say } from "../../runs/script.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { scratchBeside } from "../../workspaces/scratch.ts";
import { repoOf } from "../../workspaces/workspace.ts";
import { claimOf, noteOnClaim, type Outcome } from "./claim.ts";
import { type Landing, short } from "./landing.ts";
import { failureOf, withdrawn } from "./refusal.ts";
import { land } from "./steps.ts";

interface Signals {
  /** The landing is given up, or the daemon stops. */
  signal: AbortSignal;
  stopping: AbortSignal;
}

/** Lands a claimed task as a run with a transcript. With no outcome, the daemon is stopping. */
export async function runLanding(services: Services, task: TaskRecord, signals: Signals) {
  const { store, log } = services;
  let outcome: Outcome | undefined;
  const fail = (error: unknown): Outcome | undefined => {
    const halt = signals.signal.reason;
    // Whatever was under way when the landing was ended, git included, failed for that reason.
    if (halt instanceof Halt) {
      return signals.stopping.aborted ? undefined : { failure: withdrawn().failure };
    }
    const failure = maskOf(services, { task_id: task.id }).data(failureOf(error));
    if (failure.reason === "internal_error") {
      log.error("landing failed unexpectedly", { task: task.id, error: Deno.inspect(error) });
    }
    return { failure };
  };
  try {
    const { signal, stopping } = signals;
    signal.throwIfAborted();
    const occasion = { services, task, signal, index: indexOfRound(task, claimOf(task).round) };
    const workspace = scratchBeside(services, task.workspace);
    const run = addOwnRun(occasion, "landing", { ...opening(), work_dir: workspace.path });
    const variables = runVariables(task, run, task.workflow);
    await execute(services, run, { signal, variables }, async (job) => {
      const landing = {
        ...occasion,
        ...claimAccess(store, task.id),
        job,
        stopping,
        workspace,
        repo: repoOf(services, workspace),
        scratch: services.git.at(workspace.path),
        say: (...lines: string[]) => say(job, "run", lines.join("\n")),
      };
      outcome = await land(landing).then((move) => ({ move }), fail);
      return reportOf(landing, outcome);
    });
    await sweep(store, store.runs.marked({ task_id: task.id }));
  } catch (error) {
    outcome ??= fail(error);
  }
  return outcome;
}

function claimAccess(store: Store, id: number): Pick<Landing, "claim" | "note"> {
  return {
    claim: () => claimOf(store.tasks.get(id)!),
    note: (change) => void noteOnClaim(store, id, change),
  };
}

function reportOf({ task, job, say }: Landing, outcome: Outcome | undefined): Report {
  if (!outcome) return { verdict: { kind: "ended" } };
  if ("move" in outcome) {
    const result_summary = `Landed on ${task.workspace.base_branch} as ${short(outcome.move.to)}.`;
    say(result_summary);
    return { verdict: { kind: "succeeded" }, facts: { result_summary } };
  }
  const { reason, detail } = outcome.failure;
  // The output of a command that failed is in the transcript already.
  const brief = detail.replace(/(exited with code \d+):\n.*/s, "$1.");
  job.transcript.record("error", { error: brief });
  return {
    verdict: { kind: "failed", reason, detail },
    facts: { result_summary: summary(detail) },
  };
}
