import { section } from "../../engine/run/briefing.ts";
import { executeOwn } from "../../engine/run/own.ts";
import { planSession, type Terms } from "../../engine/sessions/plan.ts";
import { currentWorkflow } from "../../engine/tasks/position.ts";
import { listPaths } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import { holdsBlend } from "../../git/landing/blend.ts";
import { filesWithConflictMarkers } from "../../git/merge.ts";
import { runConversation } from "../../runs/conversation.ts";
import type { Job } from "../../runs/execute.ts";
import { sweep } from "../../runs/recovery.ts";
import { capsOn, describeCap, isReached } from "../../runs/spend/caps.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { extraWorkDefaults } from "../../workflow/selection.ts";
import type { Landing } from "./landing.ts";
import { catchUpCommand, Refusal } from "./refusal.ts";
import { workplaceFor } from "./scratch.ts";

const BRIEF = `The work of the task below is being merged into its base branch, and the merge that \
is open in this worktree has conflicts. HEAD is the base; the other side is the task. Edit the \
conflicting files so that the intent of both sides is kept and no conflict marker is left. Change \
nothing else, leave no new files behind, and neither commit nor abort the merge.`;

export function conflictRefusal({ task }: Landing, paths: string[]): Refusal {
  const cause = `Task ${task.id} and ${task.workspace.base_branch} conflict in: ${
    listPaths(paths)
  }`;
  const hint = `Have an agent try: vincent task land ${task.id} --resolve`;
  return new Refusal("merge_conflict", cause, hint, paths);
}

/** Returns once the scratch worktree's files hold a resolution of the open merge of `commit`. */
export async function resolveConflict(landing: Landing, commit: string, paths: string[]) {
  const { task } = landing;
  const refusal = conflictRefusal(landing, paths);
  if (!landing.claim().resolve) throw refusal;
  const cause = refusal.message;
  landing.say(cause);
  landing.note({ phase: "resolving" });
  const fault = await runResolver(landing, paths) ?? await faultOf(landing.scratch, commit, paths);
  if (fault === undefined) return landing.note({ phase: "merging" });
  const hint = `Resolve it on the task's branch: ${catchUpCommand(task, "resolve the conflicts")}`;
  throw new Refusal("merge_conflict", `${cause}\n${fault}`, hint, paths);
}

/** Gives why it failed, if it did. */
async function runResolver(landing: Landing, paths: string[]): Promise<string | undefined> {
  const { services: { store, quotas }, task, signal } = landing;
  const cap = capsOn(landing.services, { task_id: task.id }).find(isReached);
  if (cap) return describeCap(cap);
  const { workflow } = currentWorkflow(store, task);
  const defaults = workflow ? extraWorkDefaults(workflow) : {};
  const { session, settings } = planSession(landing, resolverTerms(store, task), defaults);
  if (quotas.heldUntil(session.agent)) return "The agent has reached its usage limit.";
  const prompt = [
    BRIEF,
    section("task", `${task.title}\n\n${task.description}`.trim()),
    `${section("conflicts", paths.join("\n"))}\n`,
  ].join("\n\n");
  await using workplace = await workplaceFor(landing, signal);
  const values = { ...settings, kind: "resolver", rendered_prompt: prompt } as const;
  const body = (job: Job) => runConversation(job, workplace, { ...session, prompt, onOutage() {} });
  const run = await executeOwn(landing, workplace, values, body);
  // Nothing of the agent's may still be writing when the files are read.
  await sweep(store, [run]);
  if (run.failure_reason === "usage_limit") return "The agent has reached its usage limit.";
  return run.state === "succeeded" ? undefined : run.failure_detail ?? "";
}

/** The agent that last worked on the task, with no more freedom than it had then. */
function resolverTerms(store: Store, task: TaskRecord): Terms {
  const last = store.runs.ofTask(task.id).findLast((run) => run.agent !== null);
  return {
    agent: last?.agent ?? undefined,
    model: last?.model ?? undefined,
    effort: last?.effort ?? undefined,
    ...last?.permission_mode === "restricted" && { permission_mode: "restricted" },
    // The task is done, and cannot wait for input.
    on_input: "deny",
  };
}

async function faultOf(worktree: Repo, commit: string, paths: string[]) {
  if (!await holdsBlend(worktree, commit)) return "The agent abandoned the merge.";
  const marked = await filesWithConflictMarkers(worktree, paths);
  if (marked.length > 0) return `The agent left conflict markers in: ${listPaths(marked)}`;
}
