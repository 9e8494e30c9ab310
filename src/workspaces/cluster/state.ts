// A worktree's state as git objects, which is all that passes between it and its pod.
import { join } from "node:path";
import { entryAt, textAt } from "../../disk/lookup.ts";
import { removeTree } from "../../disk/tree.ts";
import { NO_HOOKS, type Repo, TIMEOUTS } from "../../git/git.ts";
import { withIndexCopy } from "../../git/index-copy.ts";
import { gitDirOf } from "../../git/progress.ts";
import { branchRef, findCommit } from "../../git/refs.ts";
import { stageFiles, writeTree } from "../../git/staging.ts";
import { assertPresent, SUBMODULE_MODE } from "../../git/status.ts";

export const NONE = "-";

export interface State {
  head: string;
  /** Of the workspace's own branch. */
  tip: string;
  isOnBranch: boolean;
  /** The index as a tree, or NONE while it has conflicts. */
  staged: string;
  /** Every file that is not ignored, as a tree. */
  files: string;
  /** The commit that is being merged, or NONE. */
  merging: string;
}

/** Each side is `MODE ID`, if there is a file. */
export interface FileChange {
  /** As git quotes it, so that a name in any encoding survives. */
  path: string;
  before?: string;
  after?: string;
}

export const WRITING = {
  timeoutMs: TIMEOUTS.worktree,
  config: { ...NO_HOOKS, "core.splitIndex": "false", "core.sparseCheckout": "false" },
};

/** A file of the tree `shared` counts even if it has since been ignored, or it would seem deleted. */
export async function readState(worktree: Repo, branch: string, shared?: string): Promise<State> {
  await assertPresent(worktree);
  const gitDir = await gitDirOf(worktree);
  const [head, tip, on, merging, trees] = await Promise.all([
    worktree.must(["rev-parse", "--verify", "HEAD"]).then(({ text }) => text),
    findCommit(worktree, branchRef(branch)),
    worktree.ask(["symbolic-ref", "--quiet", "HEAD"]),
    textAt(join(gitDir, "MERGE_HEAD")),
    withIndexCopy(worktree, (env) => readTrees(worktree, env, shared)),
  ]);
  const isOnBranch = on === branchRef(branch);
  return { head, tip: tip ?? head, isOnBranch, merging: merging?.split("\n")[0] || NONE, ...trees };
}

async function readTrees(worktree: Repo, env: Record<string, string>, shared?: string) {
  const index = await worktree.run(["write-tree"], { ...WRITING, env });
  const staged = index.code === 0 ? index.text : NONE;
  await stageFiles(worktree, env);
  const files = await writeTree(worktree, env);
  if (!shared || shared === files) return { staged, files };
  const missing = ["diff-tree", "-r", "-z", "--name-only", "--diff-filter=D", shared, files];
  let stdin = "";
  for (const path of (await worktree.must(missing)).entries) {
    if ((await entryAt(join(worktree.path, path)))?.isDirectory === false) stdin += `${path}\0`;
  }
  if (!stdin) return { staged, files };
  // It fails for a path that now leads through a link, which is indeed gone.
  const add = ["update-index", "--add", "--replace", "-z", "--stdin"];
  await worktree.run(add, { ...WRITING, env, stdin });
  return { staged, files: await writeTree(worktree, env) };
}

export function isSameCheckout(a: State, b: State): boolean {
  return a.head === b.head && a.tip === b.tip && a.isOnBranch === b.isOnBranch;
}

/** Repositories within the worktree are left out. */
export async function fileChanges(repo: Repo, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const config = { "core.quotePath": "true" };
  const { lines } = await repo.must(["diff-tree", "-r", "--no-renames", from, to], { config });
  return lines.flatMap((line) => {
    const [fields = "", path = ""] = line.slice(1).split("\t");
    const [oldMode, mode, oldId, id] = fields.split(" ");
    if (oldMode === SUBMODULE_MODE || mode === SUBMODULE_MODE) return [];
    const entry = (mode = "", id = "") => mode === "000000" ? undefined : `${mode} ${id}`;
    return { path, before: entry(oldMode, oldId), after: entry(mode, id) };
  });
}

/** For `git update-index --index-info`. */
export function listing(changes: readonly FileChange[], side: "before" | "after"): string {
  return changes.map((change) => change[side] ? `${change[side]}\t${change.path}\n` : "").join("");
}

/**
 * Git does the writing, between two indexes that hold only these files. It follows no link and
 * writes nothing called `.git`, and the other files are not touched.
 */
export async function applyChanges(worktree: Repo, changes: readonly FileChange[]): Promise<void> {
  if (changes.length === 0) return;
  const folder = await Deno.makeTempDir({ prefix: "vincent-index-" });
  await using _folder = { [Symbol.asyncDispose]: () => removeTree(folder) };
  const indexOf = async (side: "before" | "after") => {
    const options = { ...WRITING, env: { GIT_INDEX_FILE: join(folder, side) } };
    const stdin = listing(changes, side);
    await worktree.must(["update-index", "--index-info"], { ...options, stdin });
    return options;
  };
  const tree = (await worktree.must(["write-tree"], await indexOf("after"))).text;
  await worktree.must(["read-tree", "--reset", "-u", tree], await indexOf("before"));
}
