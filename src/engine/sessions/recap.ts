import { headBytes, KIB } from "../../base/text.ts";
import { changesBetween, isDeletion } from "../../git/changes.ts";
import { RepositoryError } from "../../git/errors.ts";
import { Repo } from "../../git/git.ts";
import { shownDiff } from "../../git/shown-diff.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { historyOf } from "../tasks/work-product.ts";
import type { WorkspaceServices } from "../../workspaces/workspace.ts";
import { describeTask, facts, section } from "../run/briefing.ts";

const BRIEF = "Work has been done in this worktree outside your session. This is how it stands.";
const RESULT_BYTES = 16 * KIB;
const MOST_FILES = 100;

/** What an agent is told of the `past` runs, whose session it does not have. */
export async function recap(services: WorkspaceServices, task: TaskRecord, past: RunRecord[]) {
  const project = services.store.projects.get(task.project_id)!;
  const worktree = services.git.at(task.workspace.path);
  const last = past.at(-1)!;
  const result = past.findLast((run) => run.result || run.result_summary);
  const lastRun = facts({
    agent: last.agent,
    outcome: last.state === "interrupted" ? "it was interrupted" : last.state,
    "last result": result && headBytes(result.result || result.result_summary, RESULT_BYTES),
  });
  return [
    BRIEF,
    section("task", describeTask({ task, project, worktree })),
    section("last-run", lastRun),
    section("changed-files", await changedFiles(worktree, task)),
  ].join("\n\n");
}

async function changedFiles(worktree: Repo, task: TaskRecord): Promise<string> {
  try {
    const { from, to } = await shownDiff(worktree, historyOf(task));
    const changes = await changesBetween(worktree, from, to);
    const lines = changes.slice(0, MOST_FILES).map((change) =>
      `${change.added ? "added" : isDeletion(change) ? "deleted" : "changed"} ${change.path}`
    );
    if (changes.length > MOST_FILES) lines.push(`and ${changes.length - MOST_FILES} more`);
    return lines.join("\n") || "none";
  } catch (error) {
    // The agent may be there to fix just that.
    if (error instanceof RepositoryError) return `unknown: ${error.message}`;
    throw error;
  }
}
