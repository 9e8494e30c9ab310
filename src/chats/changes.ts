// What a chat has changed in its repositories.
import { basename } from "node:path";
import { chatRef } from "../base/chat-id.ts";
import { conflict } from "../base/errors.ts";
import { askingGit } from "../engine/lookup.ts";
import type { Services } from "../engine/services.ts";
import { branchCommit } from "../git/branches.ts";
import type { Repo } from "../git/git.ts";
import type { Stretch } from "../git/patch.ts";
import { isAncestor } from "../git/refs.ts";
import { diffOfFiles, type ShownDiff, shownDiff } from "../git/shown-diff.ts";
import type { ChatRecord } from "../store/chats.ts";
import type { Store } from "../store/store.ts";
import type { TaskRecord } from "../store/task-record.ts";
import { madePath, type Workspace } from "../store/workspaces.ts";
import { repoOf } from "../workspaces/workspace.ts";
import { isNested, missingWorktree, ownWorkspaces } from "./worktrees.ts";

/** The diff of one repository. */
export interface Change extends ShownDiff {
  workspace: Workspace;
  repo: Repo;
}

/** One for each worktree or, once the chat is archived, for each branch that was kept. */
export function changesOf(services: Services, chat: ChatRecord): Promise<Change[]> {
  return askingGit(conflict, async () => {
    const missing = await missingWorktree(services, ownWorkspaces(chat));
    if (missing) throw conflict(missing, { details: { reason: "worktree_missing" } });
    const changes: Change[] = [];
    for (const workspace of chat.workspaces) {
      const read = madePath(workspace) ? inWorktree : onBranch;
      const change = await read(services, workspace);
      if (change) changes.push(change);
    }
    return changes;
  });
}

async function inWorktree({ git }: Services, workspace: Workspace): Promise<Change> {
  const repo = git.at(workspace.path);
  const history = { baseSha: workspace.base_sha!, baseBranch: workspace.base_branch };
  return { ...await shownDiff(repo, history), workspace, repo };
}

async function onBranch(services: Services, workspace: Workspace): Promise<Change | undefined> {
  const { project_id, branch, base_branch, base_sha } = workspace;
  const repo = repoOf(services, workspace);
  const tip = base_sha && await branchCommit(repo, branch);
  // The name may have gone to a later task.
  if (!tip || services.store.tasks.branchOwner(project_id, branch)) return undefined;
  const { lines: [shared] } = await repo.run(["merge-base", tip, `refs/heads/${base_branch}`]);
  const start = shared && await isAncestor(repo, base_sha, shared) ? shared : base_sha;
  return { ...await diffOfFiles(repo, { start, from: start, kept: [] }, tip), workspace, repo };
}

/** Names the diffs of all repositories at once. For one, it is what its task's diff will be named. */
export function treeOfAll(changes: Change[]): string {
  return changes.map(({ tree }) => tree).join(",");
}

/** For one patch, whose paths are those of the chat's directory. */
export function stretchesOf(chat: ChatRecord, changes: Change[]): Stretch[] {
  return changes.map(({ repo, from, to, workspace }) => (
    { repo, from, to, folder: isNested(chat) ? basename(workspace.path) : undefined }
  ));
}

/** The tasks that have taken a chat's worktrees over, less any that are archived. */
export function successorsOf({ tasks }: Store, chat: ChatRecord): TaskRecord[] {
  return chat.workspaces.flatMap(({ project_id, branch }) =>
    tasks.branchOwner(project_id, branch) ?? []
  )
    .filter(({ source_chat_id }) => source_chat_id === chat.id);
}

/** The task whose diff stands for the chat's, if it works in a task's worktree or has become one. */
export function taskShowing(store: Store, chat: ChatRecord): number | null {
  const ids = successorsOf(store, chat).map(({ id }) => id);
  if (ids.length <= 1) return ids[0] ?? chat.linked_task_id ?? chat.handoff_task_id;
  throw conflict(`the work of chat ${chatRef(chat.id)} goes on as tasks ${ids.join(", ")}`, {
    details: { state: chat.state },
    hint: `See each with: vincent task diff ${ids[0]}`,
  });
}
