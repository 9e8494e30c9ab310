import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { entriesIn, entryAt, textAt } from "../disk/lookup.ts";
import { removeTree } from "../disk/tree.ts";
import type { Repo } from "./git.ts";
import { pointerIn } from "./pointer.ts";
import { gitDirOf } from "./progress.ts";
import { branchRef } from "./refs.ts";

// A repository's record of its linked worktrees, changed one entry at a time. `git worktree prune`
// and `repair` cannot be told to leave the user's alone, and one that was merely renamed, or is on
// a disk that is not mounted, would lose its HEAD, index and reflog.

export interface Registration {
  /** `worktrees/NAME` in the repository. */
  gitDir: string;
  /** Where git believes the worktree to be, with links resolved. */
  path: string;
}

export function unregister({ gitDir }: Registration): Promise<void> {
  return removeTree(gitDir);
}

/** Those at or beneath `place`, whether or not their files are still there. */
export async function registeredWithin(repo: Repo, place: string): Promise<Registration[]> {
  const real = await asGitRecords(place);
  return (await registrations(repo)).filter(({ path }) => isWithin(real, path));
}

/** The vanished worktrees of ours that keep `branch` from being checked out at `path`. */
export async function staleInTheWay(
  repo: Repo,
  { path, branch }: { path: string; branch: string },
): Promise<Registration[]> {
  const wanted = await asGitRecords(path);
  const tail = (of: string) => join(basename(dirname(of)), basename(of));
  const found = [];
  for (const entry of await registrations(repo)) {
    // The same tail elsewhere is this worktree in a former data directory.
    const isOurs = isWithin(dirname(wanted), entry.path) || tail(entry.path) === tail(wanted);
    if (!isOurs || await entryAt(join(entry.path, ".git"))) continue;
    if (isWithin(wanted, entry.path) || await isOn(repo, entry, branch)) found.push(entry);
  }
  return found;
}

/** In whichever repository. None for a copy of a worktree, whose `.git` names the original's. */
export async function registrationOf(checkout: string): Promise<Registration | undefined> {
  const gitDir = await pointerIn(checkout);
  const entry = gitDir && basename(dirname(gitDir)) === "worktrees" && await readEntry(gitDir);
  return entry && entry.path === await asGitRecords(checkout) ? entry : undefined;
}

/** Where the branches and objects of the checkout with this git directory are. */
export async function commonDirOf(gitDir: string): Promise<string> {
  return resolve(gitDir, (await textAt(join(gitDir, "commondir")) ?? "").trimEnd());
}

/** By the paths alone. A directory is within itself. */
export function isWithin(directory: string, path: string): boolean {
  const route = relative(directory, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

async function registrations(repo: Repo): Promise<Registration[]> {
  const root = join(await commonDirOf(await gitDirOf(repo)), "worktrees");
  const folders = (await entriesIn(root)).filter(({ isDirectory }) => isDirectory);
  const entries = await Promise.all(folders.map(({ name }) => readEntry(join(root, name))));
  return entries.filter((entry) => entry !== undefined);
}

async function readEntry(gitDir: string): Promise<Registration | undefined> {
  const dotGit = (await textAt(join(gitDir, "gitdir")))?.trimEnd();
  return dotGit ? { gitDir, path: dirname(resolve(gitDir, dotGit)) } : undefined;
}

async function isOn(repo: Repo, { gitDir }: Registration, branch: string): Promise<boolean> {
  const head = await repo.run(["symbolic-ref", "--quiet", "HEAD"], { env: { GIT_DIR: gitDir } });
  return head.text === branchRef(branch);
}

/** With the links that lead to it resolved, as far as they still exist. */
async function asGitRecords(path: string): Promise<string> {
  const parent = dirname(path);
  if (parent === path) return path;
  return join(await Deno.realPath(parent).catch(() => asGitRecords(parent)), basename(path));
}
