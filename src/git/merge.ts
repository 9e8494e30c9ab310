import { join } from "node:path";
import { entryAt, textAt } from "../disk/lookup.ts";
import { removeTree } from "../disk/tree.ts";
import { type Change, changesBetween, undoPartialCheckout } from "./changes.ts";
import { type Content, fileContent, forEachLine } from "./content.ts";
import { gitError, listPaths } from "./errors.ts";
import { type Repo, type RunOptions, TIMEOUTS } from "./git.ts";
import { fallbackIdentity } from "./identity.ts";
import { gitDirOf } from "./progress.ts";
import { branchRef, findCommit, isAncestor } from "./refs.ts";
import { assertPresent, unmergedPaths } from "./status.ts";

type MergeOutcome = { kind: "merged" } | { kind: "conflict"; paths: string[] };

/**
 * In the git directory, holding the commit being merged, for as long as our `git merge` runs. Git
 * writes MERGE_HEAD only late, so this alone tells a killed merge's debris from somebody's work.
 */
const INTENT = "VINCENT_MERGE";

/** Each undoes a setting that would change what a merge makes, or whether it is made. */
export const MERGE_FLAGS = [
  "--no-ff",
  "--commit",
  "--no-squash",
  "--no-edit",
  "--no-log",
  "--no-autostash",
  "--no-verify-signatures",
  "--cleanup=strip",
];
const SLOW = { timeoutMs: TIMEOUTS.worktree };

export function laneMergeMessage(laneId: string, taskId: number): string {
  return `Merge lane '${laneId}' of task ${taskId}`;
}

export function parseLaneMergeMessage(subject: string) {
  const [, laneId, taskId] = /^Merge lane '(.+)' of task (\d+)$/.exec(subject) ?? [];
  return laneId ? { laneId, taskId: Number(taskId) } : undefined;
}

export async function isMerged(worktree: Repo, branch: string): Promise<boolean> {
  await assertPresent(worktree);
  return await isAncestor(worktree, branchRef(branch), "HEAD");
}

/** A conflict leaves the merge open. Any other failure undoes it, and throws. */
export async function mergeBranch(
  worktree: Repo,
  branch: string,
  message: string,
): Promise<MergeOutcome> {
  await assertPresent(worktree);
  const commit = await findCommit(worktree, branchRef(branch));
  if (!commit) throw gitError(`There is no branch "${branch}" to merge`, "Restore it, then retry");
  return await mergeCommit(worktree, { commit, name: branchRef(branch) }, message);
}

/** The same for any commit. Conflict markers call it by `name`. */
export async function mergeCommit(
  worktree: Repo,
  { commit, name = commit }: { commit: string; name?: string },
  message: string,
): Promise<MergeOutcome> {
  await assertReady(worktree);
  const options = await commitOptions(worktree);
  const intent = join(await gitDirOf(worktree), INTENT);

  await Deno.writeTextFile(intent, commit);
  try {
    const args = ["merge", ...MERGE_FLAGS, `--message=${message}`, name];
    const result = await worktree.run(args, options).catch(async (error) => {
      await abortMerge(worktree);
      throw error;
    });
    if (result.code === 0) return { kind: "merged" };
    const open = await openMerge(worktree);
    if (open?.unmerged.length) return { kind: "conflict", paths: open.unmerged };
    if (open) await worktree.must(["merge", "--abort"], SLOW);
    throw result.error();
  } finally {
    await removeTree(intent);
  }
}

export async function openMerge(
  worktree: Repo,
): Promise<{ commit: string; unmerged: string[] } | undefined> {
  await assertPresent(worktree);
  // Read as a file, since git would also accept a branch or tag of this name.
  const heads = await textAt(join(await gitDirOf(worktree), "MERGE_HEAD"));
  if (heads === undefined) return undefined;
  return { commit: heads.replace(/\n.*/s, ""), unmerged: await unmergedPaths(worktree) };
}

/**
 * Undoes a merge that is open, or one of ours that was killed midway, keeping unrelated edits.
 * With neither, it does nothing. No git process may still be at work in the worktree.
 */
export async function abortMerge(worktree: Repo): Promise<void> {
  const open = await openMerge(worktree);
  const dir = await gitDirOf(worktree);
  const killed = await textAt(join(dir, INTENT));
  if (!open && killed === undefined) return;

  await removeTree(join(dir, "index.lock"));
  const fork = killed && !open && await worktree.ask(["merge-base", "HEAD", killed]);
  const brought = fork ? await changesBetween(worktree, fork, killed) : [];
  if (open) await undoResolving(worktree, open.commit);
  else await undoBlending(worktree, brought);
  // A file that was merely touched would pass for an edit, and stop the reset.
  await worktree.run(["update-index", "-q", "--unmerged", "--refresh"], SLOW);
  await worktree.must(["reset", "--quiet", "--merge", "--no-recurse-submodules"], SLOW);
  if (fork) await undoPartialCheckout(worktree, brought);
  await removeTree(join(dir, INTENT));
}

