import { type Repo, TIMEOUTS } from "./git.ts";
import { branchRef } from "./refs.ts";

/** The blob, or a submodule's commit, at each path of a commit or tree. */
export async function filesOf(repo: Repo, tree: string): Promise<Map<string, string>> {
  const { text } = await repo.must(["ls-tree", "-r", "-z", tree]);
  const entries = text.matchAll(/\d+ \w+ (\w+)\t([^\0]+)\0/g);
  return new Map(entries.map(([, blob = "", path = ""]) => [path, blob]));
}

/** In bytes, by blob. */
export async function sizesOf(repo: Repo, blobs: readonly string[]): Promise<Map<string, number>> {
  const stdin = blobs.map((blob) => `${blob}\n`).join("");
  const { lines } = await repo.must(["cat-file", "--buffer", "--batch-check=%(objectsize)"], {
    stdin,
  });
  return new Map(blobs.map((blob, index) => [blob, Number(lines[index])]));
}

export async function hasAnyCommit(repo: Repo, commits: readonly string[]): Promise<boolean> {
  const stdin = commits.map((commit) => `${commit}\n`).join("");
  const { lines } = await repo.must(["cat-file", "--batch-check=%(objecttype)"], { stdin });
  return lines.includes("commit");
}

/** The files in which `pattern` matches more or less often after than before. */
export async function changedInCountOf(repo: Repo, pattern: string, from: string, to: string) {
  const flags = ["-r", "-z", "--name-only", "--no-renames", "--pickaxe-regex", `-S${pattern}`];
  const options = { timeoutMs: TIMEOUTS.worktree };
  return (await repo.must(["diff-tree", ...flags, from, to, "--"], options)).entries;
}

/** The commits that lead to `tips`, less those that `others` contain. Git may have pruned those. */
export async function commitsBeyond(repo: Repo, tips: string[], others: string[]) {
  const args = ["rev-list", "--ignore-missing", ...tips, "--not", ...others, "--"];
  return (await repo.must(args)).lines;
}

/** The commits of `tip` that `other` has neither as they are nor rebased, less those of `known`. */
export async function commitsLackedBy(repo: Repo, other: string, tip: string, known: string[]) {
  const flags = ["--ignore-missing", "--cherry-pick", "--right-only"];
  const args = ["rev-list", ...flags, `${other}...${tip}`, "--not", ...known, "--"];
  return (await repo.must(args)).lines;
}

/** Every commit that a branch has been at, as far as its reflog goes. */
export async function formerTips(repo: Repo, branch: string): Promise<Set<string>> {
  return new Set((await repo.must(["rev-list", "--walk-reflogs", branchRef(branch), "--"])).lines);
}

/** Whether `head` has `commit` or, if that is a merge, all that it merges. */
export async function hasAllOf(repo: Repo, head: string, commit: string): Promise<boolean> {
  return !(await repo.must(["rev-list", "--no-merges", "-1", commit, `^${head}`, "--"])).text;
}
