// The worktrees that a chat works in. A linked chat and a peer have none of their own.
import { basename, dirname } from "node:path";
import { shellWord } from "../base/text.ts";
import { entryAt } from "../disk/lookup.ts";
import { namesIn } from "../disk/tree.ts";
import type { Services } from "../engine/services.ts";
import { listPaths, RepositoryError } from "../git/errors.ts";
import { execute, type Job, openingIn } from "../runs/execute.ts";
import { sweep } from "../runs/recovery.ts";
import { runScript, scriptReport } from "../runs/script.ts";
import type { ChatRecord } from "../store/chats.ts";
import type { Store } from "../store/store.ts";
import { madePath, type Workspace } from "../store/workspaces.ts";
import { hasEnded } from "../task/chat-states.ts";
import { hostWorkplace, type Workplace } from "../workspaces/place/workplace.ts";
import { makeReady, type Runner, tearDown } from "../workspaces/ready/ready.ts";
import { removeFolder } from "../workspaces/remove.ts";
import { chatFolder, repoOf } from "../workspaces/workspace.ts";

/** Whether they lie side by side in the chat's directory, as those of several repositories do. */
export function isNested({ id, workspaces }: ChatRecord): boolean {
  return basename(dirname(workspaces[0].path)) === chatFolder(id);
}

/** Follows the removal of its worktrees, which leaves the directory that held several. */
export async function removeNest({ log }: Services, chat: ChatRecord): Promise<void> {
  if (!isNested(chat)) return;
  await removeFolder(log, dirname(dirname(chat.workspaces[0].path)), chatFolder(chat.id));
}

/** Where the agent of a chat with worktrees of its own works. */
export function directoryOf(chat: ChatRecord): string | null {
  const path = madePath(chat.workspaces[0]);
  return path && isNested(chat) ? dirname(path) : path;
}

export function ownWorkspaces({ workspaces }: ChatRecord): Workspace[] {
  return workspaces.filter(madePath);
}

/** The chat whose directory this one works in: itself, or an open peer's owner. */
export function hostOf(store: Store, chat: ChatRecord): ChatRecord {
  const owner = hasEnded(chat.state) ? null : store.subagents.get(chat.id)?.peer_of;
  return (owner && store.chats.get(owner)) || chat;
}

/** Stores a chat that works in the worktree of another. Its own record only names the branch. */
export function insertGuestChat(
  { chats, workspaces }: Store,
  values: Partial<ChatRecord>,
  names: Pick<Workspace, "branch" | "base_branch"> & Partial<Workspace>,
): ChatRecord {
  const now = Date.now();
  const { id, project_id } = chats.insert({
    ...values,
    state: "idle",
    created_at: now,
    updated_at: now,
  });
  const folder = `worktrees/${chatFolder(id)}`;
  workspaces.insert({ ...names, kind: "chat", project_id, chat_id: id, folder });
  return chats.get(id)!;
}

/** Throws if the directory has files beside its worktrees, which no repository would keep. */
export async function assertNothingLoose(
  chat: ChatRecord,
  hint = "Move them away, or discard them with --force",
): Promise<void> {
  const root = directoryOf(chat);
  if (!root || !isNested(chat)) return;
  const loose = (await namesIn(root))
    .filter((name) => !chat.workspaces.some(({ path }) => basename(path) === name));
  if (loose.length === 0) return;
  throw new RepositoryError(
    "worktree_dirty",
    `${root} has files that are in no repository: ${listPaths(loose)}`,
    hint,
  );
}

/** Says how to put it back, if one of these worktrees is gone. */
export async function missingWorktree(services: Services, workspaces: Workspace[]) {
  for (const workspace of workspaces) {
    const { path, branch } = workspace;
    if (await entryAt(path)) continue;
    const checkout = repoOf(services, workspace).path;
    const fix = ["git", "-C", checkout, "worktree", "add", "--force", path, branch].map(shellWord);
    return `The chat's worktree, ${path}, is gone.\nPut it back with: ${fix.join(" ")}`;
  }
}

/** At the start of every turn, and as part of it. Says why, if one cannot be made ready. */
export async function prepareWorktrees(services: Services, chat: ChatRecord, job: Job) {
  for (const workspace of ownWorkspaces(chat)) {
    const run = runnerIn(job, hostWorkplace(services, workspace));
    const failure = await makeReady(services, subjectOf(services, workspace, job.signal), run);
    if (failure) return failure;
  }
}

/** Runs the project's commands as part of a turn. */
export function runnerIn(job: Job, workplace: Workplace): Runner {
  return async (name, script, timeoutMs) => {
    const { failure } = await runScript(job, workplace, { name, script, timeoutMs });
    job.signal.throwIfAborted();
    return failure;
  };
}

/** By workspace id, those that ran a teardown. */
export async function tearDownWorktrees(services: Services, chat: ChatRecord, signal: AbortSignal) {
  const torn = new Map<number, { warning?: string }>();
  for (const workspace of ownWorkspaces(chat)) {
    const run = teardownRunner(services, workspace, signal);
    const outcome = await tearDown(services, subjectOf(services, workspace, signal), run);
    if (outcome) torn.set(workspace.id, outcome);
  }
  return torn;
}

function teardownRunner(services: Services, workspace: Workspace, signal: AbortSignal): Runner {
  const { store } = services;
  const chat_id = workspace.chat_id!;
  return async (name, script, timeoutMs) => {
    const workplace = hostWorkplace(services, workspace);
    const run = store.runs.insert({
      ...{ ...openingIn(workplace), kind: name, chat_id, step_type: "command" },
      attempt: store.runs.ofChat(chat_id, name).length + 1,
      transcript: `${chatFolder(chat_id)}/teardown.jsonl`,
    });
    const body = (job: Job) =>
      runScript(job, workplace, { name, script, timeoutMs }).then(scriptReport);
    const variables = { VINCENT_CHAT_ID: String(chat_id) };
    const { failure_detail } = await execute(services, run, { signal, variables }, body);
    await sweep(store, [run]);
    signal.throwIfAborted();
    return failure_detail ?? undefined;
  };
}

function subjectOf({ git }: Services, workspace: Workspace, signal: AbortSignal) {
  return { workspace, base: workspace.base_branch, worktree: git.at(workspace.path), signal };
}

/** Those of a linked or handed-off chat are a task's, and only named by the chat. */
export function ownsBranch({ linked_task_id, handoff_task_id }: ChatRecord): boolean {
  return linked_task_id === null && handoff_task_id === null;
}
