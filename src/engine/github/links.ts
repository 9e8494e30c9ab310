import { timestamp } from "../../base/time.ts";
import type { Pull, PullLink } from "../../contract/github/github.ts";
import { pushedBranches } from "../../git/remote/origin.ts";
import { GitHubError, orTrouble } from "../../github/errors.ts";
import { isFromFork } from "../../github/items.ts";
import { isSameRepo } from "../../github/origin.ts";
import type { ProjectRecord } from "../../store/projects.ts";
import type { Store } from "../../store/store.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { requireProject, requireTask } from "../lookup.ts";
import type { Resources } from "../services.ts";
import { subjectOf } from "../transition.ts";
import { type GitHubResources, passGate, projectRepo } from "./gate.ts";

type Target = Pick<PullLink, "repo" | "number">;

export function liveLink({ github_pull: link }: TaskRecord): PullLink | undefined {
  return link && !link.suppressed ? link : undefined;
}

export function isSamePull(a: Target, b: Target): boolean {
  return a.number === b.number && isSameRepo(a.repo, b.repo);
}

export function newLink(
  { repo, number }: Target,
  source: PullLink["source"],
  head: TaskRecord["pull_head"],
): PullLink {
  const onHead = head?.number === number && { branch: true, ...head.fork && { fork: true } };
  return { repo, number, source, linked_at: timestamp(Date.now()), ...onHead };
}

export function link(store: Store, task: TaskRecord, target: Target, source: PullLink["source"]) {
  const current = liveLink(task);
  if (current?.source === source && isSamePull(current, target)) return task;
  return saveLink(store, task, newLink(target, source, task.pull_head));
}

/** With GitHub switched off, or no credential, the number cannot be checked and is taken as given. */
export async function linkByHand(resources: GitHubResources, id: number, number: number) {
  const { store } = resources;
  const project = requireProject(store, requireTask(store, id).project_id);
  const repo = await projectRepo(resources, project);
  const found = await orTrouble(async () => (await passGate(resources, project)).pull(number));
  if (found instanceof GitHubError && !["disabled", "no_credential"].includes(found.reason)) {
    const message = `${repo} has no pull request #${number}`;
    throw found.reason === "not_found" ? new GitHubError("not_found", { message }) : found;
  }
  return link(store, requireTask(store, id), { repo, number }, "human");
}

export function unlink(store: Store, task: TaskRecord): TaskRecord {
  const current = liveLink(task);
  return current ? saveLink(store, task, { ...current, suppressed: true }) : task;
}

export async function hasPushedTask({ store, git }: Resources, project: ProjectRecord) {
  const branches = store.tasks.branchesInUse(project.id);
  if (branches.length === 0) return false;
  const pushed = await pushedBranches(git.at(project.path));
  return branches.some((branch) => pushed.has(branch));
}

/** Links each task to the newest of the `open` pull requests from its branch. */
export function linkByBranch(store: Store, project: ProjectRecord, open: readonly Pull[]): void {
  const byBranch = Map.groupBy(open.filter((pull) => !isFromFork(pull)), (p) => p.head_branch);
  for (const [branch, pulls] of byBranch) {
    const task = branch ? store.tasks.branchOwner(project.id, branch) : undefined;
    if (!task?.workspace.base_sha) continue;
    const current = task.github_pull;
    const stands = current &&
      (current.source === "human" || current.suppressed ||
        pulls.some((pull) => isSamePull(pull, current)));
    if (!stands) link(store, task, pulls[0]!, "auto");
  }
}

/** A link is no work on the task, so its `updated_at` stays. */
export function saveLink(store: Store, task: TaskRecord, github_pull: PullLink): TaskRecord {
  const { repo, number, source, suppressed = false } = github_pull;
  return store.transaction(() => {
    const payload = { repo, number, source, suppressed };
    store.events.append("task.github_pull_changed", payload, subjectOf(task));
    return store.tasks.update(task.id, { github_pull }) ?? task;
  });
}
