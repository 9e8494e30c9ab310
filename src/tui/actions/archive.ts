import type { Body } from "../../contract/operations.ts";
import type { Task } from "../../contract/tasks/tasks.ts";
import { joined } from "../../display/format.ts";
import { awaitsReview } from "../../display/task/attention.ts";
import { branchLines } from "../../display/task/facts.ts";
import { hasFailedToLand } from "../../display/task/landing.ts";
import { tasksNamed } from "../../display/task/waits.ts";
import { inDependencyOrder } from "../../task/dependencies.ts";
import { warningLines } from "../core/commands.ts";
import type { Ui } from "../core/view.ts";
import { named, type Perform, type Some, type TaskAction } from "./action.ts";
import { ARCHIVING, askToDeleteBranch } from "./removal.ts";
import { isRefusal } from "./review.ts";

const archiving = {
  name: "archive",
  bulk: true,
  // Work that another task builds on is archived only after that task.
  gather: (_ui, tasks) => inDependencyOrder(tasks).reverse(),
} satisfies Partial<TaskAction>;

export const archive: TaskAction = {
  ...archiving,
  label: "Archive",
  key: "archive",
  hint: "archive",
  async prepare(ui, tasks) {
    await confirm(ui, tasks, ARCHIVING);
    return archiveWith(ui, {});
  },
};

export const archiveWithBranch: TaskAction = {
  ...archiving,
  label: "Archive, and delete the branch",
  async prepare(ui, tasks) {
    await confirm(ui, tasks, "The worktree is removed, and the branch if its work is on the base.");
    return archiveWith(ui, { delete_branch: true });
  },
};

/** For the board, which knows which tasks those are. */
export const archiveLanded: TaskAction = {
  ...archiving,
  label: "Archive",
  async prepare(ui, tasks) {
    const titles = tasks.toSorted((a, b) => a.id - b.id).map(({ id, title }) => `${id}  ${title}`);
    await ui.ask.confirm(`Archive ${named(tasks)}?`, titles.join("\n"));
    return archiveWith(ui, { delete_branch: await askToDeleteBranch(ui, tasks.length) });
  },
};

function confirm(ui: Ui, tasks: Some<Task>, consequence: string): Promise<void> {
  const ids = tasks.filter((task) => awaitsReview(task) || hasFailedToLand(task))
    .map(({ id }) => id).sort((a, b) => a - b);
  const unlanded = ids.length > 0 && `The work of ${tasksNamed(ids)} has not landed.`;
  return ui.ask.confirm(`Archive ${named(tasks)}?`, joined("\n", consequence, unlanded));
}

function archiveWith(ui: Ui, body: Body<"task_archive">): Perform {
  return async ({ id }) => {
    const { branch, warnings } = await ui.client.call("task_archive", { id, body })
      .catch(async (error) => {
        if (!await agreesToForce(ui, id, error)) throw error;
        return await ui.client.call("task_archive", { id, body: { ...body, force: true } });
      });
    ui.print(warningLines(warnings));
    return joined(";", `Archived task ${id}`, branchLines(branch)[0]?.slice(1));
  };
}

async function agreesToForce(ui: Ui, id: number, error: unknown): Promise<boolean> {
  if (isRefusal(error, "has_successors")) {
    const question = `Archive task ${id} all the same, and discard what only its worktree has?`;
    return await ui.ask.yesOrNo(question, error.message);
  }
  return isRefusal(error, "worktree_dirty") &&
    await ui.ask.yesOrNo(`Discard for good what only task ${id}'s worktree has?`, error.message);
}
