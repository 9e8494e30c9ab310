import { dirname, isAbsolute, join, resolve } from "node:path";
import { invalid, messageOf } from "../../base/errors.ts";
import { invalidFile } from "../../config/load.ts";
import { entryAt, statOf } from "../../disk/lookup.ts";
import { removeTree } from "../../disk/tree.ts";
import { readUserFile } from "../../disk/user-file.ts";
import { type Repo, TIMEOUTS } from "../../git/git.ts";
import { foldersOf, ignoredAmong, keepIgnored } from "../../git/ignored.ts";
import { gitDirOf } from "../../git/progress.ts";
import { isWithin } from "../../git/registrations.ts";
import { decodeText, withLineFeeds } from "../../yaml/encoding.ts";

export const INCLUDE_FILE = ".worktreeinclude";

/** The checkout's ignored files that its `.worktreeinclude` names for `worktree`. */
export async function includedFiles(checkout: Repo, worktree: Repo, signal?: AbortSignal) {
  const patterns = readPatterns(checkout);
  if (patterns === undefined) return [];
  return [...await ignoredAmong(checkout, await matching(checkout, worktree, patterns, signal))];
}

/** Decoded here, since git reads UTF-16 as patterns that match nothing. */
function readPatterns(checkout: Repo): string | undefined {
  const path = join(checkout.path, INCLUDE_FILE);
  const file = readUserFile(path, { followLinks: true });
  if (!file.ok) {
    if (file.missing) return undefined;
    throw invalidFile(path, [{ message: file.message }]);
  }
  const decoded = decodeText(file.bytes);
  if (!decoded.ok) throw invalidFile(path, [decoded.fault]);
  return withLineFeeds(decoded.text);
}

async function matching(checkout: Repo, worktree: Repo, patterns: string, signal?: AbortSignal) {
  const list = join(await gitDirOf(worktree), "VINCENT_INCLUDE");
  await Deno.writeTextFile(list, patterns);
  const { entries } = await checkout.must(
    ["ls-files", "--others", "--ignored", "-z", `--exclude-from=${list}`],
    { timeoutMs: TIMEOUTS.worktree, signal },
  );
  // Git lists a repository inside the checkout as a directory.
  return entries.filter((path) => !path.endsWith("/"));
}

/** Copies the checkout's ignored files that its `.worktreeinclude` names, and lists them. Safe to do again. */
export async function copyIncluded(checkout: Repo, worktree: Repo, signal?: AbortSignal) {
  const included = await includedFiles(checkout, worktree, signal);
  await copyIgnored(checkout, worktree, included, signal);
  return included;
}

/** Copies files that git ignores in the checkout, and keeps them ignored in the worktree. */
export async function copyIgnored(
  checkout: Repo,
  worktree: Repo,
  paths: string[],
  signal?: AbortSignal,
) {
  if (paths.length === 0) return;
  // A file is renamed from here once it is whole, so that a crash leaves no part of one in place.
  const partial = join(worktree.path, ".vincent-partial-copy");
  await removeTree(partial);
  const files = await keepIgnored(checkout, worktree, await withRoomIn(worktree, paths));
  for (const path of files) {
    signal?.throwIfAborted();
    try {
      await copy(join(checkout.path, path), join(worktree.path, path), partial);
    } catch (cause) {
      await removeTree(partial);
      throw invalid(`Cannot copy ${path} from the checkout: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
  await redirectLinks(checkout, worktree, files);
}

/** A relative link whose target did not come along is made to lead where the original does. */
async function redirectLinks(checkout: Repo, worktree: Repo, files: string[]): Promise<void> {
  const links = [];
  for (const path of files) {
    const at = join(worktree.path, path);
    if (!(await entryAt(at))?.isSymlink) continue;
    const target = await Deno.readLink(at);
    if (isAbsolute(target)) continue;
    const leaves = !isWithin(worktree.path, resolve(dirname(at), target));
    links.push({ at, leaves, original: resolve(checkout.path, dirname(path), target) });
  }
  // Those that leave go first, as others may lead through them.
  for (
    const { at, leaves, original } of links.sort((a, b) => Number(b.leaves) - Number(a.leaves))
  ) {
    if (!leaves && (statOf(at) || !statOf(original))) continue;
    await Deno.remove(at);
    await Deno.symlink(original, at);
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

/** After a failed setup a person may have fixed either copy, so the later one stands. */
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
