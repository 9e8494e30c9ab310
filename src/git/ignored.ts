import { excludeWhilePresent } from "./excludes.ts";
import { type Repo, TIMEOUTS } from "./git.ts";

/** `a` and `a/b`, for `a/b/c`. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export async function ignoredAmong(repo: Repo, paths: Iterable<string>): Promise<Set<string>> {
  // The prefix keeps a name that starts with a colon from being read as an instruction.
  const stdin = [...paths].map((path) => `./${path}\0`).join("");
  const options = { stdin, timeoutMs: TIMEOUTS.worktree };
  const found = stdin && await repo.ask(["check-ignore", "--no-index", "-z", "--stdin"], options);
  return new Set((found ?? "").split("\0").filter(Boolean).map((path) => path.slice("./".length)));
}

/**
 * Has git ignore `files` in the worktree whatever its `.gitignore` says, now or after an agent has
 * rewritten it. Gives those for which that worked: a `!` rule there outranks ours.
 */
export async function keepIgnored(checkout: Repo, worktree: Repo, files: string[]) {
  if (files.length === 0) return [];
  const tracked = new Set((await worktree.must(["ls-files", "-z"])).entries.flatMap(foldersOf));
  const folders = await ignoredAmong(checkout, new Set(files.flatMap(foldersOf)));
  // One rule for a whole folder, unless the branch has files there that a task may add to.
  const whole = folders.difference(tracked);
  const paths = files.map((path) => {
    const folder = foldersOf(path).find((each) => whole.has(each));
    return folder ? `${folder}/` : path;
  });
  await excludeWhilePresent(worktree, new Set(paths));
  return [...await ignoredAmong(worktree, files)];
}
