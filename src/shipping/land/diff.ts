import { conflict } from "../../base/errors.ts";
import { askingGit, requireProject } from "../../engine/lookup.ts";
import type { Resources } from "../../engine/services.ts";
import { hasChange } from "../../git/apply-change.ts";
import type { Stretch } from "../../git/patch.ts";
import { findCommit } from "../../git/refs.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { madePath } from "../../store/workspaces.ts";
import { short, stillIn } from "./landing.ts";

/** What a task put on its base, once it has no worktree to ask. Undefined for any other task. */
export function landedDiff({ store, git }: Resources, task: TaskRecord) {
  if (madePath(task.workspace) || !task.landed) return undefined;
  const { moves } = task.landed;
  const repo = git.at(requireProject(store, task.project_id).path);
  return askingGit(conflict, async () => {
    const last = moves.at(-1)!;
    if (!await findCommit(repo, last.to)) {
      throw conflict(`task ${task.id} landed as ${short(last.to)}, which git no longer has`, {
        hint:
          `Its own commits are on the branch ${task.workspace.branch}, unless that was deleted.`,
      });
    }
    const stretches: Stretch[] = [];
    for (const { onto, to } of [...await stillIn(repo, last.onto, moves.slice(0, -1)), last]) {
      const wasUndone = to !== last.to && await hasChange(repo, last.onto, { from: to, to: onto });
      if (!wasUndone) stretches.push({ repo, from: onto, to });
    }
    return stretches;
  });
}
