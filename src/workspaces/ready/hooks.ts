import { isAbsolute, relative, resolve, sep } from "node:path";
import { statOf } from "../../disk/lookup.ts";
import type { Repo } from "../../git/git.ts";
import { isWithin } from "../../git/registrations.ts";
import { copyIgnored } from "./included.ts";

/**
 * A relative `core.hooksPath` names a folder of each worktree, and husky's is not tracked. Copies
 * what git leaves out of it, and says so if the hooks will not run all the same.
 */
export async function copyHooks(checkout: Repo, worktree: Repo, signal?: AbortSignal) {
  const setting = await checkout.ask(["config", "--type=path", "core.hooksPath"]);
  if (!setting || isAbsolute(setting)) return undefined;
  const folder = resolve(checkout.path, setting);
  if (!statOf(folder)?.isDirectory) return undefined;
  if (isWithin(checkout.path, folder) && folder !== checkout.path) {
    const pathspec = `:(literal)${relative(checkout.path, folder).replaceAll(sep, "/")}`;
    // Nothing is listed beyond a link, or inside `.git`.
    const { entries } = await checkout.run(["ls-files", "--others", "-z", "--", pathspec]);
    await copyIgnored(checkout, worktree, entries.filter((path) => !path.endsWith("/")), signal);
  }
  if (statOf(resolve(worktree.path, setting))?.isDirectory) return undefined;
  return `Your git hooks do not run in this worktree, where core.hooksPath (${setting}) leads ` +
    `nowhere. To have them run, make it absolute: ${folder}`;
}
