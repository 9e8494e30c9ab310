import { conflict } from "../../base/errors.ts";
import { timestamp } from "../../base/time.ts";
import type { Pull } from "../../contract/github/github.ts";
import type { Body, Output } from "../../contract/operations.ts";
import { GitHubError, orTrouble } from "../../github/errors.ts";
import { isSameRepo } from "../../github/origin.ts";
import type { NewPull, Remote } from "../../github/remote.ts";
import type { TaskRecord } from "../../store/task-record.ts";
import type { Engine } from "../engine.ts";
import { requireProject, requireTask } from "../lookup.ts";
import { taskJson } from "../tasks/views.ts";
import { askingGitHub, passGate } from "./gate.ts";
import { link, liveLink } from "./links.ts";
import { assertHasBranch, pushWork } from "./push.ts";
import { readBack } from "./writes.ts";

/** Once the branch is pushed this does not refuse, since something has happened. */
export async function openPull(
  resources: Engine,
  task: TaskRecord,
  request: Body<"task_github_pull_create">,
): Promise<Output<"task_github_pull_create">> {
  const { store } = resources;
  const project = requireProject(store, task.project_id);
  const { branch, base_branch: base } = task.workspace;
  assertUnlinked(task);
  await assertHasBranch(resources, task);
  const { repo } = await askingGitHub(() => passGate(resources, project));
  const pushed = await pushWork(resources, task.id, request);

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

function assertUnlinked(task: TaskRecord): void {
  const linked = liveLink(task);
  if (!linked) return;
  throw conflict(`task ${task.id} already has pull request ${linked.repo}#${linked.number}`, {
    details: { reason: "pull_already_linked" },
    hint:
      `To update it: vincent github pr push --task ${task.id}. To open another, unlink it first.`,
  });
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

/** GitHub's form for a new pull request from the task's branch, filled in. */
export function compareUrl(
  repo: string,
  task: TaskRecord,
  { title = task.title, body = suggestedBody(repo, task) }: { title?: string; body?: string } = {},
): string {
  const range = [task.workspace.base_branch, task.workspace.branch].map(escapeBranch).join("...");
  const query = new URLSearchParams({ body, expand: "1", title });
  return `https://github.com/${repo}/compare/${range}?${query}`;
}

function suggestedBody(repo: string, { description, github_issue: issue }: TaskRecord): string {
  const closes = issue && isSameRepo(issue.repo, repo) && `Closes #${issue.number}`;
  return [description, closes].filter(Boolean).join("\n\n");
}

function escapeBranch(name: string): string {
  return name.toWellFormed().split("/").map(encodeURIComponent).join("/");
}
