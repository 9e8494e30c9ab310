import { sha256 } from "../../disk/sha256.ts";
import type { Resources } from "../../engine/services.ts";
import { unsavedPaths } from "../../git/loss.ts";
import { branchRef, currentBranch, findCommit } from "../../git/refs.ts";
import type { ChatRecord } from "../../store/chats.ts";
import { installGuard } from "./guard/install.ts";
import { type Role, ROLE_VARIABLE } from "./guard/rules.ts";
import type { Inspection } from "./report.ts";
import { worktreesOf } from "./views.ts";

// How a subagent's turn differs from another chat's. Any other chat passes through untouched.

export function subagentTerms({ store, dirs }: Resources, chat: ChatRecord) {
  const subagent = store.subagents.get(chat.id);
  if (!subagent) return undefined;
  const role: Role = subagent.peer_of ? "peer" : "subagent";
  return {
    onInput: "deny",
    guard: installGuard(dirs),
    variables: { [ROLE_VARIABLE]: role },
  } as const;
}

/** Called before a turn. It gives what to call after it. */
export async function watchWorktrees(resources: Resources, chat: ChatRecord) {
  const isPeer = resources.store.subagents.get(chat.id)?.peer_of;
  const before = isPeer ? await gitFingerprint(resources, chat) : undefined;
  return async (): Promise<Inspection> => ({
    dirty: await isDirty(resources, chat),
    peerChangedGit: before !== undefined && before !== await gitFingerprint(resources, chat),
  });
}

/** A worktree that cannot be read counts, since it is not known to be clean. */
export async function isDirty({ store, git }: Resources, chat: ChatRecord): Promise<boolean> {
  if (!store.subagents.get(chat.id)) return false;
  const answers = worktreesOf(store, chat).map(({ path }) =>
    unsavedPaths(git.at(path)).then((paths) => paths.length > 0, () => true)
  );
  return (await Promise.all(answers)).includes(true);
}

/** Changes when HEAD, the branch or the index does, in any of the worktrees. */
async function gitFingerprint({ store, git }: Resources, chat: ChatRecord): Promise<string> {
  const states = worktreesOf(store, chat).map(({ path }) => {
    const checkout = git.at(path);
    return Promise.all([
      currentBranch(checkout),
      findCommit(checkout, "HEAD"),
      findCommit(checkout, branchRef(chat.workspaces[0].branch)),
      // Not the index file itself, which even `git status` rewrites.
      checkout.must(["ls-files", "--stage", "-z"]).then(({ text }) => sha256(text)),
    ]).catch(() => "unreadable");
  });
  return JSON.stringify(await Promise.all(states));
}
