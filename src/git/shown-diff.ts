import type { Comparison } from "./apply-change.ts";
import { changesBetween } from "./changes.ts";
import { filesAsTree } from "./files-tree.ts";
import type { Repo } from "./git.ts";
import { treeWith } from "./landing/commit.ts";
import { arrivedChange, findUnlanded, type History, type Unlanded } from "./landing/unlanded.ts";
import { treeOf } from "./refs.ts";

/** A task's diff at one moment. Its patch, its quotes and its landing are all taken from this. */
export interface ShownDiff extends Comparison, Pick<Unlanded, "start"> {
  /**
   * Names it: a tree that holds both sides. The files alone would not do, since
   * `git merge -s ours` changes a diff and no file.
   */
  tree: string;
  /** Nothing is left to land, so this is what has. */
  hasLanded: boolean;
}

export async function shownDiff(worktree: Repo, history: History): Promise<ShownDiff> {
  const files = await filesAsTree(worktree);
  return await diffOfFiles(worktree, await findUnlanded(worktree, history), files);
}

/** What is still to land or, once that is nothing, what has landed. */
export async function diffOfFiles(
  repo: Repo,
  { start, from: landed, kept }: Unlanded,
  files: string,
): Promise<ShownDiff> {
  const hasLanded = kept.length > 0 && await treeOf(repo, landed) === files;
  const change = hasLanded ? await arrivedChange(repo, kept) : { from: landed, to: files };
  const [from, to] = await Promise.all([treeOf(repo, change.from), treeOf(repo, change.to)]);
  const stdin = `040000 tree ${to}\tnew\n040000 tree ${from}\told\n`;
  return { start, from, to, hasLanded, tree: (await repo.must(["mktree"], { stdin })).text };
}

/**
 * The files of the earlier diff named `seen`, with what has since come from the base to files that
 * neither diff touches. Undefined once git has pruned it.
 */
export async function treeSeenBefore(repo: Repo, shown: ShownDiff, seen: string) {
  const { code, lines: [was = "", files = ""] } = await repo.run([
    "rev-parse",
    `${seen}:old`,
    `${seen}:new`,
  ]);
  if (code !== 0) return undefined;
  const own = [
    ...await changesBetween(repo, was, files),
    ...await changesBetween(repo, shown.from, shown.to),
  ];
  const touched = new Set(own.map(({ path }) => path));
  const others = (await changesBetween(repo, files, shown.to)).filter(({ path }) =>
    !touched.has(path)
  );
  return await treeWith(repo, files, others);
}
