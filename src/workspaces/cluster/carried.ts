// The files that a pod needs and that git does not track.
import { basename, dirname, join, relative } from "node:path";
import { entriesIn, entryAt } from "../../disk/lookup.ts";
import type { Repo } from "../../git/git.ts";
import { gitDirOf } from "../../git/progress.ts";
import { commonDirOf } from "../../git/registrations.ts";
import { includedFiles } from "../ready/included.ts";
import { copiedAgentFiles } from "../ready/agent-files.ts";

export interface Carried {
  from: string;
  /** Its path in the pod. A relative one is in the worktree, and edits to that come back. */
  to: string;
  entry: Deno.FileInfo;
}

/** Changes whenever the file does. */
export function signatureOf({ mtime, size, mode }: Deno.FileInfo): string {
  return `${mtime?.getTime()} ${size} ${mode}`;
}

export async function attachedFiles(worktree: Repo): Promise<Carried[]> {
  const folder = join(await gitDirOf(worktree), "vincent-files");
  return await filesAt(folder, folder);
}

export async function carriedFiles(checkout: Repo, worktree: Repo): Promise<Carried[]> {
  const gitDir = await gitDirOf(worktree);
  const common = await commonDirOf(gitDir);
  const lists = [
    includedFiles(checkout, worktree),
    copiedAgentFiles(worktree),
    submoduleFiles(worktree),
  ];
  const within = [...new Set((await Promise.all(lists)).flat())];
  const found = await Promise.all([
    attachedFiles(worktree),
    ...["VINCENT_INDEX", "MERGE_MSG"].map((name) =>
      filesAt(join(gitDir, name), join(gitDir, name))
    ),
    ...["info/exclude", "shallow"].map((name) => filesAt(join(common, name), join(gitDir, name))),
    ...within.map((path) => fileWithin(worktree, path)),
  ]);
  return found.flat();
}

/**
 * A file, or all those in a folder. Links to files are followed, as these are the user's own. A
 * `.git` stays behind, since a remote's address can hold a token.
 */
export async function filesAt(from: string, to: string): Promise<Carried[]> {
  const entry = await Deno.stat(from).catch(() => undefined);
  if (entry?.isFile) return [{ from, to, entry }];
  if (!(await entryAt(from))?.isDirectory) return [];
  const names = (await entriesIn(from)).map(({ name }) => name).filter((n) => n !== ".git");
  return (await Promise.all(names.map((n) => filesAt(join(from, n), join(to, n))))).flat();
}

/** None if a link leads to it: a pod could have made that, to read or write what is outside. */
export async function fileWithin(worktree: Repo, path: string): Promise<Carried[]> {
  const root = await Deno.realPath(worktree.path);
  const folder = await Deno.realPath(dirname(join(root, path))).catch(() => undefined);
  const from = folder && join(folder, basename(path));
  if (!from || relative(root, from) !== path) return [];
  const entry = await entryAt(from);
  return entry?.isFile || entry?.isSymlink ? [{ from, to: path, entry }] : [];
}

async function submoduleFiles(worktree: Repo): Promise<string[]> {
  if (!await entryAt(join(worktree.path, ".gitmodules"))) return [];
  const list = async (...flags: string[]) =>
    new Set((await worktree.must(["ls-files", "-z", ...flags])).entries);
  return [...(await list("--recurse-submodules")).difference(await list())];
}
