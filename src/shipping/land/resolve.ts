import { sweep } from "../../engine/recovery.ts";
import type { Site } from "../../engine/run/site.ts";
import { overspent } from "../../engine/run/spending.ts";
import { runAgentStep } from "../../engine/steps/agent.ts";
import { listPaths } from "../../git/errors.ts";
import { holdsBlend } from "../../git/landing/blend.ts";
import { filesWithConflictMarkers } from "../../git/merge.ts";
import { RESOLVE_STEP } from "../../task/landing.ts";
import { literalTemplate } from "../../template/step.ts";
import type { AgentStep } from "../../workflow/model.ts";
import { workplaceFor } from "./commands.ts";
import type { Landing } from "./landing.ts";
import { catchUpCommand, Refusal } from "./refusal.ts";

const BRIEF = `The work of the task below is being merged into its base branch, and the merge that \
is open in this worktree has conflicts. HEAD is the base; the other side is the task. Edit the \
conflicting files so that the intent of both sides is kept and no conflict marker is left. Change \
nothing else, leave no new files behind, and neither commit nor abort the merge.`;

export function conflictRefusal({ site: { task } }: Landing, paths: string[]): Refusal {
  const cause = `Task ${task.id} and ${task.base_branch} conflict in: ${listPaths(paths)}`;
  const hint = `Have an agent try: vincent task land ${task.id} --resolve`;
  return new Refusal("merge_conflict", cause, hint, paths);
}

/** Returns once the scratch worktree's files hold a resolution of the open merge of `commit`. */
export async function resolveConflict(landing: Landing, commit: string, paths: string[]) {
  const { task } = landing.site;
  const refusal = conflictRefusal(landing, paths);
  if (!landing.claim().resolve) throw refusal;
  const cause = refusal.message;
  landing.say(cause);
  landing.note({ phase: "resolving" });
  const fault = await runResolver(landing, paths) ?? await faultOf(landing.site, commit, paths);
  if (fault === undefined) return landing.note({ phase: "merging" });
  const hint = `Resolve it on the task's branch: ${catchUpCommand(task, "resolve the conflicts")}`;
  throw new Refusal("merge_conflict", `${cause}\n${fault}`, hint, paths);
}

/** Gives why it failed, if it did. */
async function runResolver(landing: Landing, paths: string[]): Promise<string | undefined> {
  const { site } = landing;
  const { services: { store }, journal, task } = site;
  const capped = overspent(site);
  if (capped) return capped.detail;
  const since = journal.lastId;
  await using workplace = await workplaceFor(landing, site.signal);
  const own = { ...site, workplace, staleUpTo: since };
  const outcome = await runAgentStep(resolver(site, paths), own);
  // Nothing of the agent's may still be writing when the files are read.
  await sweep(store, store.runs.marked(task.id).filter((run) => run.id > since));
  // One that passed a cost cap on its way has been paid for all the same.
  if (journal.runs.some((run) => run.id > since && run.state === "succeeded")) return undefined;
  return outcome.kind === "block" ? outcome.detail : "The agent has reached its usage limit.";
}

/** The agent that last worked on the task, with no more freedom than it had then. */
function resolver({ task, journal }: Site, paths: string[]): AgentStep {
  const last = journal.runs.findLast((run) => run.agent !== null);
  const prompt = [
    BRIEF,
    `<task>\n${`${task.title}\n\n${task.description}`.trim()}\n</task>`,
    `<conflicts>\n${paths.join("\n")}\n</conflicts>\n`,
  ].join("\n\n");
  return {
    id: RESOLVE_STEP,
    type: "agent",
    prompt: literalTemplate(prompt),
    agent: last?.agent ?? undefined,
    model: last?.model ?? undefined,
    effort: last?.effort ?? undefined,
    ...last?.permission_mode === "restricted" && { permission_mode: "restricted" },
    // The task is done, and cannot wait for input.
    on_input: "deny",
    max_retries: 0,
  };
}

async function faultOf({ worktree }: Site, commit: string, paths: string[]) {
  if (!await holdsBlend(worktree, commit)) return "The agent abandoned the merge.";
  const marked = await filesWithConflictMarkers(worktree, paths);
  if (marked.length > 0) return `The agent left conflict markers in: ${listPaths(marked)}`;
}
