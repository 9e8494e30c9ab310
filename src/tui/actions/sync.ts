import type { Task } from "../../contract/tasks/tasks.ts";
import { awaitsReview } from "../../display/task/attention.ts";
import { LAND_FIXES } from "../../display/task/land-fixes.ts";
import { hasFailedToLand } from "../../display/task/landing.ts";
import { inDependencyOrder } from "../../task/dependencies.ts";
import { named, type TaskAction } from "./action.ts";
import { isRefusal } from "./review.ts";

const SYNCING = "Its files are committed, its base and the tasks before it are merged in, and " +
  "it is checked again.";

export const sync: TaskAction = {
  name: "sync",
  label: "Sync with its base",
  key: "sync",
  hint: "sync",
  isHinted: (task) =>
    (hasFailedToLand(task) && LAND_FIXES[task.land_failure!.reason].includes("sync")) ||
    (awaitsReview(task) && isOutOfDate(task)),
  bulk: true,
  gather: (_ui, tasks) => inDependencyOrder(tasks),
  async prepare(ui, tasks) {
    await ui.ask.confirm(`Sync ${named(tasks)}?`, SYNCING);
    return async ({ id, land_failure, base_branch }) => {
      const send = (resolve: boolean) => ui.client.call("task_sync", { id, body: { resolve } });
      const resolve = land_failure?.reason === "check_failed" &&
        await ui.ask.yesOrNo(`Task ${id} failed the check as it landed. Let its agent fix that?`);
      const { state } = await send(resolve).catch(async (error) => {
        const question = `Let the agent of task ${id} resolve the conflict?`;
        if (!isRefusal(error, "merge_conflict")) throw error;
        if (!await ui.ask.yesOrNo(question, error.message)) throw error;
        return await send(true);
      });
      return state === "queued"
        ? `Syncing task ${id}`
        : `Task ${id} is up to date with ${base_branch}`;
    };
  },
};

function isOutOfDate({ changes, checked }: Task): boolean {
  return !!changes?.behind || checked === "stale";
}
