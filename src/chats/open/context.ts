import { describeTask, facts, section } from "../../engine/run/briefing.ts";
import { describeBlock } from "../../engine/run/repair.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";

const BRIEF = `A person wants to talk with you about the task below, which has stopped. You are in \
its worktree. Do not retry, skip or approve the task yourself. Their message comes last.`;

/** What the agent is told of a stopped task, ahead of the first message. */
export async function describeSituation(store: Store, task: TaskRecord): Promise<string> {
  const project = store.projects.get(task.project_id)!;
  const description = describeTask({ task, project, worktree: { path: task.workspace.path } });
  return [BRIEF, section("task", description), await whyItStopped(store, task)]
    .join("\n\n");
}

async function whyItStopped(store: Store, task: TaskRecord): Promise<string> {
  if (task.state === "blocked") {
    return section("blocked-step", await describeBlock(store, task, task.block_reason!));
  }
  if (task.state === "awaiting_gate") {
    const gate = store.runs.open(task.id).find((run) => run.step_type === "manual");
    return section("gate", facts({ id: gate?.step_id, instructions: gate?.result_summary }));
  }
  const run = store.runs.standing(task.id).findLast((run) => run.state !== "skipped");
  return section(
    "outcome",
    facts({
      state: task.state,
      "abort reason": task.state === "aborted" ? run?.failure_reason ?? "canceled" : undefined,
      "last step": run?.step_id,
      summary: run?.result_summary,
    }),
  );
}
