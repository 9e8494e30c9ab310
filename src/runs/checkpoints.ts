import { messageOf } from "../base/errors.ts";
import { filesAsTree } from "../git/files-tree.ts";
import type { Repo } from "../git/git.ts";
import type { Workspace } from "../store/workspaces.ts";
import { saveCheckpoint } from "../workspaces/checkpoints.ts";
import type { Job } from "./execute.ts";

/** Saves a task's files on either side of `work`. A failure to is no reason to fail the run. */
export async function betweenCheckpoints<T>(
  job: Job,
  workspace: Workspace,
  work: () => Promise<T>,
) {
  if (workspace.kind !== "task") return await work();
  const save = async (moment: "checkpoint_before" | "checkpoint_after") => {
    try {
      const files = await filesSeenBy(job, job.services.git.at(workspace.path));
      job.save({ [moment]: (await saveCheckpoint(job.services, workspace, files)).id });
    } catch (error) {
      job.services.log.warn("cannot save a checkpoint", {
        run: job.run.id,
        error: messageOf(error),
      });
    }
  };
  await save("checkpoint_before");
  return await work().finally(() => save("checkpoint_after"));
}

/** The worktree's files as a tree, read once between one of the run's processes and the next. */
export async function filesSeenBy({ live }: Job, worktree: Repo): Promise<string> {
  return live.files ??= await filesAsTree(worktree);
}
