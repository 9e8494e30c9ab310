import { changesBetween } from "../../git/changes.ts";
import { gitError, listPaths } from "../../git/errors.ts";
import { filesAsTree } from "../../git/files-tree.ts";
import { NO_HOOKS, type Repo, TIMEOUTS } from "../../git/git.ts";
import { fallbackIdentity } from "../../git/identity.ts";
import { makeCommit } from "../../git/landing/commit.ts";
import { concludeMerge, filesWithConflictMarkers, openMerge } from "../../git/merge.ts";
import { findCommit } from "../../git/refs.ts";

const SLOW = { timeoutMs: TIMEOUTS.worktree };

interface Revised {
  /** The tree of the files as the revision found them. */
  before: string;
  message: string;
  /** Allows a commit on `head` of the work that was uncommitted in `before`. */
  earlier?: { head: string; message: string };
}

/** Commits the files that a revision changed, or the whole of a merge that it left open. */
export async function commitRevision(worktree: Repo, revised: Revised, signal: AbortSignal) {
  const merge = await openMerge(worktree);
  if (merge) return await commitMerge(worktree, merge.unmerged);
  const { before, message } = revised;
  const now = await filesAsTree(worktree);
  const uncommitted = () => pathsBetween(worktree, "HEAD", now);
  // Nothing refers to that tree, so git prunes it if a revision stays blocked for weeks.
  if ((await worktree.run(["cat-file", "-e", before])).code !== 0) {
    return await commitPaths(worktree, await uncommitted(), message, signal);
  }
  const own = await pathsBetween(worktree, before, now);
  signal.throwIfAborted();
  await commitEarlierWork(worktree, revised, own);
  await commitPaths(worktree, own.intersection(await uncommitted()), message, signal);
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
 * work along, such as half of a rename, and be a state that no check has seen.
 */
async function commitEarlierWork(worktree: Repo, { before, earlier }: Revised, own: Set<string>) {
  if (!earlier || await findCommit(worktree, "HEAD") !== earlier.head) return;
  const { head, message } = earlier;
  if (own.isDisjointFrom(await pathsBetween(worktree, head, before))) return;
  const commit = await makeCommit(worktree, { tree: before, parents: [head], message });
  // Named so in the reflog, from which the diff tells the task's own commits from its base's.
  const env = { GIT_REFLOG_ACTION: "commit" };
  await worktree.must(["reset", "--quiet", commit, "--"], { ...SLOW, env, config: NO_HOOKS });
}

async function commitPaths(
  worktree: Repo,
  paths: Set<string>,
  message: string,
  signal: AbortSignal,
) {
  if (paths.size === 0) return;
  signal.throwIfAborted();
  const stdin = [...paths].map((path) => `${path}\0`).join("");
  const stage = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  await worktree.must(stage, { ...SLOW, stdin });
  const literal = [...paths].map((path) => `:(literal)${path}\0`).join("");
  const only = ["--only", "--pathspec-from-file=-", "--pathspec-file-nul"];
  await worktree.must(["commit", "--cleanup=whitespace", `--message=${message}`, ...only], {
    ...SLOW,
    stdin: literal,
    config: await fallbackIdentity(worktree),
    signal,
  });
}