/**
 * Git prints its report between writing the files and writing the index, so it dies just there if
 * the daemon is gone. A file that both sides changed is then like neither, but like AUTO_MERGE's.
 */
async function undoBlending(worktree: Repo, brought: Change[]): Promise<void> {
  const tree = await worktree.ask(["rev-parse", "--verify", "--quiet", "AUTO_MERGE^{tree}"]);
  if (!tree) return;
  const paths = new Set(brought.map(({ path }) => path));
  const written = await changesBetween(worktree, "HEAD", tree);
  await undoPartialCheckout(worktree, written.filter(({ path }) => paths.has(path)));
}

/**
 * A resolver's edit to a cleanly merged file would stop the reset, and whatever else it staged,
 * such as the task's own uncommitted work, the reset would destroy.
 */
async function undoResolving(worktree: Repo, commit: string): Promise<void> {
  const staged = async (filter: string) => {
    const args = ["--cached", "--name-only", "-z", `--diff-filter=${filter}`, "HEAD", "--"];
    return (await worktree.must(["diff-index", ...args])).entries;
  };
  const feed = async (paths: string[], args: string[]) => {
    const options = { ...SLOW, stdin: paths.join("\0"), env: { GIT_LITERAL_PATHSPECS: "1" } };
    if (paths.length > 0) await worktree.must(args, options);
  };
  const merging = new Set((await changesBetween(worktree, "HEAD", commit)).map(({ path }) => path));
  const unrelated = (await staged("AMDT")).filter((path) => !merging.has(path));
  await feed(unrelated, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"]);
  await feed(await staged("AMT"), ["checkout-index", "--force", "--index", "-z", "--stdin"]);
}

/** For git's patterns and ours. A row of equals signs proves nothing: it also underlines headings. */
export const CONFLICT_MARKER = "^(<{7,}|>{7,}) [^ \t\r\n]";

export async function countMarkers(content: Content): Promise<number> {
  const marker = new RegExp(CONFLICT_MARKER);
  let count = 0;
  await forEachLine(content, (line) => count += Number(marker.test(line)));
  return count;
}

export async function filesWithConflictMarkers(
  worktree: Repo,
  paths: readonly string[],
): Promise<string[]> {
  const marked: string[] = [];
  for (const path of paths) {
    const file = join(worktree.path, path);
    if (!(await entryAt(file))?.isFile) continue;
    if (await countMarkers(fileContent(file)) > 0) marked.push(path);
  }
  return marked;
}

/** A merge of `branch` into the commit `onto`. */
export interface MergePlan {
  branch: string;
  onto: string;
  message: string;
}

/** If that merge was committed, makes it open again, with the files and the index as they are. */
export async function uncommitMerge(worktree: Repo, plan: MergePlan): Promise<void> {
  const commit = await findCommit(worktree, branchRef(plan.branch));
  if (!commit || !await isAncestor(worktree, commit, "HEAD")) return;
  const dir = await gitDirOf(worktree);
  // HEAD moves last, so that whatever a crash cuts short is done again.
  await Deno.writeTextFile(join(dir, "MERGE_MSG"), `${plan.message}\n`);
  await Deno.writeTextFile(join(dir, "MERGE_MODE"), "no-ff");
  await Deno.writeTextFile(join(dir, "MERGE_HEAD"), `${commit}\n`);
  await worktree.must(["update-ref", "-m", "vincent: reopen the merge", "HEAD", plan.onto]);
}

/** Marks paths of the open merge as unmerged again, and leaves their files as they are. */
export async function reopenConflicts(worktree: Repo, paths: readonly string[]): Promise<void> {
  if (await openMerge(worktree)) {
    await worktree.run(["update-index", "--unresolve", ...paths], SLOW);
  }
}

/** Commits an open merge. If a hook rejects it, the merge and its resolution stay as they are. */
export async function concludeMerge(worktree: Repo, options: { stageAll: boolean }): Promise<void> {
  if (!await openMerge(worktree)) return;
  if (options.stageAll) await worktree.must(["add", "--all", "--sparse"], SLOW);
  await worktree.must(["commit", "--no-edit", "--cleanup=strip"], await commitOptions(worktree));
}

/** Git would refuse these too, but undoing its attempt would then take the user's work along. */
async function assertReady(worktree: Repo): Promise<void> {
  if (await openMerge(worktree)) {
    throw gitError(`A merge is already open in ${worktree.path}`, "Commit or abort it, then retry");
  }
  const staged = await worktree.must(["diff-index", "--cached", "--name-only", "-z", "HEAD", "--"]);
  if (staged.entries.length === 0) return;
  throw gitError(
    `Cannot merge while ${worktree.path} has staged changes: ${listPaths(staged.entries)}`,
    "Commit or unstage them, then retry",
  );
}

async function commitOptions(worktree: Repo): Promise<RunOptions> {
  // rerere could settle a conflict unseen, from a resolution recorded in some other worktree.
  const config = { "core.commentChar": "#", "rerere.enabled": "false" };
  return { ...SLOW, config: { ...config, ...await fallbackIdentity(worktree) } };
}
