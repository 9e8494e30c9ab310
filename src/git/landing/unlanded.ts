// Which of a task's work its base has already, and so where what is still to land begins.
import { applyChange, type Comparison, reversed } from "../apply-change.ts";
import { diffBase, type Origin } from "../diff-base.ts";
import type { Repo } from "../git.ts";
import { commitsBeyond } from "../objects.ts";
import { findBranch, findCommit, isAncestor } from "../refs.ts";
import { isOnBase } from "./merged.ts";
import { isUndone } from "./undone.ts";

/** The base went from `onto` to `to`, by taking in the task's commit `tip`. */
export interface Arrival {
  onto: string;
  to: string;
  tip: string;
  /** The task's `diffBase` at the time. */
  start?: string;
  /** The files and folders that were left with the task. */
  excluded?: readonly string[];
}

export interface History extends Origin {
  /** The task's landings, oldest first. */
  moves?: readonly Arrival[];
}

export interface Unlanded {
  /** The task's `diffBase`. */
  start: string;
  /** A commit or tree: `start`, with the task's work that the base has. */
  from: string;
  /** The arrivals whose work the base still has, oldest first. */
  kept: Arrival[];
}

export async function findUnlanded(worktree: Repo, history: History): Promise<Unlanded> {
  const [start, base] = await Promise.all([
    diffBase(worktree, history),
    newestTip(worktree, history.baseBranch),
  ]);
  if (!base) return { start, from: start, kept: [] };
  const kept: Arrival[] = [];
  const undone: Comparison[] = [];
  const arrivals = await arrivalsOf(worktree, history, start, base);
  for (const arrival of arrivals) {
    const fate = await fateOf(worktree, arrival, base);
    if (fate === "kept") kept.push(arrival);
    if (fate === "undone") undone.push({ from: arrival.onto, to: arrival.to });
  }
  undone.push(...await revertedParts(worktree, kept, base));
  // A conflict falls back on `start`: work may then be shown twice, but none is hidden.
  let from = await startWith(worktree, start, kept.at(-1)) ?? start;
  for (const change of undone.reverse()) {
    from = await applyChange(worktree, from, reversed(change)) ?? start;
  }
  return { start, from, kept };
}

/** A base can be reset past a landing or have it reverted, and a pull can rebase one. */
export async function fateOf(repo: Repo, { onto, to }: Arrival, base: string) {
  const change = { from: onto, to };
  if (!await isAncestor(repo, to, base)) {
    return await isOnBase(repo, base, change) ? "kept" : "dropped";
  }
  return await isUndone(repo, base, change, to) ? "undone" : "kept";
}

/** What arrivals put on the base, as one change. It leaves out one that others have built over. */
export async function arrivedChange(repo: Repo, arrivals: readonly Arrival[]): Promise<Comparison> {
  let { onto: from, to } = arrivals.at(-1)!;
  for (const earlier of arrivals.slice(0, -1).reverse()) {
    from = await applyChange(repo, from, { from: earlier.to, to: earlier.onto }) ?? from;
  }
  return { from, to };
}

/** What a landing would build on: the base, or its upstream if it is merely behind that. */
export async function newestTip(repo: Repo, name: string): Promise<string | undefined> {
  const base = await findBranch(repo, name);
  const upstream = base?.upstream && await findCommit(repo, base.upstream.tracking);
  if (!base || !upstream || upstream === base.commit) return base?.commit;
  return await isAncestor(repo, base.commit, upstream) ? upstream : base.commit;
}

/** The landings that git still has, then any merge of the task that somebody else has made. */
async function arrivalsOf(worktree: Repo, history: History, start: string, base: string) {
  const { moves = [], head = "HEAD" } = history;
  const arrivals: Arrival[] = [];
  for (const move of moves) {
    if (await findCommit(worktree, move.to) && await findCommit(worktree, move.tip)) {
      arrivals.push(move);
    }
  }
  const shared = base !== start && (await worktree.run(["merge-base", head, base])).text;
  if (!shared || shared === start || !await isAncestor(worktree, start, shared)) return arrivals;
  const tips = arrivals.map(({ tip }) => tip);
  if ((await commitsBeyond(worktree, [shared], tips)).length === 0) return arrivals;
  return [...arrivals, { start, onto: start, to: shared, tip: shared }];
}

/** The landed commits that `git revert` has taken back since the last arrival, oldest first. */
async function revertedParts(repo: Repo, kept: Arrival[], base: string): Promise<Comparison[]> {
  const last = kept.at(-1);
  if (!last) return [];
  const flags = ["--grep=This reverts commit", "--format=%B%x00"];
  const { entries } = await repo.must(["rev-list", ...flags, base, `^${last.to}`, "--"]);
  const reverts = entries.flatMap((entry) => {
    const [, by = ""] = /commit (\w+)/.exec(entry) ?? [];
    return [...entry.matchAll(/This reverts commit (\w{7,})/g)].map(([, of = ""]) => ({ by, of }));
  });
  if (reverts.length === 0) return [];
  const isReverted = (commit: string): boolean =>
    reverts.some(({ by, of }) => commit.startsWith(of) && !isReverted(by));
  const parts = [];
  for (const { onto, to } of kept) {
    const commits = (await commitsBeyond(repo, [to], [onto])).reverse().filter(isReverted);
    parts.push(...commits.map((commit) => ({ from: `${commit}^`, to: commit })));
  }
  return parts;
}

/** In the task's own version of that work, which a resolver may have changed on its way. */
async function startWith(repo: Repo, start: string, last: Arrival | undefined) {
  if (!last || await isAncestor(repo, last.to, start)) return start;
  const then = last.start ?? start;
  if (then === start) return last.tip;
  if (!await findCommit(repo, then)) return undefined;
  return await applyChange(repo, last.tip, { from: then, to: start });
}
