import { paths } from "../config/dirs.ts";
import { archiveRefusal } from "../engine/actions/archive.ts";
import {
  chatFolder,
  dropChatBranch,
  removeChatTranscripts,
} from "../engine/actions/chat-remains.ts";
import { removeFolder, retireWorktree } from "../engine/actions/remains.ts";
import { closeChat, moveChat } from "../engine/chat-transition.ts";
import type { Engine } from "../engine/engine.ts";
import { askingGit } from "../engine/lookup.ts";
import { assertRemovable } from "../git/loss.ts";
import type { ChatRecord } from "../store/chats/chats.ts";
import type { Chats } from "./chats.ts";
import { assertNothingLoose, checkoutsOf } from "./checkouts.ts";
import { assertNoOpenPeer } from "./delegation/refusals.ts";
import { chatFor, ownedByTask, requireChat } from "./lookup.ts";
import { sweepChat } from "./work.ts";
import { tearDownWorktrees } from "./worktrees.ts";

// The ways in which a chat ends, but for a hand-off.

/** Resolves once the processes of the chat's turns are gone. */
export async function close({ engine, work }: Chats, id: number): Promise<ChatRecord> {
  const { store } = engine;
  const closed = closeChat(store, chatFor(store, id, "close").id);
  await work.quiet(id);
  return closed;
}

/** Removes a free chat's worktree, and its branch if that holds no commit. */
export function archiveChat(chats: Chats, id: number, force: boolean) {
  return chats.lock.run(id, () => archiveLocked(chats, id, { force, keepBranch: false }));
}

/** As `archiveChat`, for a caller that holds the chat's lock. */
export function archiveLocked(
  chats: Chats,
  id: number,
  { force, keepBranch }: { force: boolean; keepBranch: boolean },
) {
  const { engine } = chats;
  const { store, git, dirs, config, repoLock, log } = engine;
  return askingGit(archiveRefusal, async () => {
    const open = chatFor(store, id, "archive");
    assertNoOpenPeer(store, id, "archive");
    // A peer has none.
    const checkouts = open.worktree_path ? checkoutsOf(store, open) : [];
    if (!force) {
      await assertNothingLoose(open);
      for (const { project, chat } of checkouts) {
        await assertRemovable(git.at(project.path), chat.worktree_path!);
      }
    }
    await sweepChat(store, id);
    const torn = await tearDownWorktrees(chats, open);
    const warnings = [...torn.values()].flatMap(({ warning }) => warning ?? []);
    for (const { project, chat } of checkouts) {
      const path = chat.worktree_path!;
      const forced = force || torn.has(path);
      await repoLock.run(
        project.id,
        () => retireWorktree(engine, git.at(project.path), path, forced),
      );
    }
    if (open.checkouts) await removeFolder(log, paths(dirs).worktrees, chatFolder(id));
    const chat = moveChat(store, open, "archived", { worktree_path: null });
    if (keepBranch || !config().delete_empty_branch_on_archive) return { chat, warnings };
    const remote = config().delete_remote_branch_on_archive;
    return { chat, warnings, branch: await dropBranches(engine, chat, remote) };
  });
}

/** Of several repositories' outcomes, gives one that leaves the branch somewhere. */
async function dropBranches(engine: Engine, whole: ChatRecord, remote = false) {
  const { store, git, repoLock } = engine;
  const outcomes = await Promise.all(
    checkoutsOf(store, whole).map(({ project, chat }) =>
      repoLock.run(project.id, () => dropChatBranch(engine, git.at(project.path), chat, remote))
    ),
  );
  return outcomes.find((outcome) => outcome?.result === "has_commits") ??
    outcomes.find((outcome) => outcome?.result === "error") ?? outcomes[0];
}

/** Removes an ended chat for good. Its events stay, and so does any branch with a commit. */
export async function deleteChat({ engine, work }: Chats, id: number, withBranch: boolean) {
  const { store } = engine;
  const { linked_task_id: taskId } = requireChat(store, id);
  if (withBranch && taskId !== null) {
    throw ownedByTask(`cannot delete the branch of chat ${id}`, taskId, "Leave out --branch.");
  }
  chatFor(store, id, "delete");
  await work.quiet(id);
  const chat = chatFor(store, id, "delete");
  const { project_id, title } = chat;
  store.transaction(() => {
    store.chats.delete(id);
    store.events.append("chat.deleted", { id, title }, { project_id });
  });
  await removeChatTranscripts(engine, id);
  if (withBranch) return await dropBranches(engine, chat);
}
