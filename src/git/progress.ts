import { isAbsolute, join } from "node:path";
import { entryAt, statOf, textAt } from "../disk/lookup.ts";
import type { Repo } from "./git.ts";
import { branchName } from "./refs.ts";

// Git has no command that reports an unfinished operation; these files are how it knows itself.
const UNFINISHED = {
  // First, since a rebase is made of merges and picks.
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  REVERT_HEAD: "revert",
  CHERRY_PICK_HEAD: "cherry-pick",
  sequencer: "cherry-pick",
  BISECT_LOG: "bisect",
};
/** These are no files in a repository that keeps its refs in a reftable. */
const KEPT_AS_REFS = ["REVERT_HEAD", "CHERRY_PICK_HEAD"];
const REBASED_BRANCH = ["rebase-merge/head-name", "rebase-apply/head-name"];

/** Where this checkout's own HEAD and index are. */
export async function gitDirOf(repo: Repo): Promise<string> {
  // Where the files leave no doubt, reading them spares a process.
  const own = join(repo.path, ".git");
  const entry = statOf(own);
  if (entry?.isDirectory && statOf(join(own, "HEAD"))) return Deno.realPathSync(own);
  const pointer = entry?.isFile ? await Deno.readTextFile(own).catch(() => "") : "";
  const linked = /^gitdir: (.+)\n$/.exec(pointer)?.[1];
  if (linked && isAbsolute(linked) && statOf(join(linked, "HEAD"))) return linked;
  return (await repo.must(["rev-parse", "--absolute-git-dir"])).text;
}

/** Whether a merge, rebase, cherry-pick, revert or bisect is under way. */
export async function isBusy(repo: Repo): Promise<boolean> {
  return await operationUnderWay(repo) !== undefined;
}

/** Which of those it is. */
export async function operationUnderWay(repo: Repo): Promise<string | undefined> {
  const dir = await gitDirOf(repo);
  const hasReftable = await entryAt(join(dir, "reftable")) !== undefined;
  const exists = async (name: string) =>
    hasReftable && KEPT_AS_REFS.includes(name)
      // Unlike rev-parse, this would not accept a branch of that name.
      ? (await repo.run(["show-ref", "--exists", name])).code === 0
      : await entryAt(join(dir, name)) !== undefined;
  const found = Object.entries(UNFINISHED)
    .map(async ([name, operation]) => await exists(name) ? operation : undefined);
  return (await Promise.all(found)).find(Boolean);
}

/** The branch that a rebase in progress will return to. */
export function rebasedBranch(repo: Repo): Promise<string | undefined> {
  return branchNamedIn(repo, REBASED_BRANCH);
}

/** The branch that a detached HEAD will return to after its rebase or bisect. */
export function suspendedBranch(repo: Repo): Promise<string | undefined> {
  return branchNamedIn(repo, [...REBASED_BRANCH, "BISECT_START"]);
}

async function branchNamedIn(repo: Repo, files: string[]): Promise<string | undefined> {
  const dir = await gitDirOf(repo);
  const text = (await Promise.all(files.map((name) => textAt(join(dir, name))))).find(Boolean);
  return text && branchName(text.trim());
}
