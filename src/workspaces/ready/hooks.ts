import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { statOf } from "../../disk/lookup.ts";
import { listPaths } from "../../git/errors.ts";
import type { Repo } from "../../git/git.ts";
import { ignoredAmong } from "../../git/ignored.ts";
import { isWithin } from "../../git/registrations.ts";
import { copyIgnored } from "./included.ts";

/**
 * A relative `core.hooksPath` names a folder of each worktree, and husky's is not tracked. Copies
 * what git ignores in it, and says so if the hooks will not run all the same.
 */
export async function copyHooks(checkout: Repo, worktree: Repo, signal?: AbortSignal) {
  const setting = await checkout.ask(["config", "--type=path", "core.hooksPath"]);
  if (!setting || isAbsolute(setting)) return undefined;
  const folder = resolve(checkout.path, setting);
  if (!statOf(folder)?.isDirectory) return undefined;
  // husky's `_` holds only stubs, which run the scripts beside it.
  const untracked = await untrackedIn(
    checkout,
    basename(folder) === "_" ? dirname(folder) : folder,
  );
  // A copy is kept out of git, in the checkout too, which would hide a file that is yet to be committed.
  const ignored = await ignoredAmong(checkout, untracked);
  await copyIgnored(checkout, worktree, [...ignored], signal);
  const left = untracked.filter((path) => !ignored.has(path) && !statOf(join(worktree.path, path)));
  if (left.length > 0) {
    return "These files of your git hooks are not in this worktree, as they are neither committed " +
      `nor ignored: ${listPaths(left)}`;
  }
  if (statOf(resolve(worktree.path, setting))?.isDirectory) return undefined;
  return `Your git hooks do not run in this worktree, where core.hooksPath (${setting}) leads ` +
    `nowhere. To have them run, make it absolute: ${folder}`;
}

async function untrackedIn(checkout: Repo, folder: string): Promise<string[]> {
  if (!isWithin(checkout.path, folder) || folder === checkout.path) return [];
  const pathspec = `:(literal)${relative(checkout.path, folder).replaceAll(sep, "/")}`;
  // Nothing is listed beyond a link, or inside `.git`.
  const { entries } = await checkout.run(["ls-files", "--others", "-z", "--", pathspec]);
  return entries.filter((path) => !path.endsWith("/"));
}
