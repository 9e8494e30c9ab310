// A merge on GitHub moves no branch here, so it is noted on the task, which is then not to land.
import { messageOf } from "../../base/errors.ts";
import type { Pull } from "../../contract/github/github.ts";
import { GitHubError, orTrouble } from "../../github/errors.ts";
import { isSameRepo } from "../../github/origin.ts";
import type { Remote } from "../../github/remote.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { filesOfTask } from "../checks/result.ts";
import { requireTask } from "../lookup.ts";
import type { Services } from "../services.ts";
import { lookAtFiles } from "../tasks/looking.ts";
import { isSamePull, liveLink, saveLink } from "./links.ts";
import { gapBetween } from "./unpushed.ts";

/** `pull` is the task's own, as just read. It never throws: the next reading tries again. */
export async function noteIfMerged(services: Services, id: number, pull: Pull): Promise<void> {
  const { store, log } = services;
  try {
    const task = requireTask(store, id);
    const asked = pull.merged && unmergedLink(task);
    if (!asked) return;
    const files = await filesOfTask(services, task);
    const isWhole = files !== undefined && !await gapBetween(services, task, pull);
    const now = requireTask(store, id);
    const link = unmergedLink(now);
    if (!link || !isSamePull(link, asked)) return;
    const merged = { into: pull.base_branch ?? "", ...isWhole && { files } };
    saveLink(store, now, { ...link, merged });
    await lookAtFiles(services, id);
  } catch (error) {
    log.debug("cannot compare a task with its merged pull request", {
      task: id,
      error: messageOf(error),
    });
  }
}

/** Asks after the pull requests that are no longer among the `open` ones. */
export async function noteMerges(
  services: Services,
  project: ProjectRecord,
  remote: Remote,
  open: readonly Pull[],
): Promise<void> {
  for (const task of services.store.tasks.withPull(project.id)) {
    const link = unmergedLink(task);
    if (!link || task.changes?.on_base || !isSameRepo(link.repo, remote.repo)) continue;
    if (open.some((pull) => isSamePull(pull, link))) continue;
    const pull = await orTrouble(() => remote.pull(link.number));
    if (!(pull instanceof GitHubError)) await noteIfMerged(services, task.id, pull);
    else if (pull.isTransient) throw pull;
  }
}

function unmergedLink(task: TaskRecord) {
  const link = liveLink(task);
  return link?.merged || task.state === "archived" ? undefined : link;
}
