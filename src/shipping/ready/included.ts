import { dirname, join } from "node:path";
import { invalid, messageOf } from "../../base/errors.ts";
import { entryAt } from "../../disk/lookup.ts";
import { removeTree } from "../../disk/tree.ts";
import { INCLUDE_FILE, includedFiles } from "../../engine/projects/included.ts";
import type { Repo } from "../../git/git.ts";
import { foldersOf, keepIgnored } from "../../git/ignored.ts";

/** Copies the checkout's ignored files that its `.worktreeinclude` names. Safe to do again. */
export async function copyIncluded(checkout: Repo, worktree: Repo, signal?: AbortSignal) {
  const included = await includedFiles(checkout, worktree, signal);
  if (included.length === 0) return;
  // A file is renamed from here once it is whole, so that a crash leaves no part of one in place.
  const partial = join(worktree.path, ".vincent-partial-copy");
  await removeTree(partial);
  const files = await withRoomIn(worktree, included);
  for (const path of await keepIgnored(checkout, worktree, files)) {
    signal?.throwIfAborted();
    try {
      await copy(join(checkout.path, path), join(worktree.path, path), partial);
    } catch (cause) {
      await removeTree(partial);
      throw invalid(`Cannot copy ${path}, which ${INCLUDE_FILE} names: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}

/** Those that would replace nothing tracked, and pass through no link or submodule. */
async function withRoomIn(worktree: Repo, files: string[]): Promise<string[]> {
  const barred = new Set((await worktree.must(["ls-files", "-z"])).entries);
  for (const folder of new Set(files.flatMap(foldersOf))) {
    const entry = await entryAt(join(worktree.path, folder));
    if (entry && !entry.isDirectory) barred.add(folder);
  }
  return files.filter((path) => ![path, ...foldersOf(path)].some((each) => barred.has(each)));
}

/** After a failed setup a person may have mended either copy, so the later one stands. */
async function copy(from: string, to: string, partial: string): Promise<void> {
  const [source, target] = await Promise.all([entryAt(from), entryAt(to)]);
  if (!source || target?.isDirectory) return;
  if (target && Number(target.mtime) >= Number(source.mtime)) return;
  await Deno.mkdir(dirname(to), { recursive: true });
  if (source.isSymlink) await Deno.symlink(await Deno.readLink(from), partial);
  // This makes a reflink where the file system can, and keeps the mode.
  else await Deno.copyFile(from, partial);
  await Deno.rename(partial, to);
}
