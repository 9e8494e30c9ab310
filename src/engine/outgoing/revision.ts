import { WorkRefused } from "./errors.ts";
import { changesBetween } from "../../git/changes.ts";
import { gitError, listPaths } from "../../git/errors.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import { type Repo, TIMEOUTS } from "../../git/git.ts";
import { fallbackIdentity } from "../../git/identity.ts";
import { commitTree, treeWith } from "../../git/landing/commit.ts";
import { concludeMerge, filesWithConflictMarkers, openMerge } from "../../git/merge.ts";
import { findCommit } from "../../git/refs.ts";

const SLOW = { timeoutMs: TIMEOUTS.worktree };

interface Revised {
  /** The tree of the files as the revision found them. */
  before: string;
  message: string;
  /** Allows a commit on `head` of the work that was uncommitted in `before`. */
  earlier?: { head: string; message: string };
  /** Runs the pre-commit hook on a tree, where the task's steps run. Throws `WorkRefused`. */
  passHook(tree: string): Promise<void>;
  /** Whether git on the host leaves the hooks out, as it does for a task in a container. */
  isUnhooked: boolean;
}

/** Commits the files that a revision changed, or the whole of a merge that it left open. */
export async function commitRevision(worktree: Repo, revised: Revised, signal: AbortSignal) {
  const merge = await openMerge(worktree);
  if (merge) return await commitMerge(worktree, merge.unmerged);
  const now = await filesAsTree(worktree);
  // Nothing refers to that tree, so git prunes it if a revision stays blocked for weeks.
  const isPruned = (await worktree.run(["cat-file", "-e", revised.before])).code !== 0;
  const own = isPruned ? undefined : await pathsBetween(worktree, revised.before, now);
  signal.throwIfAborted();
  const isApart = own && await commitEarlierWork(worktree, revised, own);
  const changes = (await changesBetween(worktree, "HEAD", now))
    .filter(({ path }) => !isApart || own.has(path));
  if (changes.length === 0) return;
  if (revised.isUnhooked) await revised.passHook(await treeWith(worktree, "HEAD", changes));
  await commitPaths(worktree, changes.map(({ path }) => path), revised.message, signal);
}

async function pathsBetween(worktree: Repo, from: string, to: string): Promise<Set<string>> {
  return new Set((await changesBetween(worktree, from, to)).map(({ path }) => path));
}

async function commitMerge(worktree: Repo, unmerged: string[]): Promise<void> {
  const marked = await filesWithConflictMarkers(worktree, unmerged);
  if (marked.length === 0) return await concludeMerge(worktree, { stageAll: true });
  throw gitError(
    `The merge that is open in ${worktree.path} has conflict markers in: ${listPaths(marked)}`,
    "Resolve them, or abort the merge",
  );
}

/**
 * Where the revision changed files that held uncommitted work, its commit would take part of that
 * work along, such as half of a rename, and be a state that no check has seen. False if the hook
 * refuses that work, perhaps for what the revision has fixed: the two then make one commit.
 */
async function commitEarlierWork(worktree: Repo, revised: Revised, own: Set<string>) {
  const { before, earlier } = revised;
  if (!earlier || await findCommit(worktree, "HEAD") !== earlier.head) return true;
  const { head, message } = earlier;
  if (own.isDisjointFrom(await pathsBetween(worktree, head, before))) return true;
  try {
    await revised.passHook(before);
  } catch (error) {
    if (error instanceof WorkRefused) return false;
    throw error;
  }
  await commitTree(worktree, head, before, message);
  return true;
}

async function commitPaths(
  worktree: Repo,
  paths: string[],
  message: string,
  signal: AbortSignal,
) {
  signal.throwIfAborted();
  const stdin = paths.map((path) => `${path}\0`).join("");
  const stage = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  await worktree.must(stage, { ...SLOW, stdin });
  const literal = paths.map((path) => `:(literal)${path}\0`).join("");
  const only = ["--only", "--pathspec-from-file=-", "--pathspec-file-nul"];
  await worktree.must(["commit", "--cleanup=whitespace", `--message=${message}`, ...only], {
    ...SLOW,
    stdin: literal,
    config: await fallbackIdentity(worktree),
    signal,
  });
}
