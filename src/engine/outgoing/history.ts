// Takes excluded paths out of commits that have not left yet, since history is for good.
import type { Repo } from "../../git/git.ts";
import { commitsIn, differ, makeCommit, UNHOOKED } from "../../git/landing/commit.ts";
import { type Choices, lessExcluded } from "./choices.ts";

export interface Rewrite {
  /** Where the work starts. An excluded path goes back to what it was there. */
  start: string;
  choices: Choices;
  /** The commits that these contain stay as they are. */
  kept: string[];
}

/** Gives the branch's new tip. The files of `tip` must be without what is excluded already. */
export async function rewriteHistory(worktree: Repo, tip: string, rewrite: Rewrite) {
  const { start, choices, kept } = rewrite;
  const successors = new Map<string, string>();
  const made = [];
  for (const { sha, ...old } of await commitsIn(worktree, tip, kept)) {
    const parents = [...new Set(old.parents.map((parent) => successors.get(parent) ?? parent))];
    const { tree, excluded } = await lessExcluded(worktree, start, `${sha}^{tree}`, choices);
    if (excluded.length === 0 && String(parents) === String(old.parents)) continue;
    const isEmpty = parents.length === 1 && !await differ(worktree, parents[0]!, tree);
    const successor = isEmpty ? parents[0]! : await makeCommit(worktree, { ...old, tree, parents });
    successors.set(sha, successor);
    if (!isEmpty) made.push(successor);
  }
  let head = tip;
  // Through each in turn, since the diff tells the task's own commits by the reflog.
  for (const commit of new Set([...made, successors.get(tip) ?? tip])) {
    const why = made.includes(commit) ? "commit" : "reset";
    const args = ["update-ref", "-m", `${why}: without what is excluded`, "HEAD", commit, head];
    await worktree.must(args, UNHOOKED);
    head = commit;
  }
  return head;
}
