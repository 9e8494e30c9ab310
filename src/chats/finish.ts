import { chatRef } from "../base/chat-id.ts";
import { type ArchiveOptions, archiveRefusal } from "../engine/actions/archive.ts";
import { closeChat, moveChat } from "../engine/chat-transition.ts";
import type { Engine } from "../engine/engine.ts";
import { askingGit } from "../engine/lookup.ts";
import { assertRemovable } from "../git/loss.ts";
import { refuseIfHalted } from "../runs/clock.ts";
import type { ChatRecord } from "../store/chats.ts";
import {
  type BranchRemoval,
  dropBranch,
  markRemoved,
  removeChatTranscripts,
  removeFiles,
} from "../workspaces/remove.ts";
import { repoOf } from "../workspaces/workspace.ts";
import type { Chats } from "./chats.ts";
import { assertNoOpenPeer } from "./delegation/refusals.ts";
import { chatFor, ownedByTask, requireChat } from "./lookup.ts";
import { sweepChat } from "./work.ts";
import {
  assertNothingLoose,
  ownsBranch,
  ownWorkspaces,
  removeNest,
  tearDownWorktrees,
} from "./worktrees.ts";

// The ways in which a chat ends, but for a hand-off.

/** Resolves once the processes of the chat's turns are gone. */
export async function close({ engine, work }: Chats, id: number): Promise<ChatRecord> {
  const { store } = engine;
  const closed = closeChat(store, chatFor(store, id, "close").id);
  await work.quiet(id);
  return closed;
}

/** Removes a free chat's worktree, and its branch if that holds no commit. */
export function archiveChat(chats: Chats, id: number, options: ArchiveOptions) {
  return chats.lock.run(id, () => archiveLocked(chats, id, { ...options, keepBranch: false }));
}

/** As `archiveChat`, for a caller that holds the chat's lock. */
export function archiveLocked(
  chats: Chats,
  id: number,
  { force = false, deleteBranch, keepBranch }: ArchiveOptions & { keepBranch: boolean },
) {
  const { engine, work } = chats;
  const { store, config } = engine;
  return askingGit(archiveRefusal, async () => {
    const open = chatFor(store, id, "archive");
    assertNoOpenPeer(store, id, "archive");
    const workspaces = ownWorkspaces(open);
    if (!force) {
      await assertNothingLoose(open);
      for (const each of workspaces) await assertRemovable(repoOf(engine, each), each.path);
    }
    await sweepChat(store, id);
    const torn = await work.run(open, (signal) => tearDownWorktrees(engine, open, signal))
      .catch(refuseIfHalted);
    const warnings = [...torn.values()].flatMap(({ warning }) => warning ?? []);
    for (const each of workspaces) {
      await removeFiles(engine, each, { force: force || torn.has(each.id) });
    }
    await removeNest(engine, open);
    const chat = store.transaction(() => {
      for (const each of workspaces) markRemoved(store, each);
      return moveChat(store, open, "archived");
    });
    if (keepBranch || !(deleteBranch || config().delete_empty_branch_on_archive)) {
      return { chat, warnings };
    }
    const remote = config().delete_remote_branch_on_archive;
    const merged = deleteBranch ? {} : undefined;
    return { chat, warnings, branch: await dropBranches(engine, chat, { remote, merged }) };
  }).finally(() => engine.environments.release({ chat_id: id }));
}

/** Of several repositories' outcomes, gives one that leaves the branch somewhere. */
async function dropBranches(engine: Engine, chat: ChatRecord, options: BranchRemoval) {
  if (!ownsBranch(chat)) return undefined;
  const outcomes = await Promise.all(
    chat.workspaces.map((workspace) => dropBranch(engine, workspace, options)),
  );
  return outcomes.find((outcome) => outcome?.result === "has_commits") ??
    outcomes.find((outcome) => outcome?.result === "error") ?? outcomes[0];
}

/** Removes an ended chat for good. Its events stay, and so does any branch that is not merged. */
export function deleteChat(chats: Chats, id: number, withBranch: boolean) {
  return chats.lock.run(id, () => deleteLocked(chats, id, withBranch));
}

/** Its row goes last, so that deleting it again finishes what a crash has cut short. */
async function deleteLocked({ engine, work }: Chats, id: number, withBranch: boolean) {
  const { store } = engine;
  const { linked_task_id: taskId } = requireChat(store, id);
  if (withBranch && taskId !== null) {
    throw ownedByTask(
      `cannot delete the branch of chat ${chatRef(id)}`,
      taskId,
      "Leave out --branch.",
    );
  }
  chatFor(store, id, "delete");
  await work.quiet(id);
  const chat = chatFor(store, id, "delete");
  await removeChatTranscripts(engine, id);
  const branch = withBranch ? await dropBranches(engine, chat, { merged: {} }) : undefined;
  store.transaction(() => {
    const { project_id, title } = requireChat(store, id);
    store.chats.delete(id);
    store.erasure.begin();
    store.events.append("chat.deleted", { id, title }, { project_id });
  });
  return branch;
}
