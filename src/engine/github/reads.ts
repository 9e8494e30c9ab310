// A task's pull request as it is now. GitHub's trouble is part of the answer, never a refusal.
import type { Output } from "../../contract/operations.ts";
import { rollUp } from "../../github/checks.ts";
import { GitHubError, orTrouble } from "../../github/errors.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { requireProject } from "../lookup.ts";
import { compareUrl } from "./open.ts";
import { type GitHubResources, passGate } from "./gate.ts";
import { liveLink } from "./links.ts";

export async function readPull(
  resources: GitHubResources,
  task: TaskRecord,
): Promise<Output<"task_github_pull">> {
  const link = liveLink(task);
  const found = await orTrouble(async () => {
    const remote = await connect(resources, task);
    if (link) return { pull: await remote.pull(link.number) };
    return {
      repo: task.github_pull?.repo ?? remote.repo,
      compare_url: compareUrl(remote.repo, task),
    };
  });
  const { repo, number, source, suppressed } = task.github_pull ?? {};
  return { linked: link !== undefined, repo, number, source, suppressed, ...orReason(found) };
}

export async function readChecks(
  resources: GitHubResources,
  task: TaskRecord,
): Promise<Output<"task_github_pull_checks">> {
  const link = liveLink(task);
  const found = await orTrouble(async () => {
    const remote = await connect(resources, task);
    if (!link) return {};
    const standing = await remote.standing(link.number);
    const { pull: { head_sha: ref, fetched_at }, runs, incomplete } = standing;
    return { ref, state: rollUp(standing), runs, fetched_at, ...incomplete && { incomplete } };
  });
  const linked = { linked: link !== undefined, repo: link?.repo, number: link?.number };
  return { ...linked, state: "", runs: [], ...orReason(found) };
}

function connect(resources: GitHubResources, task: TaskRecord) {
  const project = requireProject(resources.store, task.project_id);
  return passGate(resources, project, { repo: liveLink(task)?.repo });
}

function orReason<T>(found: T | GitHubError): T | { reason: string } {
  return found instanceof GitHubError ? { reason: found.reason } : found;
}
