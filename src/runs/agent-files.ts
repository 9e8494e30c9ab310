import type { AgentFailure } from "../agents/run-types.ts";
import { messageOf } from "../base/errors.ts";
import type { Workplace } from "../workspaces/place/workplace.ts";
import { copyAgentFiles } from "../workspaces/ready/agent-files.ts";
import { repoOf } from "../workspaces/workspace.ts";
import type { Job } from "./execute.ts";

/** Whether the run is for a task on a fork's pull request, or in that task's worktree. */
export function isOnFork({ services: { store }, run }: Job, { workspace }: Workplace): boolean {
  const id = run.task_id ?? workspace.task_id;
  const task = id === null ? undefined : store.tasks.get(id);
  return !!task && store.tasks.isFromFork(task);
}

export async function giveAgentFiles(
  { services, signal }: Job,
  { workspace }: Workplace,
): Promise<{ failure: AgentFailure } | undefined> {
  const worktree = services.git.at(workspace.path);
  try {
    // Whatever needs a missing worktree reports it.
    if (await worktree.exists()) {
      await copyAgentFiles(repoOf(services, workspace), worktree, signal);
    }
  } catch (error) {
    if (signal.aborted) return undefined;
    const message = `cannot be given the checkout's instructions: ${messageOf(error)}`;
    return { failure: { kind: "failed", reason: "agent_error", message } };
  }
}
