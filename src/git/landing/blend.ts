import { addCheckout } from "../encrypted.ts";
import { filesAsTree } from "../files-tree.ts";
import { NO_HOOKS, type Repo } from "../git.ts";
import { MERGE_FLAGS, openMerge } from "../merge.ts";
import { findCommit, isAncestor } from "../refs.ts";
import { makeCommit, UNHOOKED } from "./commit.ts";

// Merging in a scratch worktree. It is thrown away whole, so nothing here undoes anything.

/** Git wants one even for a merge that it is not to commit. */
const ANY_IDENTITY = { "user.name": "vincent", "user.email": "vincent@localhost" };

/** The change between `bases` and `commit`, to be made on `onto`. */
export interface Blend {
  onto: string;
  commit: string;
  /** A commit or tree, or the parents of a merge. */
  bases: string[];
}

export async function addScratch(repo: Repo, path: string, commit: string, signal: AbortSignal) {
  // Forced twice, as one that a crash cut short may still be registered, and locked.
  const flags = ["--force", "--force", "--detach"];
  await addCheckout(repo, { path, revision: commit, flags }, { ...UNHOOKED, signal });
}

/** Leaves the scratch worktree holding `commit` and nothing else. */
export async function resetScratch(scratch: Repo, commit: string): Promise<void> {
  await scratch.must(["checkout", "--quiet", "--force", "--detach", commit, "--"], UNHOOKED);
  await scratch.must(["clean", "--quiet", "-ffdx"], UNHOOKED);
}

/** Merges into a scratch worktree at the other of two `sides`, without committing. Gives what conflicts. */
export async function blend(scratch: Repo, commit: string): Promise<string[]> {
  const flags = [...MERGE_FLAGS, "--no-commit", "--quiet"];
  // rerere could settle a conflict unseen, from a resolution recorded in some other worktree.
  const config = { ...NO_HOOKS, "rerere.enabled": "false", ...ANY_IDENTITY };
  const result = await scratch.run(["merge", ...flags, commit], { ...UNHOOKED, config });
  if (result.code === 0) return [];
  const open = await openMerge(scratch);
  if (!open?.unmerged.length) throw result.error();
  return open.unmerged;
}

/** Whether the merge of `commit` is still open or was committed, as against given up. */
export async function holdsBlend(scratch: Repo, commit: string): Promise<boolean> {
  return (await openMerge(scratch))?.commit === commit || await isAncestor(scratch, commit, "HEAD");
}

/** The tree of the merge. With `edited`, as the files now are. */
export async function blendedTree(scratch: Repo, { edited }: { edited: boolean }): Promise<string> {
  return edited ? await filesAsTree(scratch) : (await scratch.must(["write-tree"], UNHOOKED)).text;
}

/**
 * Two commits whose merge is the blend. Git cannot be told a merge base, so where it would find
 * another, these are copies that descend from the right one alone.
 */
export async function sides(repo: Repo, { onto, commit, bases }: Blend) {
  const found = await repo.ask(["merge-base", "--all", onto, commit]);
  if (found === bases.join("\n")) return { ours: onto, theirs: commit };
  const copy = (of: string, parents: string[], message: string) =>
    makeCommit(repo, { tree: `${of}^{tree}`, parents, message, throwaway: true });
  const parents = [];
  for (const base of bases) {
    parents.push(await findCommit(repo, base) ?? await copy(base, [], "What both sides had"));
  }
  return {
    ours: await copy(onto, parents, "The base"),
    theirs: await copy(commit, parents, "The task's work"),
  };
}
