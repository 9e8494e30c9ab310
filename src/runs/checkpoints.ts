import { messageOf } from "../base/errors.ts";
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
      job.save({ [moment]: (await saveCheckpoint(job.services, workspace)).id });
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
