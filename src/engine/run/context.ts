import { resultOf } from "../../runs/masking.ts";
import { HOST } from "../../base/host.ts";
import { issueValues } from "../../github/template.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { openRound } from "../../task/extra-work.ts";
import type { StepContext } from "../../template/context.ts";
import { NO_LOOP } from "../../template/step.ts";
import type { Step } from "../../workflow/model.ts";
import type { Site } from "./site.ts";

/** What a template sees. `failure` is the run that the coming attempt is to do better than. */
export function templateContext(step: Step, site: Site, failure?: RunRecord): StepContext {
  const { task, project, workflow, loop, iteration } = site;
  return {
    Task: {
      ID: task.id,
      Title: task.title,
      Description: task.description,
      Fields: fieldsOf(task),
      BaseBranch: task.workspace.base_branch,
      BranchName: task.workspace.branch,
    },
    Project: {
      ID: project.id,
      Name: project.name,
      Path: project.path,
      DefaultBranch: project.default_branch,
    },
    Workflow: { Name: workflow.name, Description: workflow.description ?? "" },
    Step: {
      ID: step.id,
      Name: step.name ?? step.id,
      Index: site.position,
      Attempt: site.journal.nextAttempt(step.id, site),
    },
    Steps: new Map(site.journal.latest(visibleFrom(site)).map((run) => entry(site, run))),
    Loop: loop
      ? {
        Index: iteration,
        Item: loop.item ?? "",
        IsFirst: iteration === 1,
        IsLast: iteration === loop.total,
      }
      : openRound(task)?.loop ?? NO_LOOP,
    Issue: issueValues(task.github_issue),
    Worktree: { Path: site.worktree.path },
    LastFailure: { Reason: failure?.failure_reason ?? "", Output: failure?.failure_output ?? "" },
    Host: { OS: HOST.os, Arch: HOST.arch },
    Conflicts: site.conflicts ?? [],
  };
}

export function fieldsOf(task: TaskRecord): Record<string, string> {
  return openRound(task)?.fields ?? task.fields;
}

function entry({ services }: Site, run: RunRecord) {
  const Result = resultOf(services, run);
  return [run.step_id, { Status: run.state, Result, ExitCode: run.exit_code ?? 0 }] as const;
}

/** A step sees the finished runs that execution has passed, so a group's members see no sibling. */
function visibleFrom(site: Site): (run: RunRecord) => boolean {
  const { workflow, position, loop, iteration } = site;
  const earlierSteps = new Set(workflow.steps.slice(0, position).flatMap(idsWithin));
  const top = workflow.steps[position];
  const members = top?.type === "loop" ? top.steps.map((member) => member.id) : [];
  return (run) => {
    if (!hasResult(run)) return false;
    if (run.step_index !== site.index) return run.step_index < site.index;
    if (earlierSteps.has(run.step_id)) return true;
    const member = members.indexOf(run.step_id);
    if (!loop || member < 0) return false;
    return run.iteration < iteration || (run.iteration === iteration && member < loop.member);
  };
}

function idsWithin(step: Step): string[] {
  if (step.type === "parallel" || step.type === "loop") {
    return [step.id, ...step.steps.map((member) => member.id)];
  }
  return step.type === "fan_out" && step.merge?.agent ? [step.id, step.merge.agent.id] : [step.id];
}

function hasResult({ state, step_type, kind }: RunRecord): boolean {
  if (kind !== "step") return false;
  if (state === "skipped") return true;
  if (step_type === "loop" || step_type === "parallel") return false;
  return state === "succeeded" || state === "approved" || state === "failed";
}
