import { conflict } from "../../base/errors.ts";
import { timestamp } from "../../base/time.ts";
import type { Pull } from "../../contract/github/github.ts";
import type { Body, Output } from "../../contract/operations.ts";
import { branchCommit } from "../../git/branches.ts";
import type { Repo } from "../../git/git.ts";
import { ORIGIN, pushBranch } from "../../git/remote/origin.ts";
import { GitHubError, orTrouble } from "../../github/errors.ts";
import type { NewPull, Remote } from "../../github/remote.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import { askingGit, requireProject, requireTask } from "../lookup.ts";
import { taskJson } from "../tasks/views.ts";
import { compareUrl } from "./compare.ts";
import { askingGitHub, type GitHubResources, passGate } from "./gate.ts";
import { link, liveLink } from "./links.ts";
import { readBack } from "./writes.ts";

/** Once the branch is pushed this does not refuse, since something has happened. */
export async function openPull(
  resources: GitHubResources,
  task: TaskRecord,
  request: Body<"task_github_pull_create">,
): Promise<Output<"task_github_pull_create">> {
  const { store, git } = resources;
  const project = requireProject(store, task.project_id);
  const { branch_name: branch, base_branch: base } = task;
  await assertOpenable(git.at(project.path), task);
  const { repo } = await askingGitHub(() => passGate(resources, project));
  await push(git.at(project.path), branch);

  const pushed = { pushed: true as const, branch, remote: ORIGIN };
  const { title, body = "", draft = false } = request;
  const wanted = { base, head: branch, title: title.trim(), body, draft };
  // Through the gate anew, as the push may have used up the operation's time.
  const pull = await orTrouble(async () => create(await passGate(resources, project), wanted));
  if (pull instanceof GitHubError) {
    const compare_url = compareUrl(repo, task, request);
    return { created: false, ...pushed, reason: pull.reason, message: pull.message, compare_url };
  }
  const linked = link(store, requireTask(store, task.id), pull, "human");
  return { created: true, ...pushed, pull, task: taskJson(linked) };
}

export async function pushToPull({ store, git }: GitHubResources, task: TaskRecord) {
  await push(git.at(requireProject(store, task.project_id).path), task.branch_name);
  return { pushed: true as const, branch: task.branch_name, remote: ORIGIN };
}

async function assertOpenable(repo: Repo, task: TaskRecord): Promise<void> {
  const linked = liveLink(task);
  if (linked) {
    throw conflict(`task ${task.id} already has pull request ${linked.repo}#${linked.number}`, {
      details: { reason: "pull_already_linked" },
      hint: `To open another, first: vincent github pr unlink --task ${task.id}`,
    });
  }
  // Before the task has started, a branch by its name is somebody else's.
  const commit = task.base_sha && await askingGit(
    (message, extras, reason) => conflict(message, { ...extras, details: { reason } }),
    () => branchCommit(repo, task.branch_name),
  );
  if (commit) return;
  throw conflict(`task ${task.id} has no branch to push`, {
    details: { reason: "branch_name_invalid" },
    hint: "A task gets its branch when it first runs.",
  });
}

async function push(repo: Repo, branch: string): Promise<void> {
  const failure = await pushBranch(repo, branch);
  if (!failure) return;
  const { reason, message, hint } = failure;
  throw conflict(`cannot push ${branch}: ${message}`, { details: { reason }, hint });
}

async function create(remote: Remote, wanted: NewPull): Promise<Pull> {
  const created = await remote.create(wanted);
  const now = timestamp(Date.now());
  return await readBack(remote, {
    repo: remote.repo,
    ...created,
    title: wanted.title,
    body: wanted.body || undefined,
    state: "open",
    draft: wanted.draft,
    merged: false,
    head_branch: wanted.head,
    base_branch: wanted.base,
    created_at: now,
    updated_at: now,
    fetched_at: now,
  });
}
