import type { Repo } from "./git.ts";
import { openMerge } from "./merge.ts";
import { findBranch, findCommit, isAncestor } from "./refs.ts";
import { applyChange } from "./apply-change.ts";
import { makeScaffold } from "./landing/commit.ts";
import { hasAllOf } from "./objects.ts";

export interface Origin {
  baseSha: string;
  baseBranch: string;
  /** Commits that may stand in place of `baseSha`, oldest first. */
  starts?: readonly string[];
  /** The task's branch as a full ref, to ask about it from a checkout that is not its own. */
  head?: string;
}

/** Reflog entries that record the making of a commit, as against moving to one. */
const MADE_HERE = /^(\w+) (?:commit|cherry-pick|revert|am\b|.*\((?:pick|continue)\)|.*Merge made)/;

/**
 * The commit that a task's work is measured from: where it started, or the later point of its base
 * (local or upstream) that it has since merged, is merging or has been rebased on.
 */
export async function diffBase(worktree: Repo, origin: Origin): Promise<string> {
  const base = await findBranch(worktree, origin.baseBranch);
  const upstream = base?.upstream && await findCommit(worktree, base.upstream.tracking);
  let point = await newestStart(worktree, origin);
  for (const tip of new Set([base?.commit, upstream])) {
    if (!tip || tip === point) continue;
    const later = await latestTakenFrom(worktree, origin, tip, point);
    if (!later) continue;
    if (await supersedes(worktree, origin, later, point)) point = later;
    else if (origin.starts?.length) point = await joined(worktree, point, later);
  }
  return point;
}

/** Asked of the branch, which a rewind, a reset or an aborted merge may have taken back. */
async function newestStart(worktree: Repo, origin: Origin): Promise<string> {
  const { baseSha, starts = [] } = origin;
  const heads = starts.length > 0 ? await headsOf(worktree, origin) : [];
  for (const start of starts.toReversed()) {
    if (!await findCommit(worktree, start)) continue;
    for (const head of heads) {
      if (await hasAllOf(worktree, head, start)) return start;
    }
  }
  return baseSha;
}

/** The task's newest commit, and any that it is merging. */
async function headsOf(worktree: Repo, { head }: Origin): Promise<string[]> {
  if (head) return [head];
  const merge = await openMerge(worktree);
  return merge ? ["HEAD", merge.commit] : ["HEAD"];
}

/**
 * A start that the base does not have, with what the task has merged of the base since. A conflict
 * leaves `start`: the base's work may then pass for the task's, but none is hidden.
 */
async function joined(worktree: Repo, start: string, later: string): Promise<string> {
  const fork = await worktree.ask(["merge-base", start, later]);
  const tree = fork && await applyChange(worktree, later, { from: fork, to: start });
  return tree ? await makeScaffold(worktree, tree, [start, later], "What a task builds on") : start;
}

/**
 * The newest commit on the base's own line that the task has taken in. A plain merge base would
 * not do: once the base has merged the task, that is the task's own tip, and its diff is empty.
 */
async function latestTakenFrom(worktree: Repo, origin: Origin, tip: string, since: string) {
  const heads = await headsOf(worktree, origin);
  const [line, history] = await Promise.all([
    worktree.must(["rev-list", "--first-parent", "--reverse", tip, `^${since}`, "--"]),
    worktree.must(["rev-list", ...heads, `^${since}`, "--"]),
  ]);
  const ours = new Set(history.lines);
  const shared = line.lines.filter((commit) => ours.has(commit));
  if (shared.length === 0) return undefined;
  // A base that was fast-forwarded to the task has the task's commits on its own line.
  const made = await commitsMadeIn(worktree, origin.head);
  return shared.findLast((commit) => !made.has(commit));
}

/** The newest commit in the worktree's history that was not made there. */
export async function newestTakenIn(worktree: Repo): Promise<string | undefined> {
  const made = await commitsMadeIn(worktree);
  const newest = ["--date-order", `--max-count=${made.size + 1}`];
  // This fails on a branch with no commit yet, which has taken nothing in.
  const { lines } = await worktree.run(["rev-list", ...newest, "HEAD", "--"]);
  return lines.find((commit) => !made.has(commit));
}

async function commitsMadeIn(worktree: Repo, head = "HEAD"): Promise<Set<string | undefined>> {
  const { lines } = await worktree.run(
    ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", head, "--"],
  );
  return new Set(lines.map((line) => MADE_HERE.exec(line)?.[1]));
}

/** The second case is a task rebased on a base whose history was rewritten. */
async function supersedes(worktree: Repo, { head = "HEAD" }: Origin, later: string, point: string) {
  return await isAncestor(worktree, point, later) || !await isAncestor(worktree, point, head);
}
