// One attempt by a task's agent at the conflicts of an open merge.
import { listPaths } from "../../git/errors.ts";
import { holdsBlend } from "../../git/landing/blend.ts";
import { filesWithConflictMarkers } from "../../git/merge.ts";
import { runConversation } from "../../runs/conversation.ts";
import type { Job } from "../../runs/execute.ts";
import { sweep } from "../../runs/recovery.ts";
import { capsOn, describeCap, isReached } from "../../runs/spend/caps.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { extraWorkDefaults } from "../../workflow/selection.ts";
import type { Workplace } from "../../workspaces/place/workplace.ts";
import { planSession, type Terms } from "../sessions/plan.ts";
import { currentWorkflow } from "../tasks/position.ts";
import { section } from "./briefing.ts";
import { executeOwn, type Occasion } from "./own.ts";

const RULES = `Edit the conflicting files so that the intent of both sides is kept and no conflict \
marker is left. Change nothing else, leave no new files behind, and neither commit nor abort the merge.`;

interface Conflict {
  /** Tells the agent what is being merged into what. */
  situation: string;
  /** The commit that is being merged. */
  commit: string;
  paths: string[];
}

/** Gives why the files of `workplace` hold no resolution, if they do not. */
export async function runResolver(
  occasion: Occasion,
  workplace: Workplace,
  { situation, commit, paths }: Conflict,
): Promise<string | undefined> {
  const { services, services: { store, quotas, git }, task } = occasion;
  const cap = capsOn(services, { task_id: task.id }).find(isReached);
  if (cap) return describeCap(cap);
  const { workflow } = currentWorkflow(store, task);
  const defaults = workflow ? extraWorkDefaults(workflow) : {};
  const { session, settings } = planSession(occasion, resolverTerms(store, task), defaults);
  if (quotas.heldUntil(session.agent)) return "The agent has reached its usage limit.";
  const prompt = [
    `${situation} ${RULES}`,
    section("task", `${task.title}\n\n${task.description}`.trim()),
    `${section("conflicts", paths.join("\n"))}\n`,
  ].join("\n\n");
  const values = { ...settings, kind: "resolver", rendered_prompt: prompt } as const;
  const body = (job: Job) => runConversation(job, workplace, { ...session, prompt, onOutage() {} });
  const run = await executeOwn(occasion, workplace, values, body);
  // Nothing of the agent's may still be writing when the files are read.
  await sweep(store, [run]);
  if (run.failure_reason === "usage_limit") return "The agent has reached its usage limit.";
  if (run.state !== "succeeded") return run.failure_detail ?? "";

  const worktree = git.at(workplace.workspace.path);
  if (!await holdsBlend(worktree, commit)) return "The agent abandoned the merge.";
  const marked = await filesWithConflictMarkers(worktree, paths);
  if (marked.length > 0) return `The agent left conflict markers in: ${listPaths(marked)}`;
}

/** The agent that last worked on the task, with no more freedom than it had then. */
function resolverTerms(store: Store, task: TaskRecord): Terms {
  const last = store.runs.ofTask(task.id).findLast((run) => run.agent !== null);
  return {
    agent: last?.agent ?? undefined,
    model: last?.model ?? undefined,
    effort: last?.effort ?? undefined,
    ...last?.permission_mode === "restricted" && { permission_mode: "restricted" },
    // A merge is never left open to wait for a person.
    on_input: "deny",
  };
}
